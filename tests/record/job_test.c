/* Whatever goes wrong in the recorder, the program runs on unchanged, and one line says so. */
#include "support/scenes.h"

#include <signal.h>

SUITE(record_job);

static void expect_one_line(struct result result, const char *output, const char *part)
{
    cr_assert_str_eq(succeeded(result), output);
    cr_assert_eq(split_lines(result.err).count, 1, "%s", result.err);
    expect_has(result.err, part);
}

Test(record_job, a_program_without_mpi_keeps_its_status_and_its_signals)
{
    expect_one_line(run("ranklane record echo -o --help"), "-o --help\n",
                    "nothing was recorded: echo never called MPI_Init");
    struct result failed = run("ranklane record sh -c 'exit 7'");
    cr_assert(failed.status == 7 && strstr(failed.err, "nothing was recorded"));
    cr_assert_eq(run("ranklane record sh -c 'kill -USR1 $$'").status, 128 + SIGUSR1);
    cr_assert_str_eq(output_of("ranklane record grep ^Sig[IB] /proc/self/status"),
                     output_of("grep ^Sig[IB] /proc/self/status"));
    cr_assert_str_eq(output_of("ls"), "");
    cr_assert_eq(run("ranklane record ./missing").status, 127);
    cr_assert_eq(run("ranklane record").status, 2);
    cr_assert_eq(run("ranklane record --limit lots true").status, 2);
}

Test(record_job, an_unknown_mpi_gets_its_calls_as_they_are)
{
    write_file("other.c", "int MPI_Init(void *a, void *b) { return 5; }\n"
                          "int MPI_Sendrecv(int a, int b, int c, int d, int e, int f, int g, int "
                          "h, int i, int j, int k, int l) { return a + 2 * l; }\n");
    write_file("app.c", "int main(void) { printf(\"%d %d\\n\", MPI_Init(0, 0), MPI_Sendrecv(1, 2, "
                        "3, 4, 5, 6, 7, 8, 9, 10, 11, 12)); }\n");
    output_of(
        "cc -shared -fPIC -o libother.so other.c && cc -std=gnu99 -w -o app app.c ./libother.so");
    expect_one_line(run("ranklane record ./app"), "5 25\n", "is neither Open MPI");
}

Test(record_job, an_existing_folder_is_never_touched)
{
    build_scenes("mpich");
    output_of("mkdir run && touch run.2");
    expect_one_line(run_job("2 ranklane record -o run/ ./scenes reduce"), "sum 3\n",
                    "/run exists, so the recording is ");
    cr_assert_str_eq(output_of("ls -A run"), "");
    expect_json("info run.3", "[.format, .complete, .ranks]", "[\"recording\",true,2]");
    expect_has(run("ranklane export run.3/1.rank --force --format csv -o run.3/names").err,
               "being read");
}

Test(record_job, a_folder_that_cannot_be_written)
{
    build_scenes("mpich");
    expect_one_line(run_job("2 ranklane record -o /proc/run ./scenes reduce"), "sum 3\n",
                    "runs unrecorded: /proc/run: ");
    expect_one_line(run_job("2 ranklane record -o scenes/run ./scenes reduce"), "sum 3\n",
                    "Not a directory");
}

Test(record_job, a_full_disk_ends_only_the_recording)
{
    build_scenes("mpich");
    expect_one_line(
        run_job("1 strace -f -o calls -e trace=fallocate -e inject=fallocate:error=ENOSPC:when=5+ "
                "env ASAN_OPTIONS=detect_leaks=0 ranklane record ./scenes talk"),
        "sum 1\n", "the program goes on: No space left");
    expect_has(run("ranklane check run").out, "the recording of rank 0 ends early: No space left");
    expect_json("info run", "[.complete, .messages > 5000]", "[false,true]");
}

Test(record_job, so_does_the_size_limit_and_the_loss_of_its_files)
{
    build_scenes("mpich");
    expect_one_line(run_job("2 ranklane record --limit 500K ./scenes talk"), "sum 3\n",
                    "size limit");
    cr_assert_leq(strtol(output_of("cat run/0.* | wc -c"), NULL, 10), 500 << 10);
    expect_json("diagnose run", "[.health, any(.findings[]; .kind == \"stuck\")]",
                "[\"unsure\",false]");
    output_of("rm -r run");
    expect_one_line(run_job("2 ranklane record ./scenes lose-files"), "sum 3\n",
                    "its files were removed");
}

Test(record_job, a_child_of_a_rank_is_left_alone)
{
    build_scenes("mpich");
    expect_one_line(run_job("2 ranklane record ./scenes fork"), "sum 3\n", "the program forks");
    expect_json("stats run --op allreduce", "map(.calls)", "[4]");
    output_of("ranklane check run");
}

Test(record_job, a_rank_without_the_recorder_does_not_hang_the_others)
{
    build_scenes("mpich");
    output_of("echo 'sleep 0; exec \"$@\"' >wrapper");
    expect_one_line(run_job("1 ranklane record sh wrapper ./scenes reduce : -np 1 ./scenes reduce"),
                    "sum 3\n", "without the recorder");
    expect_json("info run", "[.ranks, .complete, .warnings[0].kind]", "[2,false,\"missing_file\"]");
}
