/* A selection as the lines that PajeNG's pj_dump prints, in the file's own time unit. */
#pragma once

#include "export/output.h"
#include "model/query/selection.h"

struct dump_options {
    int decimals;
    bool user_fields;
};

void dump_write(const struct selection *selection, struct dump_options options,
                struct output *output);
