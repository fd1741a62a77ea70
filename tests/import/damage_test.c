/* Compressed files that are damaged or cut. The oracles are gzip, zstd, xz and bzip2 themselves. */
#include "support/sample.h"

#include <stdio.h>

SUITE(damage);

#define REPORTED "$SOURCE/tests/traces/reported/"

static const struct tool {
    const char *name, *suffix;
} tools[] = {
    {.name = "gzip", .suffix = "gz"},
    {.name = "zstd", .suffix = "zst"},
    {.name = "xz", .suffix = "xz"},
    {.name = "bzip2", .suffix = "bz2"},
};

static long size_of(const char *path)
{
    return strtol(output_of("stat -c %%s %s", path), NULL, 10);
}

static void flip_bit(const char *path, long bit)
{
    FILE *file = fopen(path, "r+");
    cr_assert(file && fseek(file, bit / 8, SEEK_SET) == 0);
    int byte = fgetc(file) ^ 1 << bit % 8;
    cr_assert(fseek(file, bit / 8, SEEK_SET) == 0 && fputc(byte, file) == byte &&
              fclose(file) == 0);
}

/* The first line of `check`, or of its error. */
static char *first_complaint(const char *path)
{
    return run("ranklane check %s 2>&1 | sed -n 1p", path).out;
}

Test(damage, a_flipped_bit_is_reported_first_wherever_the_tool_finds_it)
{
    enum { FLIPS = 40, SIGNATURE_BITS = 48 };
    random_seed(1);
    for (const struct tool *tool = tools; tool < tools + COUNT_OF(tools); tool++) {
        output_of("%s <$SOURCE/data/halo.paje >trace", tool->name);
        int damaged = 0;
        for (int i = 0; i < FLIPS; i++) {
            long bit = SIGNATURE_BITS + random_below(8 * size_of("trace") - SIGNATURE_BITS);
            flip_bit("trace", bit);
            char *said = first_complaint("trace");
            /* Some flips make the data seem to end early, which no reader can tell from a cut. */
            bool noticed =
                strstr(said, "damaged") || strstr(run("ranklane check trace 2>&1").out, "cut off");
            cr_assert_eq(noticed, run("%s -t <trace", tool->name).status != 0, "%s, bit %ld: %s",
                         tool->name, bit, said);
            damaged += strstr(said, "damaged") != NULL;
            flip_bit("trace", bit);
        }
        cr_assert_gt(damaged, FLIPS * 3 / 4, "%s", tool->name);
    }
}

Test(damage, the_reported_files_say_that_they_are_damaged)
{
    expect_has(first_complaint(REPORTED "bitflip.paje.gz"), "damaged");
    expect_has(first_complaint(REPORTED "bad-checksum.paje.zst"), "damaged");
    expect_has(first_complaint(REPORTED "second-member-damaged.paje.gz"),
               "bytes after gzip member 1 are no compressed data, and were not read");
    cr_assert_eq(run("ranklane check " REPORTED "bitflip.paje.gz").status, 1);
    expect_lacks(run("ranklane check " REPORTED "bad-checksum.paje.zst").out, "cut off");
    expect_has(run("ranklane dump -q " REPORTED "bad-checksum.paje.zst").err, "damaged");
    expect_has(output_of("ranklane diagnose " REPORTED "bitflip.paje.gz"), "damaged");
}

Test(damage, a_long_zstd_window_opens)
{
    expect_same_lines(
        output_of("ranklane dump " REPORTED "long-window.paje.zst"),
        output_of("zstd -dc --long=31 " REPORTED "long-window.paje.zst | ranklane dump -"),
        "zstd --long=31");
}

/* Each text is wrong, and gzip's checksum is replaced so that damage is the likely cause. */
Test(damage, it_is_named_in_place_of_the_error_that_it_caused)
{
    static const char *const texts[] = {"echo no trace at all", "echo 0 init; echo 0 mistyped 3",
                                        "echo 0 init; echo 0 send 7 0 8 0",
                                        "cat trace.paje; echo set 1e300 S r0 a",
                                        "cat trace.paje; head -c 5000000 /dev/zero | tr '\\0' x"};
    load_records(1, "");
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        output_of("{ %s; seq 100000 | sed 's/^/# /'; } | gzip >whole.gz && cp whole.gz bad.gz",
                  texts[i]);
        flip_bit("bad.gz", 8 * (size_of("bad.gz") - 8));
        expect_lacks(first_complaint("whole.gz"), "damaged");
        expect_has(first_complaint("bad.gz"), "damaged");
    }
}

Test(damage, members_padding_and_a_second_layer_are_read_whole)
{
    char *expected = output_of("ranklane dump $SOURCE/data/halo.paje");
    output_of("split -n 3 -d $SOURCE/data/halo.paje part");
    for (const struct tool *tool = tools; tool < tools + COUNT_OF(tools); tool++) {
        output_of("{ for p in part0?; do %s <$p; done; %s </dev/null; head -c 512 /dev/zero; } "
                  ">trace; gzip <trace >twice",
                  tool->name, tool->name);
        cr_assert_str_eq(output_of("ranklane check trace && ranklane dump twice"), expected);
        cr_assert_str_eq(output_of("dd if=trace bs=3 status=none | ranklane dump -"), expected);
        output_of("echo stray text >>trace");
        expect_has(first_complaint("trace"), "were not read");
    }
}

/* gzip and xz can decode up to the cut, and the tools print all of that. */
Test(damage, a_cut_file_gives_every_line_that_its_tool_can_decode)
{
    static const char *const streaming[] = {"gzip", "xz"};
    for (size_t i = 0; i < COUNT_OF(streaming); i++) {
        output_of("%s <$SOURCE/data/halo.paje >whole", streaming[i]);
        for (long length = 2000; length < size_of("whole"); length += 1999) {
            output_of("head -c %ld whole >cut", length);
            long lines = strtol(run("%s -dc <cut | wc -l", streaming[i]).out, NULL, 10);
            char *said = run("ranklane check cut").out;
            expect_has(said, format("cut:%ld: the file is cut off", lines + 1));
            expect_lacks(said, "damaged");
        }
    }
}

Test(damage, exports_carry_a_checksum_and_are_the_same_every_time)
{
    for (const struct tool *tool = tools; tool < tools + COUNT_OF(tools); tool++) {
        char *path = format("a.paje.%s", tool->suffix);
        output_of("ranklane export $SOURCE/data/halo.paje -o %s && %s -t %s && "
                  "ranklane export - -o b.paje.%s <$SOURCE/data/halo.paje && cmp %s b.paje.%s",
                  path, tool->name, path, tool->suffix, path, tool->suffix);
    }
    cr_assert_str_eq(output_of("od -An -j4 -N4 -tu4 a.paje.gz | tr -d ' '"), "0\n",
                     "it has a time");
    expect_has(output_of("zstd -l a.paje.zst"), "XXH64");
    expect_has(output_of("xz -l a.paje.xz"), "CRC64");
}
