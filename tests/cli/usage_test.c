#include "support/paje.h"

SUITE(usage);

Test(usage, each_failure_is_one_line_and_its_status)
{
    static const struct {
        const char *arguments;
        int status;
        const char *says;
    } cases[] = {
        {"missing.paje", 1, "missing.paje: No such file"},
        {"info /proc/self/fdinfo", 1, "neither a recording, nor an OTF2"},
        {"info empty", 1, "empty: the file is empty"},
        {"info prose", 1, "prose:1: not a trace"},
        {"info /bin/true", 1, "binary"},
        {"infp trace.paje", 2, "'infp' is no file, and a command must come first"},
        {"trace.paje trace.paje", 1, "a Paje file; open one at a time"},
        {"--bogus trace.paje", 2, "--bogus"},
        {"info trace.paje --rank", 2, "--rank"},
        {"info trace.paje --rank a", 2, "'rank:a'"},
        {"dump trace.paje --op '('", 2, "missing closing parenthesis"},
        {"info trace.paje --filter 'rank:0 big:1 recv'", 2, "'big:1'"},
        {"info trace.paje --from 2 --to 1", 2, "ends before it starts"},
        {"info trace.paje --time-unit h", 2, "s|ms|us|ns"},
        {"dump trace.paje -l x", 2, "-l takes a number"},
        {"render trace.paje --size 80", 2, "COLSxROWS"},
        {"render trace.paje --color pink", 2, "always|never"},
        {"export trace.paje", 2, "-o FILE"},
        {"export trace.paje -o a.xls", 2, "--format"},
        {"export trace.paje -o a.paje --table links", 2, "--table is for CSV"},
    };
    load_records(1, "");
    write_file("empty", "");
    write_file("prose", "Dear diary\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct result result = run("ranklane %s", cases[i].arguments);
        cr_expect_eq(result.status, cases[i].status, "%s", cases[i].arguments);
        cr_expect_eq(split_lines(result.err).count, 1, "%s", result.err);
        cr_expect_str_empty(result.out);
        expect_has(result.err, cases[i].says);
    }
}

Test(usage, every_command_has_help_and_takes_the_selection)
{
    static const char *const commands[] = {"view", "render", "info", "dump", "export -o -"};
    load_records(2, "set 0 S r0 alpha\nset 0 S r1 beta\nreset 1 S r0\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        expect_has(output_of("ranklane %s --help", commands[i]), "--container=REGEX");
        expect_lacks(output_of("ranklane %s trace.paje --rank 1 --no-repair", commands[i]),
                     "alpha");
        struct result nothing = run("ranklane %s trace.paje --op gamma", commands[i]);
        cr_assert_eq(nothing.status, 0);
        expect_has(nothing.err, "keeps nothing");
    }
}

Test(usage, info_counts_follow_the_selection)
{
    load_records(
        3, "push 1 S r0 a\npop 2 S r0\npush 1 S r2 a\npop 2 S r2\nlet 0 V r0 1\nevent 3 E r1 x\n"
           "send 1 L 0 m r0 k 0\nrecv 2 L 0 m r1 k\nsend 4 L 0 m r1 lost 0\n");
    cr_assert_str_eq(
        output_of("ranklane info --json --rank 0-1 --from 0.5 trace.paje | tr -d ' \\n'"),
        format("{\"format\":\"paje\",\"producer\":null,\"time_unit\":\"s\",\"simulated_on\":null,"
               "\"predicted_for\":null,\"subset\":null,\"complete\":true,\"dialect\":null,"
               "\"actions\":null,\"ranks\":2,"
               "\"containers\":2,\"states\":1,\"links\":1,\"messages\":1,\"unmatched\":1,"
               "\"inferred\":0,\"variables\":1,\"events\":1,\"start\":0.500000000,"
               "\"end\":4.000000000,\"warnings\":[{\"kind\":\"unmatched_link\",\"count\":1,"
               "\"first_line\":%zu}]}",
               split_lines(read_file("trace.paje")).count));
}

Test(usage, render_follows_the_colour_choice_and_the_locale)
{
    load_records(1, "set 0 S r0 PMPI_Recv\nreset 1 S r0\n");
    cr_assert_str_eq(output_of("ranklane trace.paje"), output_of("ranklane render trace.paje"));
    cr_assert_str_eq(output_of("ranklane render trace.paje | wc -l"), "40\n");
    expect_lacks(output_of("ranklane render trace.paje"), "\033");
    expect_has(output_of("NO_COLOR=1 ranklane render trace.paje --color always"), "48;5;166m");
    expect_has(output_of("ranklane render trace.paje --color always --palette trace"), "48;5;196m");
    expect_has(output_of("ranklane render trace.paje --color 8"), ";41m");
    cr_assert_str_empty(
        output_of("LC_ALL=C ranklane render $SOURCE/data/pipeline.paje --keys '+ m Enter' |"
                  "LC_ALL=C tr -d ' -~\\n'"));
}

Test(usage, control_characters_in_a_trace_never_reach_the_terminal)
{
    static const char *const commands[] = {"render --keys Enter", "dump",
                                           "export --format csv -o -", "export -o -"};
    load_records(0, "create 0 r P 0 \033]0;x\a\nset 0 S r \033[2J\nreset 1 S r\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char *out = output_of("ranklane %s trace.paje", commands[i]);
        expect_lacks(out, "\033");
        expect_has(out, "\\x1B[2J");
    }
}

Test(usage, everyday_mistakes_are_named)
{
    expect_has(run("ranklane stats $SOURCE/data/halo.paje --rank 18 19").err, "'19' is no file");
    expect_has(run("ranklane $SOURCE/data/halo.paje diagnose").err, "a command must come first");
    expect_has(run("ranklane dump $SOURCE/data/halo.paje --from 32 --to 35").err,
               "a bare number is seconds");
    expect_has(run("ranklane info $SOURCE/data/replay --cfg allreduce:rdb").err,
               "did you mean smpi/allreduce?");
    cr_assert_str_eq(output_of("ranklane help export"), output_of("ranklane export --help"));
    cr_assert_str_eq(output_of("ranklane -h"), output_of("ranklane --help"));
}
