/* Reads a Paje file line by line. */
#pragma once

#include "import/import.h"
#include "import/input.h"

struct paje;

/* Whether a Paje file could start so, after its comments. */
bool paje_recognises(struct slice first_line);

struct paje *paje_new(const struct import_options *options);

/* Fails only if reading on would be pointless. Lesser faults become anomalies. */
bool paje_read_line(struct paje *paje, const struct line *line, struct error *err);

/* The input broke off at this line. */
void paje_note_cut(struct paje *paje, uint64_t line);

/* Consumes the reader. */
struct trace *paje_finish(struct paje *paje);
