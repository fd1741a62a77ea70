/* The oracle is the original trace, which other tests hold against pj_dump, otf2-print and smpirun.
 */
#include "import/import.h"
#include "support/support.h"

#include <stdio.h>

SUITE(lanes);

/* All but the lines that name the file. */
static char *everything_about(const char *path, int threads)
{
    return output_of("export RANKLANE_THREADS=%d; for command in 'dump -u -l 9' 'export -o -' "
                     "'export -o - --table links' "
                     "'diagnose --json' 'stats --by site --json' 'stats --by pair --csv' check; do "
                     "ranklane $command '%s'; echo $?; done; "
                     "for keys in '' '+ + + w Enter'; do ranklane render '%s' --color always "
                     "--keys \"$keys\" | tail -n +2; done",
                     threads, path, path);
}

/* Returns whether it is a trace. */
static bool expect_same_as_lanes(const char *path)
{
    if (run("ranklane info '%s'", path).status != 0)
        return false;
    output_of("RANKLANE_THREADS=2 ranklane export '%s' -o copy.lanes --force", path);
    output_of("RANKLANE_THREADS=8 ranklane export '%s' --format lanes -o - | cmp - copy.lanes",
              path);
    cr_assert(strcmp(everything_about("copy.lanes", 8), everything_about(path, 1)) == 0, "%s",
              path);
    return true;
}

static size_t count_same_as_lanes(const char *patterns)
{
    lines files = split_lines(output_of("ls -d %s", patterns));
    size_t count = 0;
    ARRAY_EACH (file, files)
        count += expect_same_as_lanes(*file);
    return count;
}

Test(lanes, our_own_traces_give_the_same_from_their_lanes_files)
{
    cr_assert_geq(
        count_same_as_lanes(
            "$SOURCE/tests/traces/*/*.{paje*,trace,ept,txt} $SOURCE/data/{*.paje,solver,replay}"),
        40);
}

Test(lanes, public_paje_traces_give_the_same)
{
    cr_assert_geq(count_same_as_lanes(format("%s/*/*", corpus("paje"))), 32);
}

Test(lanes, public_archives_and_replays_give_the_same)
{
    cr_assert_geq(count_same_as_lanes(
                      format("%s/*/*/ %s/{current,named,old}/*", corpus("otf2"), corpus("replay"))),
                  30);
}

