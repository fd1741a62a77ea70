#include "import/import.h"
#include "support/calls.h"
#include "support/screen.h"

#include <stdio.h>

SUITE(bad_input);

/* AddressSanitizer cannot start under a cap on address space. */
#ifdef __SANITIZE_ADDRESS__
#define CAPPED ""
#else
#define CAPPED "ulimit -v 1048576; "
#endif

static void expect_refusal(const char *making, const char *arguments, const char *cause)
{
    struct result result =
        run("set +o pipefail; %s >input; " CAPPED "ranklane info %s", making, arguments);
    cr_assert_eq(result.status, 1, "%s: status %d", making, result.status);
    cr_assert_eq(split_lines(result.err).count, 1, "%s", result.err);
    expect_has(result.err, cause);
}

Test(bad_input, what_is_no_trace_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"cat /bin/true", "binary"},
        {"printf '\\0\\0 x\\n'", "binary"},
        {"cat $SOURCE/LICENSE", "not a trace"},
        {"iconv -t UTF-16 $SOURCE/data/halo.paje", "UTF-16"},
        {"iconv -t UTF-16BE $SOURCE/data/halo.paje", "UTF-16"},
        {"tar -cz -C $SOURCE data", "archive"},
        {"true", "empty"},
        {"gzip </dev/null", "empty"},
        {"tr '\\n' '\\r' <$SOURCE/data/halo.paje", "carriage return"},
        {"cat $SOURCE/data/replay/platform.xml", "--platform"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(cases[i][0], "input", cases[i][1]);
}

Test(bad_input, past_a_limit_the_refusal_is_clear)
{
    load_records(1, "");
    write_file("a.txt", "0 compute 1\n");
    expect_refusal(
        "{ cat trace.paje; head -c 2000000000 /dev/zero | tr '\\0' x; } | head -c 20000000 | zstd",
        "input", "longer than 4 MiB");
    expect_refusal("{ cat trace.paje; yes push 0 S r0 a | head -70000; }", "input",
                   "states nest more than 65,536 deep");
    expect_refusal(
        "{ cat trace.paje; seq 5000 | awk '{print \"create 0 r\" $1, \"P r\" $1 - 1, \"x\"}'; }",
        "input", "containers nest more than 4,096 deep");
    expect_refusal(
        "{ echo '<platform>'; seq 5000 | sed 's/.*/<zone id=\"&\" routing=\"Full\">/'; }",
        "a.txt --platform input", "depth");
    expect_refusal("echo 1048576 init", "input", "limit of 1048576 ranks");
    expect_refusal("{ echo '<!DOCTYPE platform [<!ENTITY e0 \"aaaaaaaaaa\">'; for i in {1..12}; do "
                   "echo \"<!ENTITY e$i '$(printf \"&e$((i - 1));%.0s\" {1..10})'>\"; done;"
                   "echo ']><platform><host id=\"&e12;\" speed=\"1\"/></platform>'; }",
                   "a.txt --platform input", "entity");
}

Test(bad_input, just_inside_the_limits_all_works)
{
    load_records(1, "");
    output_of("set +o pipefail; { cat trace.paje; seq 65536 | sed 's/.*/push & S r0 a/'; seq 4095 "
              "| awk '{print \"create 0 r\" $1, \"P r\" $1 - 1, \"x\"}'; } >deep;" CAPPED
              "ranklane render deep --keys 'Enter X' && ranklane export deep -o out.paje && "
              "ranklane info out.paje");
    expect_has(read_file(".out"), "states      65,536");
}

#ifndef __SANITIZE_ADDRESS__
Test(bad_input, running_out_of_memory_is_a_clean_error)
{
    load_records(1, "");
    struct result result = run("set +o pipefail; ulimit -v 300000; { cat trace.paje; yes set 0 S "
                               "r0 a; } | TMPDIR=/none ranklane export -o out.csv");
    cr_assert_eq(result.status, 1);
    cr_assert_str_eq(result.err, "ranklane: out of memory\n");
    cr_assert_str_eq(output_of("ls -A -I .out -I .err"), "trace.paje\n");
}
#endif

Test(bad_input, a_cut_compressed_file_shows_what_was_read)
{
    static const char *const compressors[] = {"gzip", "zstd", "xz", "bzip2 -1"};
    load_records(1, "");
    for (size_t i = 0; i < COUNT_OF(compressors); i++) {
        output_of("{ cat trace.paje; seq 100000 | sed 's/.*/set & S r0 a/'; } | %s >whole; head -c "
                  "$(($(stat -c %%s whole) * 2 / 3)) whole >cut",
                  compressors[i]);
        long line = strtol(run("ranklane check cut | grep 'cut off' | cut -d: -f2").out, NULL, 10);
        long states = strtol(output_of("ranklane dump cut | grep -c ^State"), NULL, 10);
        cr_assert_gt(states, 30000, "%s", compressors[i]);
        cr_assert_eq(line, states + (long)split_lines(read_file("trace.paje")).count + 1, "%s",
                     compressors[i]);
    }
}

