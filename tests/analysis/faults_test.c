/* The diagnosis of programs whose faults are known, against smpirun's run without each. */
#include "support/lockstep.h"
#include "support/scenes.h"

#include <math.h>

SUITE(faults);

struct known_run {
    const char *arguments; /* ranks, platform, program, and the program's own */
    const char *ranks;     /* of each finding that names some */
    const char *kind;      /* of the first of those, or else of the first of all */
    double fixed_ms;       /* the run without the first finding's fault; 0 if that is not known */
    bool may_be_unsure;    /* from Paje */
};

static void record(const char *arguments)
{
    output_of("set -- %s; in=%s; rm -rf recording; $in/record run.paje \"$@\" 2>/dev/null && "
              "$SOURCE/scripts/smpi-record recording $in/$3.c -np $1 -platform $in/$2 -hostfile "
              "$in/hosts -- \"${@:4}\"",
              arguments, corpus("faults"));
}

static char *ask(const char *question)
{
    return output_of("jq -cj '%s' diagnosis.json", question);
}

#define FIRST_NAMED "(.findings | map(select(.ranks != [])) + .)[0]"

/* The trace that the finding's changes give must be shorter by its gain. The faults of these
 * programs are extra work, which their fixed runs do without. */
static void expect_gain(const char *trace, double fixed_ms)
{
    double elapsed = strtod(ask(".elapsed"), NULL);
    double gain = strtod(ask(FIRST_NAMED ".gain"), NULL);
    double removed = strtod(ask(FIRST_NAMED " | .gain_if_removed // .gain"), NULL);
    char *changes = ask(FIRST_NAMED ".what_if | map(\"--what-if\", .) | @sh");
    double predicted =
        strtod(output_of("ranklane diagnose --json %s %s | jq .elapsed", trace, changes), NULL);
    cr_assert_float_eq(predicted, elapsed - gain, 1e-4 * elapsed, "%s %s", trace, changes);
    cr_assert(fixed_ms == 0 || fabs(elapsed - removed - fixed_ms / 1000) <= 0.03 * elapsed,
              "%s %s gains %g", trace, changes, removed);
    expect_lacks(output_of("ranklane diagnose %s %s", trace, changes), "clocks disagree");
}

static void expect_truth(const struct known_run *runs, size_t count)
{
    const char *traces[] = {"recording", "run.paje"};
    for (const struct known_run *known = runs; known < runs + count; known++) {
        record(known->arguments);
        for (size_t i = 0; i < COUNT_OF(traces); i++) {
            output_of("ranklane diagnose --json %s > diagnosis.json", traces[i]);
            bool may_be_unsure = i == 1 && known->may_be_unsure;
            bool is_unsure = strcmp(ask(".health"), "unsure") == 0;
            char *ranks = ask("[.findings[].ranks | sort | select(. != [])]");
            cr_assert(!is_unsure || may_be_unsure, "%s from %s", known->arguments, traces[i]);
            cr_assert(strcmp(ranks, known->ranks) == 0 || (is_unsure && strcmp(ranks, "[]") == 0),
                      "%s from %s names %s", known->arguments, traces[i], ranks);
            if (is_unsure)
                continue;
            cr_assert_str_eq(ask(FIRST_NAMED ".kind"), known->kind, "%s from %s", known->arguments,
                             traces[i]);
            expect_gain(traces[i], known->fixed_ms);
        }
    }
}

Test(faults, of_a_solver_on_rows_and_columns)
{
    const struct known_run runs[] = {
        {"16 cluster.xml cg none", "[]", "missing_overlap", 0, false},
        {"16 cluster.xml cg laterecv", "[[5]]", "late_receiver", 212.7, false},
        {"16 cluster.xml cg slow", "[[9]]", "imbalance", 212.7, false},
        {"16 cluster.xml cg moving", "[]", "moving_imbalance", 212.7, false},
        {"16 cluster.xml cg phase 64", "[[3]]", "slow_phase", 849.9, false},
        {"16 cluster.xml cg spike 64", "[[12]]", "stall", 849.9, false},
        {"16 cluster.xml cg row", "[[8,9,10,11,12,13,14,15]]", "imbalance", 212.7, false},
        {"16 cluster.xml cg two", "[[2,13]]", "imbalance", 212.7, false},
    };
    expect_truth(runs, COUNT_OF(runs));
}

