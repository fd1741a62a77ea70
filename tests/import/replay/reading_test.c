/* Files, dialects, and the lines that SimGrid writes but cannot replay. */
#include "support/support.h"

SUITE(reading);

#define SAMPLE "$SOURCE/data/replay"

/* As "source destination tag bytes;" for each message. */
static char *messages_of(const char *arguments)
{
    return output_of("ranklane export %s --table links -o - | awk -F, 'NR > 1 {printf \"%%s %%s "
                     "%%s %%s;\", $1, $2, $10, $11}'",
                     arguments);
}

static void expect_replay(const char *actions, const char *options, const char *messages,
                          const char *warning)
{
    write_file("a.txt", actions);
    cr_assert_str_eq(messages_of(format("a.txt %s", options)), messages, "%s gives %s", actions,
                     messages_of(format("a.txt %s", options)));
    char *problems = run("ranklane check a.txt %s", options).out;
    expect_has(problems, warning);
    expect_lacks(problems, *warning ? "deadlock" : ":");
}

Test(reading, every_way_to_give_the_files_reads_the_same)
{
    static const char *const ways[] = {
        "cd / && ranklane dump $OLDPWD/t/replay.txt",
        "ranklane dump t",
        "ranklane dump t/ranks",
        "ranklane dump $(ls -r t/ranks/*)",
        "cat t/ranks/* | ranklane dump",
        "paste -d'\\n' t/ranks/* | zstd >all; ranklane dump all",
        "cat t/ranks/* >all; yes all | head -8 >index; ranklane dump index",
        "sed 's,^,/moved/away/,; s/$/\\r/' t/replay.txt >t/ranks/index; ranklane dump "
        "t/ranks/index",
        "cat t/ranks/*.txt | tr 'a-z ' 'A-Z\\t' | sed '1s/^/\\xef\\xbb\\xbf/; s/$/ \\r/; G' | head "
        "-c "
        "-2 | ranklane dump",
        "gzip t/ranks/*.txt; ranklane dump t/replay.txt"};
    char *clean =
        output_of("cp -r " SAMPLE " t; cd t; ranklane dump replay.txt | grep -v ^Link | sort");
    expect_has(clean, "PMPI_Waitall");
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        cr_assert_str_eq(output_of("set +o pipefail; { %s; } | grep -v ^Link | sort", ways[i]),
                         clean, "%s", ways[i]);
}

Test(reading, thousands_of_files_need_few_descriptors)
{
    output_of(
        "mkdir r; for i in {0..2999}; do echo $i barrier >r/$i.txt; echo r/$i.txt; done >index");
    expect_has(output_of("ulimit -n 64; ranklane info index"), "3,000");
}

Test(reading, no_input_is_ever_replaced)
{
    static const char *const inputs[] = {"replay.txt", "ranks/3.txt", "platform.xml", "hostfile"};
    output_of("cp -r " SAMPLE "/* .");
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        expect_has(run("ranklane export replay.txt --platform platform.xml --hostfile hostfile "
                       "--format paje --force -o %s",
                       inputs[i])
                       .err,
                   "being read");
}

Test(reading, dialects_are_told_apart)
{
    expect_replay("0 send 1 7 100 0\n1 recv 0 7 100 0\n", "", "0 1 7 800;", "");
    expect_replay("0 init 1\n0 send 1 7 100\n0 finalize\n1 recv 0 7 100\n1 finalize\n", "",
                  "0 1 7 800;", "");
    expect_replay("0 Isend 1 100 1\n0 wait\n1 recv 0 100 1\n", "", "0 1 0 400;", "");
    expect_replay("0 send 1 100 -1\n1 recv 0 -1\n", "", "0 1 0 100;", "");
    expect_replay("p1 send p0 1e3\np0 Irecv p1\np0 wait\n", "", "1 0 0 1000;", "");
    expect_replay("tutu send toto 5\ntoto recv tutu\n", "", "0 1 0 5;", "");
    expect_replay("0 send 1 3 4\n1 recv 0 3 4\n", "", "0 1 0 24;", "a.txt:1: three arguments");
    expect_replay("0 send 1 3 4\n1 recv 0 3 4\n", "--dialect current", "0 1 3 4;", "");
}

