/* What the wrappers need of the archive. As in Score-P, a rank numbers its regions and
 * communicators itself, and a mapping table gives the numbers that all ranks agree on at the end.
 */
#pragma once

#include <mpi.h>
#include <otf2/otf2.h>

extern OTF2_EvtWriter *archive_events; /* NULL unless the archive is open */

uint64_t archive_now(void);
void archive_open(void);
void archive_close(void);

/* `file` is NULL for an MPI call. */
uint32_t archive_region(const char *name, const char *file, int line);

/* All members call this for a new communicator. It may be MPI_COMM_NULL. */
void archive_add_communicator(MPI_Comm communicator);
uint32_t archive_communicator(MPI_Comm communicator);

void *archive_grown(void *block, size_t count, size_t size);
