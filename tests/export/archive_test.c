/* Exports as OTF2, and the MPI facts that both kinds of trace keep. */
#include "model/query/counts.h"
#include "support/archive.h"
#include "support/calls.h"
#include "support/paje.h"

SUITE(archive_export);

static void expect_same_waits(const char *path)
{
    const struct trace *original = load_file(path);
    struct counts before = counts_of(select_from(original, ""));
    output_of("ranklane export '%s' -o a.otf2 --force && otf2-print -Werror --silent a.otf2 && "
              "ranklane export '%s' -o a.paje --force",
              path, path);
    const char *exports[] = {"a.otf2", "a.paje"};
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        const struct trace *again = load_file(exports[i]);
        struct counts after = counts_of(select_from(again, ""));
        char *context = format("%s as %s", path, exports[i]);
        cr_assert(after.states == before.states && after.messages == before.messages &&
                      after.ranks == before.ranks && after.events == before.events &&
                      after.unmatched == 0 && !again->subset,
                  "%s", context);
        if (before.unmatched == 0 ||
            trace_has_request_records(
                original)) /* else guesses rest on the ends that are left out */
            expect_same_lines(list_waits(again), list_waits(original), context);
    }
}

Test(archive_export, the_samples_keep_their_waits)
{
    lines paths = split_lines(output_of("ls -d $SOURCE/data/{*.paje,replay,solver} "
                                        "$SOURCE/tests/traces/{cases/*.paje,quirks/*.trace}"));
    ARRAY_EACH (path, paths)
        expect_same_waits(*path);
}

Test(archive_export, public_archives_keep_their_waits_sites_and_communicators)
{
    const char *table = "-o - --format csv | cut -d, -f1,4- | sort";
    lines folders = corpus_archives();
    ARRAY_EACH (folder, folders) {
        expect_same_waits(*folder);
        output_of("pj_dump -q a.paje");
        char *states = output_of("ranklane export %s %s", *folder, table);
        expect_same_lines(output_of("ranklane export a.otf2 %s", table), states, *folder);
        expect_same_lines(output_of("ranklane export a.paje %s", table), states, *folder);
    }
}

Test(archive_export, public_paje_traces_keep_their_waits)
{
    lines paths = split_lines(output_of(
        "find %s -type f -size -2000k ! -name '*.tsv' ! -name '*.md' | sort", corpus("paje")));
    cr_assert_gt(paths.count, 0);
    ARRAY_EACH (path, paths)
        if (run("ranklane dump -q '%s'", *path).status == 0)
            expect_same_waits(*path);
}

Test(archive_export, a_subset_knows_that_it_is_one_and_keeps_its_ranks)
{
    const char *names[] = {"a.otf2", "a.paje"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        output_of("ranklane export $SOURCE/data/halo.paje --rank 4,9 -o %s", names[i]);
        expect_has(output_of("ranklane info %s", names[i]), "subset      rank:4,9\n");
        expect_has(output_of("ranklane render %s", names[i]), "subset");
        expect_lacks(output_of("ranklane diagnose %s", names[i]), "looks healthy");
        cr_assert_str_eq(output_of("ranklane stats %s --by rank --csv | cut -d, -f1", names[i]),
                         "rank\n4\n9\n");
    }
    expect_has(output_of("ranklane info $SOURCE/tests/releases/35b0a80/window.paje"),
               "subset      unknown\n");
}

#define BCAST(rank, from, to)                                                                      \
    rank " " from " enter MPI_Bcast;" rank " " to " collective 0 0;" rank " " to " leave "         \
         "MPI_Bcast;"

/* The window holds rank 1's part in the first broadcast, but not the root's. */
Test(archive_export, a_cut_collective_does_not_shift_the_others_and_a_lost_root_is_not_guessed)
{
    write_archive(3, BCAST("0", "1", "2") BCAST("1", "1", "4") BCAST("2", "1", "2")
                         BCAST("0", "7", "8") BCAST("1", "5", "8") BCAST("2", "6", "8"));
    const char *names[] = {"a.otf2", "a.paje"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        output_of("ranklane export archive --from 3 -o %s", names[i]);
        cr_assert_str_eq(describe_waits(load_file(names[i])),
                         "1 Bcast 5-7 collective 0; 2 Bcast 6-7 collective 0");
        output_of("ranklane export archive --rank 1-2 -o %s --force", names[i]);
        cr_assert_str_empty(describe_waits(load_file(names[i])));
        expect_has(output_of("ranklane info %s", names[i]), "ranks       2\n");
    }
}

Test(archive_export, nothing_is_replaced_without_leave_and_nothing_is_left_of_a_failure)
{
    const char *export = "ranklane export $SOURCE/data/halo.paje";
    output_of("mkdir out && %s --rank 0-3 -o out/a.otf2", export);
    const char *listing =
        "cd out && find . -type f | sort | xargs cat | tr -d '\\0' | md5sum && ls -A";
    char *before = output_of("%s", listing);
    expect_has(run("%s -o out/a.otf2", export).err, "use --force");
    expect_has(run("ranklane export out -o out/a.otf2 --force").err, "the trace being read");
    /* libotf2 leaks the writer whose file it could not close. */
    cr_assert_eq(
        run("ulimit -f 1; ASAN_OPTIONS=detect_leaks=0 %s -o out/a.otf2 --force", export).status, 1);
    cr_assert_str_eq(output_of("%s", listing), before);

    expect_has(run("mkdir b && touch b/notes && %s -o b.otf2 --force", export).err,
               "no part of one");
    expect_has(run("%s -o - --format otf2", export).err, "cannot be piped");
    expect_has(run("%s -o c.otf2.gz", export).err, "or compressed");
    cr_assert_str_eq(output_of("%s --rank 0 -o out/a.otf2 --force && ls -A out/a", export),
                     "0.def\n0.evt\n");
}