Test(reading, what_smpirun_cannot_replay_is_approximated_and_counted)
{
    expect_replay("0 recv -333 5 8 6\n1 send 0 5 8 6\n", "", "1 0 5 8;", "a.txt:1: source -333");
    expect_replay(
        "0 irecv -333 5 8 6\n0 irecv 1 5 8 6\n0 isend -333 5 8 6\n0 waitall 3\n1 send 0 5 8 6\n",
        "", "1 0 5 8;", "-333");
    expect_replay("0 ISsend 1 0 8 6\n0 waitAny 1\n0 testall\n1 recv 0 0 8 6\n", "", "0 1 0 8;",
                  "a.txt:2: waitAny");
    expect_replay("0 ibcast 7 1 1\n0 wait -333 -333 -3335\n1 ibcast 7 1 1\n", "--internals",
                  "1 0 -3334 28;", "non-blocking");
    expect_replay("0 gather 25 1 0 0\n1 gather 25 25 1 0 0\n", "--internals", "0 1 -445 200;", "");
    expect_replay("0 reducescatter 0 0 0 0 0 1\n1 reducescatter 0 0 0 0 0 1\n", "--internals",
                  "1 0 -112 40;0 1 -334 20;", "block");
    expect_replay("0 sendRecv 4 1 4 1 6 6\n1 recv 0 8 4 6\n1 send 0 9 4 6\n", "",
                  "0 1 0 4;1 0 9 4;", "also matches tag 8");
    expect_replay("0 sendRecv 4 2 4 2 6 6\n1 sendRecv 4 1 4 1 6 6\n", "", "0 1 0 4;1 0 0 4;",
                  "from 1");
}

Test(reading, a_derived_datatype_is_refused_until_its_size_is_given)
{
    expect_replay("0 send 1 0 9 -1\n1 recv 0 0 9 -1\n", "--derived-size 24", "0 1 0 216;", "");
    struct result without = run("ranklane info a.txt");
    cr_assert_eq(without.status, 1);
    expect_has(without.err, "a.txt:1: send: the size of its derived datatype is not recorded");
}

Test(reading, states_carry_their_flops_file_line_and_location)
{
    write_file("a.txt",
               "# a comment\n0 location  0\n0 compute 2.5e6\n0 location ring.c 12\n0 barrier\n");
    char *dump = output_of("ranklane dump -u -l 4 a.txt");
    expect_has(dump, "0.0025, 0.0000, computing, 2500000, a.txt, 3\n");
    expect_has(dump, "PMPI_Barrier, a.txt, 5, ring.c, 12\n");
}

