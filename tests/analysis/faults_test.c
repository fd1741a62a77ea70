/* The diagnosis of programs whose faults are known, against smpirun's run without each. */
#include "support/lockstep.h"

#include <math.h>

SUITE(faults);

struct known_run {
    const char *arguments; /* ranks, platform, program, and the program's own */
    const char *ranks;     /* that each finding names */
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

/* The trace that the finding's changes give must be shorter by its gain. */
static void expect_gain(const char *trace, double fixed_ms)
{
    double elapsed = strtod(ask(".elapsed"), NULL);
    double gain = strtod(ask(".findings[0].gain"), NULL);
    char *changes = ask(".findings[0].what_if | map(\"--what-if\", .) | @sh");
    double predicted =
        strtod(output_of("ranklane diagnose --json %s %s | jq .elapsed", trace, changes), NULL);
    cr_assert_float_eq(predicted, elapsed - gain, 1e-4 * elapsed, "%s %s", trace, changes);
    cr_assert(fixed_ms == 0 || fabs(predicted - fixed_ms / 1000) <= 0.06 * elapsed,
              "%s %s gives %g", trace, changes, predicted);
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
            char *ranks = ask(".findings | map(.ranks)");
            cr_assert_str_eq(ranks, known->ranks, "%s from %s names %s", known->arguments,
                             traces[i], ranks);
            const char *health = ask(".health");
            bool has_faults = strcmp(health, "faults") == 0;
            cr_assert(has_faults == (strcmp(ranks, "[]") != 0) ||
                          (may_be_unsure && strcmp(health, "unsure") == 0),
                      "%s from %s", known->arguments, traces[i]);
            if (has_faults)
                expect_gain(traces[i], known->fixed_ms);
        }
    }
}

Test(faults, of_a_solver_on_rows_and_columns)
{
    const struct known_run runs[] = {
        {"16 cluster.xml cg none", "[]", 0, false},
        {"16 cluster.xml cg laterecv", "[[5]]", 212.7, false},
        {"16 cluster.xml cg slow", "[[9]]", 212.7, false},
        {"16 cluster.xml cg moving", "[[]]", 212.7, false},
        {"16 cluster.xml cg phase 64", "[[3]]", 849.9, false},
        {"16 cluster.xml cg spike 64", "[[12]]", 849.9, false},
        {"16 cluster.xml cg row", "[[8,9,10,11,12,13,14,15]]", 212.7, false},
        {"16 cluster.xml cg two", "[[2],[13]]", 356.6, false},
    };
    expect_truth(runs, COUNT_OF(runs));
}

Test(faults, of_a_factorisation_a_master_and_overlap)
{
    const struct known_run runs[] = {
        {"16 cluster.xml lu -1", "[[]]", 0, true},
        {"16 cluster.xml lu 10", "[[],[10]]", 0, true},
        {"12 cluster.xml master a 2 5", "[[0]]", 58.8, false},
        {"8 cluster.xml overlap i", "[[5]]", 0, false},
        {"8 cluster.xml overlap p", "[[5]]", 0, true},
        {"4 cluster.xml probe", "[[0]]", 0, false},
    };
    expect_truth(runs, COUNT_OF(runs));
}

Test(faults, of_small_programs)
{
    const struct known_run runs[] = {
        {"2 cluster.xml small isend", "[[1]]", 0, false},
        {"8 cluster.xml small iall", "[[]]", 0, false},
        {"8 cluster.xml small pers", "[[]]", 0, true},
        {"8 cluster.xml small probe", "[[3]]", 0, false},
        {"8 cluster.xml small shift", "[[0]]", 0, true},
        {"16 cluster.xml small ens", "[[1]]", 162.3, false},
        {"16 cluster.xml small pencil", "[[]]", 0, false},
        {"16 slow-link.xml small ring", "[[6]]", 194.0, false},
    };
    expect_truth(runs, COUNT_OF(runs));
}

/* The script lists each miss before its table. */
Test(faults, of_generated_programs)
{
    lines said = split_lines(output_of("$SOURCE/scripts/try-diagnosis 7 21"));
    cr_assert_eq(said.count, 4, "%s", said.at[0]);
    expect_has(said.at[2], "| Recording | 0 of 15 |");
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
