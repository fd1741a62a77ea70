/* An export gives the same answers as its original, or says what it lost. */
#include "support/archive.h"
#include "support/random_replay.h"

SUITE(answers);

/* The assumptions tell how a format was read, so they may differ. */
static char *answers_of(const char *trace)
{
    return output_of("for by in op rank pair path site iteration; do "
                     "ranklane stats --csv --by $by %s | sed \"s/^/$by /\" || exit; done; "
                     "ranklane diagnose --json %s | sed '/\"assumptions\"/,$d'",
                     trace, trace);
}

/* Returns how many of the formats lost nothing. */
static size_t expect_same_answers(const char *trace)
{
    const char *exports[] = {"a.paje", "a.otf2", "a.lanes"};
    char *original = answers_of(trace);
    size_t whole = 0;
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        struct result saved = run("ranklane export %s -o %s --force", trace, exports[i]);
        succeeded(saved);
        if (strstr(saved.err, "with only one end") || strstr(saved.err, "lanes are renamed"))
            continue;
        expect_same_lines(answers_of(exports[i]), original, format("%s as %s", trace, exports[i]));
        whole++;
    }
    return whole;
}

Test(answers, of_the_samples)
{
    lines samples = split_lines(output_of(
        "ls -d $SOURCE/data/{*.paje,replay,solver} $SOURCE/tests/traces/paraver/halo.prv"));
    ARRAY_EACH (sample, samples)
        cr_assert_eq(expect_same_answers(*sample), 3, "%s", *sample);
}

Test(answers, of_traces_that_are_easy_to_misread)
{
    lines traces = split_lines(output_of("ls -d " MISREAD "{*/*.otf2,*.paje,*.txt}"));
    ARRAY_EACH (trace, traces)
        cr_assert_geq(expect_same_answers(*trace), 1);
}

Test(answers, of_random_programs)
{
    for (int seed = 0; seed < 12; seed++) {
        random_seed(seed);
        write_random_actions(2 + random_below(6));
        cr_assert_eq(expect_same_answers("index.txt"), 3, "seed %d", seed);
    }
}

static char *printed(const char *trace, const char *pattern)
{
    return output_of("ranklane export %s -o a.otf2 --force && otf2-print -Werror -A a.otf2 | "
                     "grep -E '%s'",
                     trace, pattern);
}

Test(answers, other_tools_get_the_roles_of_regions_and_the_kinds_of_groups)
{
    expect_has(printed("$SOURCE/data/halo.paje", "^REGION.*Allreduce"),
               "Role: COLL_ALL2ALL, Paradigm: MPI, Flags: NONE, File: \"MPI\"");
    expect_has(printed(MISREAD "master-in-omp-barrier", "^REGION.*barrier"), "OPENMP");
    cr_assert_eq(split_lines(printed(MISREAD "spread-with-threads", "^PROGRAM_BEGIN")).count, 2);
    cr_assert_eq(split_lines(printed(MISREAD "intercommunicator", "^INTER_COMM")).count, 1);
}

Test(answers, an_accelerator_stays_one)
{
    int accelerated = 0;
    lines folders = corpus_archives();
    ARRAY_EACH (folder, folders) {
        if (run("otf2-print -G %s/*.otf2 | grep '^LOCATION_GROUP.*ACCELERATOR'", *folder).status !=
            0)
            continue;
        expect_has(printed(*folder, "^LOCATION_GROUP"), "ACCELERATOR");
        accelerated++;
    }
    cr_assert_gt(accelerated, 0);
}