Test(reading, a_bad_line_is_named)
{
    static const char *const cases[][2] = {{"0 sned 1 0 8 6", "unknown action 'sned'"},
                                           {"0 send 1 0 many 6", "'many'"},
                                           {"0 send 9 0 8 6", "destination 9"},
                                           {"0 send 1 0 8 99", "no datatype"},
                                           {"0 compute -1", "negative"},
                                           {"0 compute 1e400", "'1e400'"},
                                           {"0 sleep 1e30", "126 years"},
                                           {"0 bcast 8 2", "root 2"},
                                           {"0 gatherv 1 2", "missing"},
                                           {"0 Start 1 0 8 6", "persistent"},
                                           {"x init", "'x' is no rank"},
                                           {"99999999 init", "limit"},
                                           {"0 send 1 0 1e18 6", "limit"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("a.txt", format("0 init\n1 init\n%s\n", cases[i][0]));
        struct result result = run("ranklane info a.txt");
        cr_assert_eq(result.status, 1, "%s", cases[i][0]);
        expect_has(result.err, "a.txt:3: ");
        expect_has(result.err, cases[i][1]);
    }
    write_file("index", "a.txt\nlost.txt\n");
    expect_has(run("ranklane info index").err, "index:2: cannot find the action file 'lost.txt'");
}

Test(reading, the_messages_are_those_of_the_recorded_run)
{
    static const char *const patterns[] = {"halo", "ring", "pipeline", "master"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        output_of("rm -rf t; STEPS='run ti' $SOURCE/scripts/make-trace %s 6 5 t", patterns[i]);
        /* pj_dump's keys are SOURCE_DESTINATION_TAG_SERIAL, and its last field is the size. */
        char *recorded = output_of("pj_dump -u t/run.paje | awk -F', ' '/^Link/ {split($10, key, "
                                   "\"_\"); print substr($8, 6), substr($9, 6), key[3], $11}'");
        char *replayed =
            messages_of("t/replay.txt --platform t/platform.xml --hostfile t/hostfile");
        for (char *end = replayed; (end = strchr(end, ';'));)
            *end = '\n';
        cr_assert_geq(split_lines(recorded).count, 30);
        expect_same_lines(replayed, recorded, patterns[i]);
        output_of(
            "ranklane export t/replay.txt --internals -o out.paje --force; pj_dump -q out.paje");
    }
}

Test(reading, an_export_keeps_tags_sizes_and_that_it_was_simulated)
{
    output_of("ranklane export " SAMPLE " --internals --platform " SAMPLE
              "/platform.xml -o out.paje");
    expect_same_lines(output_of("ranklane export out.paje --table links -o -"),
                      output_of("ranklane export " SAMPLE " --internals --platform " SAMPLE
                                "/platform.xml --table links -o -"),
                      "links");
    expect_has(output_of("ranklane info out.paje"), "simulated on platform.xml");
    expect_has(output_of("ranklane render out.paje --size 80x24 | head -1"),
               "simulated on platform.xml");
}

Test(reading, every_public_trace_opens_and_exports)
{
    const char *folder = corpus("replay");
    lines files =
        split_lines(output_of("find %s/{current,old,named} -name '*.txt' -o -name split_traces -o "
                              "-name '*split*.xml' -o -name 'deploy_MPI*'",
                              folder));
    cr_assert_geq(files.count, 120);
    ARRAY_EACH (file, files)
        output_of("ranklane export %s -o out.paje --force && pj_dump -q out.paje", *file);
    output_of("cd %s/named/NAS_LU_S_4 && ranklane check simgrid?.txt --platform platform.xml "
              "--deployment deploy_MPI_4.xml",
              folder);
    output_of("cd %s && ranklane check old/ranks32 --platform platforms/griffon.xml --hostfile "
              "hostfiles/hostfile_griffon",
              folder);
}

Test(reading, waitany_takes_whichever_request_ends_first)
{
    expect_replay(
        "0 irecv 1 0 8 6\n0 irecv 2 0 8 6\n0 waitAny 2\n0 send 1 1 8 6\n0 waitAny 2\n0 waitAny 2\n"
        "1 recv 0 1 8 6\n1 send 0 0 8 6\n2 send 0 0 8 6\n",
        "", "2 0 0 8;0 1 1 8;1 0 0 8;", "waitAny");
}

Test(reading, what_would_silently_change_the_result_is_reported)
{
    expect_replay("0 irecv 1 3 8 6\n0 wait 0 1 3\n1 send 0 3 8 6\n", "", "1 0 3 8;",
                  "a.txt:2: wait that names no");
    expect_replay("0 compute 1\n2 compute 1\n", "", "", "rank 1 has no actions");
    expect_replay("0 send 1 0 8 6\n1 recv 0 0 8 6\n1 recv 0", "", "0 1 0 8;",
                  "a.txt:3: the file is cut off");
    output_of("mkdir f; echo 0 init >f/0.txt; echo 0 init >f/0.txt~; echo 1 init | iconv -t UTF-16 "
              ">f/1.txt");
    expect_has(run("ranklane info f").err, "f/1.txt:1: the file is UTF-16");
}
