/* Each allocation and each write of a small export fails in turn. The export is then either whole,
 * or has said why not and changed nothing. */
#include "support/archive.h"

#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

SUITE(failure);

static const char *const outputs[] = {"a.paje",  "a.csv.gz", "a.json.zst", "a.svg",
                                      "a.lanes", "a.otf2",   "a.html"};

static struct buffer listed;

/* An anchor has a random id, so only its size counts. */
static int list_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)walk;
    static char bytes[1 << 16];
    size_t length = 0;
    if (kind == FTW_F && !strstr(path, ".otf2")) {
        FILE *file = fopen(path, "re");
        length = fread(bytes, 1, sizeof bytes, file);
        cr_assert(feof(file) && fclose(file) == 0);
    }
    buffer_printf(&listed, "%s %ld %" PRIx64 "\n", path, status->st_size,
                  XXH3_64bits(bytes, length));
    return 0;
}

static char *list_files(void)
{
    listed = (struct buffer){0};
    cr_assert_eq(nftw("out", list_entry, 8, FTW_PHYS), 0);
    return keep(listed.at, memory_free);
}

struct outcomes {
    const char *export, *old_files, *new_files;
};

static void write_old_files(const char *output)
{
    output_of("rm -rf out; mkdir out; ranklane export archive --rank 0 -o out/%s", output);
}

static struct outcomes prepare(const char *output)
{
    struct outcomes outcomes = {.export =
                                    format("ranklane export archive --force -o out/%s", output)};
    write_old_files(output);
    output_of("%s", outcomes.export);
    outcomes.new_files = list_files();
    write_old_files(output);
    outcomes.old_files = list_files();
    cr_assert_str_neq(outcomes.old_files, outcomes.new_files);
    return outcomes;
}

static void write_input(void)
{
    write_archive(2, "0 1 enter MPI_Send; 0 1 send 1 0 8; 0 2 leave MPI_Send;"
                     "1 0 enter MPI_Recv; 1 3 recv 0 0 8; 1 3 leave MPI_Recv");
}

/* True if the export failed. It may also have done without what it was refused. */
static bool expect_all_or_nothing(const char *output, const struct outcomes *outcomes,
                                  const char *prefix, const char *cause)
{
    struct result result = run("%s %s", prefix, outcomes->export);
    char *context =
        format("%s %s: status %d, %s", prefix, outcomes->export, result.status, result.err);
    cr_assert_leq(result.status, 1, "%s", context);
    expect_same_lines(list_files(), result.status == 0 ? outcomes->new_files : outcomes->old_files,
                      context);
    cr_assert(result.status == 0 || strstr(result.err, cause), "%s", context);
    if (result.status == 0)
        write_old_files(output);
    return result.status != 0;
}

#ifndef __SANITIZE_ADDRESS__ /* which has its own allocator */
static void fail_each_allocation(const char *output)
{
    write_input();
    output_of(
        "cc -D_GNU_SOURCE -shared -fPIC -o failing.so $SOURCE/tests/programs/failing_malloc.c");
    struct outcomes outcomes = prepare(output);
    int failures = 0;
    int number = 0;
    do
        failures += expect_all_or_nothing(
            output, &outcomes, format("FAIL_AT=%d FAILED=failed LD_PRELOAD=./failing.so", ++number),
            "memory");
    while (unlink("failed") == 0);
    cr_assert_gt(failures, 100);
}

Test(failure, of_each_allocation_for_a_text_file)
{
    fail_each_allocation("a.paje.gz");
}

Test(failure, of_each_allocation_for_an_archive)
{
    fail_each_allocation("a.otf2");
}

Test(failure, of_each_allocation_for_a_lanes_file)
{
    fail_each_allocation("a.lanes");
}

Test(failure, a_limit_on_memory_never_gives_a_part_of_an_archive)
{
    const char *archive = format("%s/recorded/eztrace-lammps", corpus("otf2"));
    int refusals = 0;
    output_of("ranklane export %s -o whole.csv", archive);
    for (int megabytes = 60; megabytes <= 200; megabytes += 10) {
        struct result result = run(
            "ulimit -v %d000; ranklane export %s -o - --format csv >part.csv", megabytes, archive);
        cr_assert(result.status == 0 ? run("cmp whole.csv part.csv").status == 0
                                     : result.status == 1 && strstr(result.err, "memory"),
                  "under %d MB: %s", megabytes, result.err);
        refusals += result.status;
    }
    cr_assert_gt(refusals, 0);
}
#endif

/* Returns how many of the calls make the export fail. LeakSanitizer cannot run under strace. */
static int fail_each_call(const char *output, const struct outcomes *outcomes, const char *call)
{
    int failures = 0;
    int number = 0;
    do
        failures += expect_all_or_nothing(output, outcomes,
                                          format("ASAN_OPTIONS=detect_leaks=0 strace -o calls -e "
                                                 "trace=%s -e inject=%s:error=ENOSPC:when=%d",
                                                 call, call, ++number),
                                          "No space left");
    while (strstr(read_file("calls"), "INJECTED"));
    return failures;
}

Test(failure, of_each_write)
{
    write_input();
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        struct outcomes outcomes = prepare(outputs[i]);
        const char *calls[] = {"write", "fsync", "/^mkdir", "/^rename"};
        for (size_t call = 0; call < COUNT_OF(calls); call++)
            cr_assert_gt(fail_each_call(outputs[i], &outcomes, calls[call]), 0, "%s of %s",
                         calls[call], outputs[i]);
    }
}

Test(failure, any_fatal_signal_removes_the_hidden_files)
{
    const char *signals[] = {"XCPU", "USR1", "TERM", "HUP", "ABRT", "ALRM"};
    write_input();
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        const char *output = outputs[i];
        struct outcomes outcomes = prepare(output);
        struct result result =
            run("ulimit -c 0; strace -o calls -e inject=fsync:signal=%s:when=1 %s; "
                "kill -l $? >&2",
                signals[i], outcomes.export);
        expect_has(result.err, signals[i]);
        expect_same_lines(list_files(), outcomes.old_files, signals[i]);
    }
}
