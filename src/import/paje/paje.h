/* Reads a Paje file. */
#pragma once

#include "import/import.h"
#include "import/text/source.h"

/* Whether a Paje file could start so, after its comments. */
bool paje_recognises(struct slice first_line);

/* Fails only if reading on would be pointless. Lesser faults become anomalies. */
struct trace *paje_import(struct source *source, const struct import_options *options,
                          struct error *err);
