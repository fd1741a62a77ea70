#include "support/scenes.h"

#define SCENES "$SOURCE/tests/programs/scenes.c"

void build_scenes(const char *mpi)
{
    setenv("MPI", mpi, 1);
    output_of("mpicc.$MPI -g -O1 -w -pthread -o scenes " SCENES);
}

struct result run_job(const char *launch)
{
    return run("timeout -s KILL 120 run-mpi $MPI %s", launch);
}

/* The ranks are known by their working folder, since other tests run the same program. */
void kill_job(const char *launch, int ranks, double pause)
{
    output_of("rm -f standing.*; timeout -s KILL 120 run-mpi $MPI %s >printed 2>/dev/null & "
              "until (($(ls standing.* 2>/dev/null | wc -l) == %d)) || ! kill -0 $!; do sleep "
              "0.05; done; sleep %g; "
              "kill -9 $(for pid in $(pgrep -x scenes); do [[ ! /proc/$pid/cwd -ef . ]] || echo "
              "$pid; done); wait; true",
              launch, ranks, pause);
}

int scene_line(const char *text)
{
    return (int)strtol(output_of("grep -nF '%s' " SCENES, text), NULL, 10);
}

void record_one_way_halo(void)
{
    output_of(
        "mkdir code; cp $SOURCE/tests/programs/one_way_halo.c code; "
        "$SOURCE/scripts/smpi-record run code/one_way_halo.c -np 2 "
        "-platform $SOURCE/data/replay/platform.xml -hostfile $SOURCE/data/replay/hostfile --");
}
