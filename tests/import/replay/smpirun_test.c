/* Random replays against SimGrid itself. RANKLANE_SEEDS runs more of them. */
#include "support/random_replay.h"

#include <math.h>
#include <stdio.h>

SUITE(smpirun);

/* Each log line is "END_TIME RANK ACTION...", and the last of a rank's is its finish. */
static void read_finishes(const char *log, double *finishes, int ranks)
{
    lines entries = split_lines(log);
    ARRAY_EACH (entry, entries) {
        char *rest;
        double time = strtod(*entry, &rest);
        char *action;
        long rank = strtol(rest, &action, 10);
        if (rest > *entry && action > rest && rank >= 0 && rank < ranks)
            finishes[rank] = time;
    }
}

/* The largest relative difference of a rank's finish, or -1 if smpirun aborts. */
static double compare_once(int seed, int platform_kind, bool tuned)
{
    static const int large[] = {16, 19, 32, 37, 64, 67};
    random_seed(seed);
    int ranks = seed % 11 == 10 ? large[random_below(COUNT_OF(large))] : 2 + random_below(12);
    write_random_platform(platform_kind, ranks);
    write_random_actions(ranks);
    char *settings = random_settings(ranks, tuned);
    struct result theirs = run(
        "TMPDIR=. smpirun -np %d -platform platform.xml -hostfile hostfile -replay index.txt %s "
        "--cfg=network/optim:Full --log=root.thres:warning --log=smpi_replay.thres:verbose "
        "--log=smpi_replay.fmt:%%.12r%%e%%m%%n",
        ranks, settings);
    struct result ours = run("ranklane export index.txt --platform platform.xml --hostfile "
                             "hostfile %s --op finalize --format csv -o - | cut -d, -f6",
                             settings);
    lines ends = split_lines(succeeded(ours));
    if (theirs.status != 0 || strstr(theirs.err, "Deadlock detected"))
        return -1;
    double *finishes = keep(NEW(double, (size_t)ranks), memory_free);
    double worst = 0;
    read_finishes(theirs.err, finishes, ranks);
    cr_assert_eq(ends.count, (size_t)ranks + 1);
    for (int rank = 0; rank < ranks; rank++)
        worst = fmax(worst, fabs(strtod(ends.at[rank + 1], NULL) / finishes[rank] - 1));
    cr_expect_leq(worst, 1e-6, "seed %d, %d ranks, differs by %g with %s", seed, ranks, worst,
                  settings);
    return worst;
}

static void compare_many(int first_seed, int first_kind, int kinds, bool tuned)
{
    const char *wanted = getenv("RANKLANE_SEEDS");
    int count = wanted ? (int)strtol(wanted, NULL, 10) : 96;
    int aborted = 0;
    double worst = 0;
    for (int seed = first_seed; seed < first_seed + count; seed++) {
        double difference = compare_once(seed, first_kind + seed % kinds, tuned);
        aborted += difference < 0;
        worst = fmax(worst, difference);
    }
    fprintf(stderr, "%d replays differ from smpirun by at most %.1e; it aborted on %d more\n",
            count - aborted, worst, aborted);
    cr_assert_leq(aborted, count / 10);
}

Test(smpirun, every_topology_collective_and_algorithm)
{
    compare_many(0, 0, PLATFORM_KINDS, false);
}

Test(smpirun, with_other_models_thresholds_and_overheads)
{
    compare_many(30000, 0, PLATFORM_KINDS, true);
}

Test(smpirun, cluster_and_vivaldi_zones_bypasses_and_overheads_of_hosts)
{
    compare_many(60000, PLATFORM_KINDS, FURTHER_PLATFORM_KINDS, true);
}
