/* A selection as a Paje file that pj_dump accepts with no options. */
#pragma once

#include "export/output.h"
#include "model/query/selection.h"

/* Returns how many texts had a quote changed, which Paje has no way to write. */
uint64_t paje_write(const struct selection *selection, struct output *output);
