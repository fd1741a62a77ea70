/* What a recording holds besides its messages. */
#include "support/scenes.h"

SUITE(record_contents);

static double figure(const char *command, const char *question)
{
    return strtod(output_of("ranklane %s --json | jq '%s'", command, question), NULL);
}

Test(record_contents, its_lines_survive_a_rebuild_and_a_move)
{
    build_scenes("mpich");
    succeeded(run_job("2 ranklane record ./scenes reduce"));
    char *sites = format("[[\"reduce\",%d,4]]", scene_line("/* the reduction */"));
    output_of("(echo; cat $SOURCE/tests/programs/scenes.c) >other.c && mpicc.mpich -g -w -o scenes "
              "other.c && mv run moved");
    expect_json("stats moved --by site --op allreduce", "map([.function, .line, .calls])", sites);
    output_of("rm moved/names");
    expect_json("stats moved --by site --op allreduce", "map(.function) | unique",
                "[\"[scenes]\"]");
}

Test(record_contents, without_debug_information_a_call_has_its_function)
{
    build_scenes("mpich");
    output_of("mpicc.mpich -O0 -w -o scenes $SOURCE/tests/programs/scenes.c");
    succeeded(run_job("1 ranklane record ./scenes reduce"));
    expect_has(output_of("ranklane stats run --by path --csv"), "\nmain;reduce;MPI_Allreduce,");
}

Test(record_contents, c_plus_plus_is_demangled_and_inlined_functions_are_frames)
{
    write_file(
        "app.cc",
        "#include <mpi.h>\n"
        "namespace flow { template <typename T> struct grid {\n"
        "__attribute__((always_inline)) static void meet(T) { MPI_Barrier(MPI_COMM_WORLD); }\n"
        "template <int N> __attribute__((noinline)) int step(const char *) const { meet(T()); "
        "return N; } }; }\n"
        "int main() { MPI_Init(0, 0); flow::grid<double>().step<3>(\"\"); MPI_Finalize(); }\n");
    output_of("mpicxx.mpich -g -O1 -o app app.cc && run-mpi mpich 1 ranklane record ./app");
    expect_has(output_of("ranklane stats run --by path --csv"),
               "main;flow::grid<double>::step<3>;flow::grid<double>::meet;MPI_Barrier,");
    expect_json("stats run --by site --op barrier", "map(.line)", "[3]");
}

/* The program spends three times as long in one as in the other. With 100 samples, that cannot turn
 * round. */
Test(record_contents, samples_share_short_steps_among_their_functions)
{
    build_scenes("mpich");
    succeeded(run_job("1 ranklane record ./scenes compute"));
    cr_assert_gt(figure("info run", ".variables"), 0);
    if (run("(($(cat /proc/sys/kernel/perf_event_paranoid) <= 2))").status != 0)
        cr_skip_test("the kernel forbids sampling");
    double heavy = figure("stats run --op ^heavy$", ".[0].total");
    double light = figure("stats run --op ^lightweight$", ".[0].total");
    cr_assert(light > 0 && heavy > 1.3 * light && heavy + light > 0.25, "%g and %g", heavy, light);
}

Test(record_contents, without_samples_the_rest_still_works)
{
    build_scenes("mpich");
    succeeded(run_job(
        "1 strace -f -o calls -e trace=perf_event_open -e inject=perf_event_open:error=EACCES "
        "env ASAN_OPTIONS=detect_leaks=0 ranklane record ./scenes compute"));
    expect_json("stats run --op \"^heavy|barrier\"", "map([.operation, .calls])",
                "[[\"MPI_Barrier\",400]]");
    expect_json("info run", "[.warnings, .variables > 0]", "[[],true]");
}

Test(record_contents, pcontrol_pauses_it)
{
    build_scenes("mpich");
    succeeded(run_job("2 ranklane record ./scenes pause"));
    expect_json("stats run --op \"^(allreduce|comm_dup|measurement)\"",
                "map([.operation, .calls]) | sort",
                "[[\"MPI_Allreduce\",4],[\"Measurement gap\",2]]");
    expect_json("info run", "[.messages, .warnings]", "[2,[]]");
}

Test(record_contents, any_thread_may_call_mpi_and_complete_the_request_of_another)
{
    build_scenes("openmpi");
    succeeded(run_job("2 ranklane record ./scenes threads"));
    expect_json("info run", "[.messages, .unmatched, .warnings, .containers >= 7]",
                "[82,0,[],true]");
}

/* Rank 1 is late by 0.2 s three times. */
Test(record_contents, neighbours_epochs_and_locks_are_waited_for)
{
    const char *calls[] = {"neighbor_allgather", "win_wait", "win_lock"};
    build_scenes("openmpi");
    succeeded(run_job("2 ranklane record ./scenes late"));
    output_of("ranklane export run -o again.otf2 && ranklane export run -o again.lanes");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        double waited =
            figure(format("stats run --rank 0 --op %s", calls[i]), ".[0] | .waiting / .total");
        cr_assert(waited > 0.5 && waited <= 1, "%s: %g", calls[i], waited);
    }
    cr_assert_geq(figure("diagnose run", ".elapsed") -
                      figure("diagnose run --what-if \"scale:0 rank:1\"", ".elapsed"),
                  0.45);
    cr_assert_eq(figure("diagnose again.otf2", ".waits.late_sender"),
                 figure("diagnose run", ".waits.late_sender"));
    cr_assert_eq(figure("diagnose again.lanes", ".waits.late_sender"),
                 figure("diagnose run", ".waits.late_sender"));
}

/* The program prints when its ranks came, by the true clock. The difference is what rank 0 waited.
 */
static void expect_true_waits(const char *printed)
{
    lines came = split_lines(printed);
    cr_assert_eq(came.count, 2, "%s", printed);
    double truth = strtod(came.at[0], NULL) + strtod(came.at[1], NULL);
    cr_assert_float_eq(figure("stats run --rank 0 --op sendrecv", ".[0].waiting"), truth,
                       0.15 * truth);
    cr_assert_str_eq(
        output_of("ranklane export run --table links -o - | cut -d, -f9 | grep -c ^- || true"),
        "0\n");
    cr_assert_lt(figure("info run", ".end"), 100);
}

#define SKEWED(scene)                                                                              \
    "1 ranklane record ./scenes " scene                                                            \
    " : -np 1 ranklane record env LD_PRELOAD=$(dirname $(which "                                   \
    "ranklane))/libranklane-record.so:./skewed.so ./scenes " scene

Test(record_contents, a_clock_that_is_ahead_and_drifts_is_aligned_even_in_a_killed_job)
{
    build_scenes("mpich");
    output_of("cc -shared -fPIC -o skewed.so $SOURCE/tests/programs/skewed_clock.c");
    expect_true_waits(succeeded(run_job(SKEWED("straggle"))));
    output_of("rm -r run");
    kill_job(SKEWED("straggle-and-hang"), 2, 0);
    expect_true_waits(output_of("grep '^-\\?[0-9]' printed"));
}
