/* A run that is exported a few ranks at a time, against the same run as a whole. */
#include "support/paje.h"
#include "support/scenes.h"

SUITE(parts);

static char *rows_of(const char *arguments, const char *table)
{
    return output_of("ranklane export %s --table %s -o - | tail -n +2", arguments, table);
}

/* Each part is made from a copy of the run that lacks the files which `others` matches. */
static void expect_parts_add_up(const char *trace, const char *table, const char *const others[2])
{
    for (int part = 0; part < 2; part++) {
        output_of("rm -rf copy && cp -r %s copy && cd copy && rm %s", trace, others[part]);
        write_file(format("part-%d", part),
                   rows_of(part ? "copy --rank 2-7" : "copy --rank 0-1", table));
    }
    write_file("whole", rows_of(trace, table));
    output_of("test -s part-0 && test -s part-1 && diff <(sort part-0 part-1) <(sort whole)");
}

static void expect_keys_pair_as_links_do(const char *trace)
{
    output_of("ranklane export %s --table ends --force -o ends.csv && "
              "ranklane export %s --table links --force -o links.csv",
              trace, trace);
    const char *ask =
        "sqlite3 :memory: '.import --csv ends.csv ends' '.import --csv links.csv links'";
    char *links = output_of(
        "%s 'SELECT src, dst, start, \"end\" FROM links WHERE value = \"PTP\"' | sort", ask);
    cr_assert_str_not_empty(links);
    cr_assert_str_eq(
        output_of("%s \"SELECT s.container, r.container, s.time, r.time FROM ends s JOIN ends r "
                  "USING (key) WHERE s.side = 'send' AND r.side = 'receive'\" | sort",
                  ask),
        links);
}

Test(parts, of_an_archive_need_only_their_own_files)
{
    const char *const others[] = {"traces/[2-7].*", "traces/[01].*"};
    output_of("cp -r $SOURCE/data/solver run");
    expect_parts_add_up("run", "states", others);
    expect_parts_add_up("run", "ends", others);
    expect_keys_pair_as_links_do("run");
}

Test(parts, of_a_recording_need_only_their_own_files)
{
    const char *const others[] = {"[23].*", "[01].*"};
    output_of("mpicc.mpich -g -w -O1 -o program $SOURCE/tests/programs/random_calls.c && "
              "run-mpi mpich 4 ranklane record ./program 5 150");
    expect_parts_add_up("run", "ends", others);
    expect_parts_add_up("run", "states --op ^MPI_", others);
    expect_keys_pair_as_links_do("run");
}

Test(parts, a_paje_file_that_uses_a_key_twice_gets_two)
{
    load_records(2, "send 1 L 0 PTP r0 k 8\nrecv 2 L 0 PTP r1 k\n"
                    "send 3 L 0 PTP r0 k 8\nrecv 4 L 0 PTP r1 k\nsend 5 L 0 PTP r0 lost 8\n");
    expect_keys_pair_as_links_do("trace.paje");
    struct result part =
        run("ranklane export trace.paje --rank 0 --table ends -o - | cut -d, -f3-5");
    cr_assert_str_eq(part.out,
                     "side,time,key\nsend,1.000000000,0\nsend,3.000000000,1\nsend,5.000000000,\n");
    expect_has(part.err, "some ends have no key");
}