Test(lanes, a_file_of_format_1_opens_whole)
{
    const char *pairs[][2] = {
        {"solver.lanes", "data/solver"},
        {"mixed.lanes", "tests/traces/cases/mixed-record-kinds-for-csv.paje"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        output_of("xz -dc $SOURCE/tests/traces/lanes-1/%s.xz >stored.lanes", pairs[i][0]);
        cr_assert_str_eq(output_of("ranklane export stored.lanes -o -"),
                         output_of("ranklane export $SOURCE/%s -o - | grep -v '^#: region'",
                                   pairs[i][1])); /* which format 1 did not store */
    }
}

Test(lanes, a_prediction_is_stored_with_its_times)
{
    const char *trace = "$SOURCE/data/solver --what-if 'scale:0.5 rank:1'";
    output_of("ranklane export %s -o predicted.lanes", trace);
    cr_assert_str_eq(output_of("ranklane export predicted.lanes -o -"),
                     output_of("ranklane export %s -o -", trace));
    expect_has(output_of("ranklane info predicted.lanes"), "scale:0.5 rank:1");
}

static struct slice small_file(void)
{
    output_of("ranklane export $SOURCE/tests/traces/cases/mixed-record-kinds-for-csv.paje -o "
              "small.lanes");
    static char bytes[1 << 16];
    FILE *file = fopen("small.lanes", "re");
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return (struct slice){bytes, length};
}

/* NULL if it opens, and all its blocks pass their checks. */
static const char *refusal_of(struct slice bytes)
{
    static struct error err;
    const char *path = "changed.lanes";
    FILE *file = fopen(path, "we");
    cr_assert(file && fwrite(bytes.at, 1, bytes.length, file) == bytes.length && fclose(file) == 0);
    struct trace *trace =
        import_trace((struct paths){&path, 1}, &(struct import_options){.checks_all = true}, &err);
    trace_free(trace);
    return trace ? NULL : err.message;
}

Test(lanes, every_cut_is_refused)
{
    struct slice whole = small_file();
    cr_assert_null(refusal_of(whole));
    for (size_t length = 1; length < whole.length; length++)
        expect_has(format("%s", refusal_of((struct slice){whole.at, length})),
                   "changed.lanes: the file is cut off");
}

/* Only the zeros that pad a block to eight bytes have no checksum, and nothing reads them. */
Test(lanes, every_flipped_bit_is_refused)
{
    struct slice whole = small_file();
    char *bytes = (char *)whole.at;
    size_t unnoticed = 0;
    for (size_t i = 0; i < whole.length; i++) {
        bool is_zero = bytes[i] == 0;
        bytes[i] = (char)(bytes[i] ^ 1 << i % 8);
        const char *refusal = refusal_of(whole);
        cr_assert(refusal ? strstr(refusal, "damaged") != NULL : is_zero, "byte %zu: %s", i,
                  refusal);
        unnoticed += !refusal;
        bytes[i] = (char)(bytes[i] ^ 1 << i % 8);
    }
    cr_assert_lt(unnoticed, 16);
}

Test(lanes, a_damaged_block_ends_only_the_commands_that_read_it)
{
    output_of("awk -v bytes=4e6 -f $SOURCE/bench/repeat.awk $SOURCE/data/halo.paje >long.paje && "
              "ranklane export long.paje -o long.lanes && "
              "printf damage | dd of=long.lanes bs=1 seek=$(($(stat -c %%s long.lanes) * 3 / 4)) "
              "conv=notrunc");
    cr_assert_str_eq(output_of("ranklane export long.lanes --to 1ms -o -"),
                     output_of("ranklane export long.paje --to 1ms -o -"));
    struct result check = run("ranklane check long.lanes");
    struct result export = run("ranklane export long.lanes -o again.lanes");
    cr_assert(check.status == 1 && export.status == 1);
    expect_has(check.err, "long.lanes: the file is damaged: the block at byte");
    expect_has(export.err, "long.lanes: the file is damaged: the block at byte");
    cr_assert_str_eq(output_of("ls -A | grep again || true"), "");
}

Test(lanes, a_newer_a_piped_and_a_compressed_file_are_told_apart)
{
    struct slice whole = small_file();
    ((char *)whole.at)[16] = 3;
    expect_has(refusal_of(whole), "format 3, which needs a newer ranklane");
    expect_has(run("cat small.lanes | ranklane info").err, "cannot come through a pipe");
    expect_has(run("gzip -k small.lanes; ranklane info small.lanes.gz").err, "unpack it first");
    expect_has(run("ranklane export small.lanes -o again.lanes.zst").err, "cannot be compressed");
    expect_has(output_of("ranklane info <small.lanes"), "lanes");
}

#ifndef __SANITIZE_ADDRESS__ /* which needs more than any cap */
#define CAPPED "ulimit -d 28000; export RANKLANE_THREADS=2; "

static void convert_under_cap(void)
{
    output_of("awk -v bytes=12e7 -f $SOURCE/bench/repeat.awk $SOURCE/data/straggler.paje "
              ">long.paje; " CAPPED "ranklane export long.paje -o long.lanes");
}

Test(lanes, a_trace_that_does_not_fit_in_memory_is_converted_viewed_and_cut)
{
    convert_under_cap();
    const char *frame = "ranklane render %s --keys '+ + L' | tail -n +2";
    cr_assert_str_eq(output_of(CAPPED "%s", format(frame, "long.lanes")),
                     output_of(frame, "long.paje"));
    cr_assert_str_eq(output_of(CAPPED "ranklane export long.lanes --rank 0-5 -o - | cksum"),
                     output_of("ranklane export long.paje --rank 0-5 -o - | cksum"));
}

/* These programs have the most dependencies for each state. Their analysis needs over 60 MB. */
Test(lanes, no_answer_depends_on_how_much_memory_is_free)
{
    const char *patterns[] = {"collectives", "two-faults"};
    const char *commands[] = {"diagnose --json", "stats --by iteration",
                              "export -o - --what-if balance --what-if overlap",
                              "render --keys 'P d'"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        output_of("STEPS=run $SOURCE/scripts/make-trace %s 16 20 seed; awk -v bytes=2e7 -f "
                  "$SOURCE/bench/repeat.awk seed/run.paje >long.paje",
                  patterns[i]);
        for (size_t k = 0; k < COUNT_OF(commands); k++) {
            char *command = format("ranklane %s long.paje | cksum", commands[k]);
            cr_assert_str_eq(output_of(CAPPED "%s", command), output_of("%s", command), "%s",
                             command);
        }
    }
    expect_has(run(CAPPED "TMPDIR=/none ranklane diagnose long.paje").err, "out of memory");
}
#endif