Test(faults, of_a_factorisation_a_master_and_overlap)
{
    const struct known_run runs[] = {
        {"16 cluster.xml lu -1", "[]", "moving_imbalance", 0, true},
        {"16 cluster.xml lu 10", "[[10]]", "imbalance", 180.7, true},
        {"12 cluster.xml master a 2 5", "[[0]]", "bottleneck", 58.8, false},
        {"8 cluster.xml overlap i", "[[5]]", "imbalance", 0, false},
        {"8 cluster.xml overlap p", "[[5]]", "imbalance", 0, true},
        {"4 cluster.xml probe", "[[0]]", "bottleneck", 0, false},
    };
    expect_truth(runs, COUNT_OF(runs));
}

Test(faults, of_small_programs)
{
    const struct known_run runs[] = {
        {"2 cluster.xml small isend", "[[1]]", "late_receiver", 0, false},
        {"8 cluster.xml small iall", "[]", "moving_imbalance", 0, false},
        {"8 cluster.xml small pers", "[]", "moving_imbalance", 0, true},
        {"8 cluster.xml small probe", "[[3]]", "imbalance", 0, false},
        {"8 cluster.xml small shift", "[[0]]", "imbalance", 0, true},
        {"16 cluster.xml small ens", "[[1]]", "imbalance", 162.3, false},
        {"16 cluster.xml small pencil", "[]", "transfer", 0, false},
        {"16 slow-link.xml small ring", "[[6]]", "slow_link", 194.0, false},
    };
    expect_truth(runs, COUNT_OF(runs));
}

/* An even share of 3 ms saves 1 ms in each of the 40 steps. */
Test(faults, ranks_that_skip_empty_messages_are_compared_in_the_same_phase)
{
    record_one_way_halo();
    output_of("ranklane diagnose --json run > diagnosis.json");
    cr_assert_str_eq(ask(".account | [.imbalance, .serialisation] | map(. * 1000 | round)"),
                     "[40,0]");
    cr_assert_str_eq(ask(".findings | map(.ranks)"), "[[0]]");
}

/* The scripts list each miss before their tables. */
Test(faults, of_generated_programs)
{
    char *said = output_of("$SOURCE/scripts/try-diagnosis 7 21");
    expect_has(said, "| Recording | 0 of 15 |");
    expect_lacks(said, "misses");
}

Test(faults, of_programs_that_were_written_without_sight_of_the_analysis)
{
    cr_assert_str_eq(
        output_of("$SOURCE/scripts/try-programs grain_tracker river_routing option_farm"),
        "3 of 3 are right. The steps are right in 3, and wrong in 0.\n");
}

Test(faults, a_subset_or_a_cut_trace_is_never_healthy)
{
    lockstep_load((struct lockstep){8, 12, lockstep_even});
    output_of("ranklane export trace.paje --what-if scale:4 -o run.paje && "
              "ranklane export run.paje --rank 0-3 -o part.paje && "
              "head -c $(($(wc -c <run.paje) / 2)) run.paje >cut.paje");
    expect_json("diagnose run.paje", ".health", "healthy");
    cr_assert_str_eq(output_of("ranklane diagnose --json part.paje | jq -j .health"), "unsure");
    cr_assert_str_eq(output_of("ranklane diagnose --json cut.paje | jq -j .health"), "unsure");
}

Test(faults, a_replay_that_deadlocks_leads_with_its_disagreeing_collectives)
{
    write_file("a", "0 compute 9e9\n0 barrier\n1 compute 1e9\n1 allreduce 1 0 6\n");
    output_of("ranklane diagnose --json a > diagnosis.json");
    cr_assert_str_eq(ask("[.health, (.findings[] | .kind, .ranks)]"),
                     "[\"faults\",\"stuck\",[0,1]]");
    expect_has(ask(".verdict"), "barrier");
    expect_has(ask(".verdict"), "allreduce");
}
