/* One table of a selection as RFC 4180 CSV. */
#pragma once

#include "export/output.h"
#include "model/query/selection.h"

enum csv_table { CSV_STATES, CSV_LINKS, CSV_VARIABLES, CSV_EVENTS, CSV_TABLES };

const char *csv_table_name(enum csv_table table);

void csv_write(const struct selection *selection, enum csv_table table, struct output *output);
