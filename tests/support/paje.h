/* Small traces written by hand, under a header whose record ids are words. */
#pragma once

#include "support/support.h"

/* Defines the records
 *   ctype|stype|etype|vtype ALIAS OWNER NAME    ltype ALIAS OWNER START END NAME
 *   value ALIAS TYPE NAME COLOR                 create TIME ALIAS TYPE PARENT NAME
 *   destroy TIME TYPE ALIAS                     pop|reset TIME TYPE CONTAINER
 *   push|set|event|let|add|sub TIME TYPE CONTAINER VALUE
 *   send TIME TYPE OWNER VALUE FROM KEY SIZE    recv TIME TYPE OWNER VALUE TO KEY
 * and the types P (a rank), S (its states), E, V and L (SimGrid's messages). */
extern const char paje_header[];

/* Creates r0, r1 and so on at time 0, named rank-0, rank-1. */
char *paje_ranks(int count);

/* Writes the header, the ranks and the records to trace.paje, and loads that. */
const struct trace *load_records(int ranks, const char *records);
/* The header is changed by a sed script first. */
void write_with_header(const char *sed_script, const char *records);

const struct trace *load_file(const char *path);
const struct trace *load_unrepaired(const char *path);

const struct selection *select_from(const struct trace *trace, const char *filter);

/* The rows of one CSV table of the selection, without the header. */
char *table_of(const struct selection *selection, const char *table);
