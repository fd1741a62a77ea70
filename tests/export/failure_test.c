/* Each allocation and each write of a small export fails in turn. The export is then either whole,
 * or has said why not and changed nothing. */
#include "support/archive.h"

#include <unistd.h>

SUITE(failure);

static const char *const outputs[] = {"a.paje", "a.csv.gz", "a.json.zst",
                                      "a.svg",  "a.lanes",  "a.otf2"};

/* An anchor has a random id, so only its size counts. */
#define LISTING "(cd out; find . -printf '%%p %%s\\n' | sort; cat $(find . -type f ! -name *.otf2 | sort) | cksum)"

struct outcomes {
    const char *export, *old_files, *new_files;
};

static void write_old_files(const char *output)
{
    output_of("rm -rf out; mkdir out; ranklane export archive --rank 0 -o out/%s", output);
}

static struct outcomes prepare(const char *output)
{
    struct outcomes outcomes = {.export = format("ranklane export archive --force -o out/%s", output)};
    write_old_files(output);
    outcomes.new_files = output_of("%s && " LISTING, outcomes.export);
    write_old_files(output);
    outcomes.old_files = output_of(LISTING);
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
    struct result result = run("%s %s; status=$?; " LISTING "; exit $status", prefix, outcomes->export);
    char *context = format("%s %s: status %d, %s", prefix, outcomes->export, result.status, result.err);
    cr_assert_leq(result.status, 1, "%s", context);
    cr_assert_str_eq(result.out, result.status == 0 ? outcomes->new_files : outcomes->old_files,
                     "%s\n%s", context, result.out);
    cr_assert(result.status == 0 || strstr(result.err, cause), "%s", context);
    if (result.status == 0)
        write_old_files(output);
    return result.status != 0;
}

#ifndef __SANITIZE_ADDRESS__ /* which has its own allocator */
static void fail_each_allocation(const char *output)
{
    write_input();
    output_of("cc -shared -fPIC -o failing.so $SOURCE/tests/programs/failing_malloc.c");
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
        struct result result =
            run("ulimit -v %d000; ranklane export %s -o - --format csv >part.csv", megabytes, archive);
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
        failures += expect_all_or_nothing(
            output, outcomes,
            format("ASAN_OPTIONS=detect_leaks=0 strace -o calls -e trace=%s -e inject=%s:error=ENOSPC:when=%d",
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
        struct result result = run("ulimit -c 0; strace -o calls -e inject=fsync:signal=%s:when=1 %s; "
                                   "status=$?; " LISTING "; kill -l $status >&2",
                                   signals[i], outcomes.export);
        expect_has(result.err, signals[i]);
        cr_assert_str_eq(result.out, outcomes.old_files, "%s of %s", signals[i], output);
    }
}
