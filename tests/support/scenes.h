/* Records the scenes of tests/programs/scenes.c under a real MPI, into the folder "run". */
#pragma once

#include "support/support.h"

/* Builds ./scenes with "mpich" or "openmpi", and has the later calls use that MPI. */
void build_scenes(const char *mpi);

/* `launch` is what follows the MPI's launcher and "-np", as in "2 ranklane record ./scenes fork".
 */
struct result run_job(const char *launch);

/* Starts the job, waits until so many ranks stand, and after a further pause ends it with SIGKILL.
 */
void kill_job(const char *launch, int ranks, double pause);

/* The line of scenes.c that holds the text. */
int scene_line(const char *text);

/* Copies tests/programs/one_way_halo.c into the folder "code", and records it under SimGrid into
 * "run". In each of its 40 steps, rank 1 waits 2 ms for rank 0 on line 15, called from line 28. */
void record_one_way_halo(void);
