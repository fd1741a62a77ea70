/* Small OTF2 archives written by hand, one event to a line: "RANK[.THREAD] TIME KIND VALUES...".
 * Times are seconds. The kinds and their values:
 *   enter|leave NAME              send|recv PEER TAG BYTES [COMMUNICATOR]
 *   isend PEER TAG BYTES REQUEST  irecv|sent|cancel|begin REQUEST
 *   got PEER TAG BYTES REQUEST    collective COMMUNICATOR ROOT    done COMMUNICATOR ROOT REQUEST
 *   put|get TARGET BYTES ID       landed ID       flush STOP      off|on      count TOTAL
 * Communicator 0 is the world, and 1 holds the odd ranks from the highest down. A function NAME is
 * defined at line 7 of NAME.c. */
#pragma once

#include "support/support.h"

/* Writes archive/traces.otf2 with its files. A semicolon ends a line too. */
void write_archive(int ranks, const char *events);
const struct trace *load_archive(int ranks, const char *events);

/* The folder of each archive in the corpus. */
lines corpus_archives(void);

/* Every wait to the nanosecond, with its kind and its peer, one to a line. */
char *list_waits(const struct trace *trace);