/* `where` is 0 for a trace, else the option that takes the file. */
static void try_every_prefix(const char *path, int where)
{
    char *whole = read_file(format(SOURCE_DIR "/%s", path));
    const char *trace_path = where == 0 ? "prefix" : SOURCE_DIR "/fuzz/seeds/replay/messages.txt";
    struct import_options options = {.replay = {.platform = where == 1 ? "prefix" : NULL,
                                                .hostfile = where == 2 ? "prefix" : NULL,
                                                .deployment = where == 3 ? "prefix" : NULL}};
    size_t loaded = 0;
    for (size_t length = 0; length <= strlen(whole); length++) {
        struct error err = {0};
        write_file("prefix", format("%.*s", (int)length, whole));
        struct trace *trace = import_trace((struct paths){&trace_path, 1}, &options, &err);
        if (trace) {
            struct filter_error unused;
            struct run *run = run_of(trace, path);
            struct app *app =
                app_open(&(struct app_setup){.run = run,
                                             .filter = "",
                                             .theme = theme_make(0, GLYPHS_BRAILLE, false),
                                             .width = 50,
                                             .height = 14},
                         &unused);
            struct grid grid = {0};
            viewer_play(app, "Enter", &grid);
            grid_free(&grid);
            app_free(app);
            run_release(run);
            loaded++;
        } else if (!strstr(err.message, "prefix") && !strstr(err.message, "messages.txt")) {
            cr_assert_fail("%s cut at %zu: %s", path, length, err.message);
        }
        trace_free(trace);
    }
    cr_assert_gt(loaded, 0, "%s", path);
}

Test(bad_input, every_prefix_loads_or_is_refused)
{
    try_every_prefix("tests/traces/quirks/smpi-wildcard-test-sendrecv.trace", 0);
    try_every_prefix("tests/traces/quirks/gtg-single.trace", 0);
    try_every_prefix("fuzz/seeds/replay/collectives.txt", 0);
    try_every_prefix("fuzz/seeds/replay/wildcards.txt", 0);
    try_every_prefix("fuzz/seeds/replay/named.txt", 0);
    try_every_prefix("fuzz/seeds/platform/zones.xml", 1);
    try_every_prefix("fuzz/seeds/platform/hostfile", 2);
    try_every_prefix("fuzz/seeds/platform/deployment.xml", 3);
}

Test(bad_input, other_scripts_in_names_and_paths_and_any_locale_change_nothing)
{
    static const char *const locales[] = {"C", "POSIX", "de_DE.ISO-8859-1", "tr_TR.UTF-8"};
    output_of(
        "mkdir 'é 漢'; cd 'é 漢'; printf '0 compute 1.5e9\\n' >'ранг 0'; printf "
        "'\\xef\\xbb\\xbfранг 0 \\r\\n' >index;"
        "printf '\\xef\\xbb\\xbf\\r\\n\\tnœud:2 \\r\\n' >hosts; printf '\\n<?xml "
        "version=\"1.0\"?>\\r\\n<platform><host id=\"nœud\" speed=\"0.5Gf\"/></platform>' >p.xml");
    for (size_t i = 0; i < COUNT_OF(locales); i++)
        cr_assert_str_eq(output_of("env LC_ALL=%s ranklane dump -u -l 1 'é 漢/index' --platform 'é "
                                   "漢/p.xml' --hostfile 'é 漢/hosts' | tail -2",
                                   locales[i]),
                         "Container, 0, MPI, 0, 3, 3, rank-0, nœud, 0\nState, rank-0, MPI_STATE, "
                         "0.0, 3.0, 3.0, 0.0, computing, 1500000000, ранг 0, 1\n");
}

Test(bad_input, messages_hold_no_control_sequence_and_altered_quotes_are_reported)
{
    write_file("a\033.txt", "0 init\n0 \033[2J\n");
    expect_has(run("ranklane info a*.txt").err, "a\\x1B.txt:2: unknown action '\\x1B[2J'");
    write_file("b\033.txt", "0 recv 0 0 1 6\n");
    expect_lacks(
        run("ranklane check b*.txt; ranklane info b*.txt; ranklane render b*.txt --keys p").out,
        "\033");
    load_records(1, "event 0 E r0 5\"#disk\n");
    expect_has(run("ranklane export trace.paje -o out.paje").err, "some became '");
}

Test(bad_input, a_cut_inside_quotes_or_between_lines_is_noticed)
{
    load_records(1, "set 0 S r0 \"MPI_Re");
    expect_has(run("ranklane check trace.paje").out, "cut off");
    expect_has(run("head -150 $SOURCE/data/halo.paje | ranklane info").out,
               ":150: the file ends inside an MPI call");
}
