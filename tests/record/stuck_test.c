/* Jobs that never end, and what is left of them. */
#include "import/import.h"
#include "support/archive.h"
#include "support/scenes.h"

#include <unistd.h>

SUITE(stuck);

#define FINDING "[.health, (.findings[] | .kind, .ranks)]"

static char *story_of(const char *trace)
{
    return output_of("ranklane diagnose %s | head -n 1", trace);
}

Test(stuck, a_cycle_is_told_with_its_lines_and_every_export_keeps_it)
{
    build_scenes("openmpi");
    kill_job("4 ranklane record ./scenes cycle", 4, 0.3);
    char *story = format(
        "Ranks 0-1,3 wait in Allreduce at scenes.c:%d for rank 2, which is in Recv at scenes.c:%d, "
        "for a message from rank 0 with tag 99 that was never sent.",
        scene_line("/* the reduction */"), scene_line("/* the receive */"));
    const char *traces[] = {"run", "again.paje", "again.otf2", "again.lanes"};
    for (size_t i = 0; i < COUNT_OF(traces); i++) {
        if (i > 0)
            output_of("ranklane export run -o %s", traces[i]);
        expect_has(story_of(traces[i]), story);
        expect_json(format("diagnose %s", traces[i]), FINDING, "[\"faults\",\"stuck\",[0,2]]");
    }
    expect_has(output_of("ranklane render run"), "Where the ranks stand");
    expect_has(output_of("ranklane render run --keys Esc"),
               "! stuck  Ranks 0-1,3 wait in Allreduce");
    cr_assert_eq(run("ranklane check run").status, 1);
}

Test(stuck, a_rank_that_never_comes_is_not_the_same_as_a_file_that_is_cut)
{
    build_scenes("openmpi");
    kill_job("3 ranklane record ./scenes absent", 3, 2);
    expect_json("diagnose run", FINDING, "[\"faults\",\"stuck\",[1]]");
    expect_has(story_of("run"), "for rank 1, which has made no MPI call for ");
    output_of("truncate -s 60 run/1.0.calls");
    expect_json("diagnose run",
                "[.health, (.verdict | test(\"cut off\")), any(.findings[]; .kind == \"stuck\")]",
                "[\"unsure\",true,false]");
}

Test(stuck, collectives_that_disagree)
{
    build_scenes("openmpi");
    kill_job("3 ranklane record ./scenes disagree", 3, 0.3);
    expect_json("diagnose run", FINDING, "[\"faults\",\"stuck\",[1]]");
    expect_has(story_of("run"),
               "disagree on collective number 2 of MPI_COMM_WORLD: ranks 0,2 call Allreduce");
}

Test(stuck, a_loop_of_polls_is_one_call_that_waits)
{
    build_scenes("mpich");
    kill_job("2 ranklane record ./scenes poll", 2, 2);
    expect_json("diagnose run", FINDING, "[\"faults\",\"stuck\",[0,1]]");
    expect_json("stats run --op ^test$", ".[0].calls < 100", "true");
}

Test(stuck, a_busy_job_is_not)
{
    build_scenes("mpich");
    kill_job("2 ranklane record ./scenes busy", 2, 0.3);
    expect_json(
        "diagnose run",
        "[.health, (.verdict | test(\"was not stuck\")), any(.findings[]; .kind == \"stuck\")]",
        "[\"unsure\",true,false]");
    expect_json("info run", "[.complete, .unmatched]", "[false,0]");
}

Test(stuck, a_comparison_with_a_run_that_ends_says_that_the_standstill_is_gone)
{
    build_scenes("mpich");
    kill_job("2 ranklane record ./scenes poll", 2, 2);
    succeeded(run_job("2 ranklane record -o mended ./scenes reduce"));
    expect_has(run("ranklane compare run mended").out, "The standstill of ranks 0-1 is gone.");
    expect_has(run("ranklane compare mended run").out, "The standstill of ranks 0-1 is new.");
}

Test(stuck, an_abort_is_named)
{
    build_scenes("mpich");
    cr_assert_eq(run_job("2 ranklane record ./scenes abort").status, 3);
    expect_json("diagnose run", FINDING, "[\"faults\",\"stuck\",[1]]");
    expect_has(story_of("run"), "Rank 1 has called Abort at scenes.c:");
}

Test(stuck, the_same_analysis_serves_paje_otf2_and_replays)
{
    expect_has(
        story_of(MISREAD "deadlock.paje"),
        "Ranks 0-1,3 wait in Allreduce at hang.c:9 for rank 2, which is in Recv at hang.c:8");
    write_file("actions", "0 recv 1 5 8\n1 recv 2 6 8\n2 recv 0 7 8\n3 recv 0 1 8\n");
    expect_json("diagnose actions", FINDING, "[\"faults\",\"stuck\",[0,1,2]]");
    write_archive(2, "0 1 enter MPI_Ssend; 0 1 send 1 4 8; 0 9 count 1; 1 1 enter MPI_Ssend; 1 1 "
                     "send 0 4 8; 1 9 count 1");
    expect_has(story_of("archive"), "Ranks 0-1 wait in Ssend, rank 0 for rank 1 to receive a "
                                    "message with tag 4. So they wait in a cycle");
}

static size_t states_if_cut(const char *file, off_t length, bool *is_cut)
{
    struct error err;
    const char *path = "run";
    cr_assert_eq(truncate(file, length), 0);
    struct trace *trace = import_trace((struct paths){&path, 1}, &(struct import_options){0}, &err);
    cr_assert(trace, "%s at %ld: %s", file, length, err.message);
    size_t states = trace->state_count;
    *is_cut = trace->anomalies[ANOMALY_TRUNCATED].count > 0;
    trace_free(trace);
    return states;
}

Test(stuck, a_file_that_is_cut_at_any_byte_says_so_and_keeps_what_came_before)
{
    build_scenes("mpich");
    succeeded(run_job("2 ranklane record ./scenes late"));
    output_of("cp -r run whole");
    const char *files[] = {"run/1.0.calls", "run/1.rank", "run/0.samples"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        off_t length = strtol(output_of("cp whole/* run; stat -c %%s %s", files[i]), NULL, 10);
        bool is_cut;
        size_t whole = states_if_cut(files[i], length, &is_cut);
        cr_assert(!is_cut);
        for (off_t left = length - 1; left >= 0; left--) {
            size_t states = states_if_cut(files[i], left, &is_cut);
            cr_assert(is_cut && states > (left == length - 1 ? whole - 1 : whole / 5), "%s at %ld",
                      files[i], left);
        }
    }
}

Test(stuck, a_flipped_bit_a_newer_version_and_a_file_of_another_job_are_named)
{
    build_scenes("mpich");
    succeeded(run_job("1 ranklane record ./scenes talk"));
    succeeded(run_job("2 ranklane record -o other ./scenes reduce"));
    output_of("printf x | dd of=run/0.0.calls bs=1 seek=9000 conv=notrunc");
    expect_has(run("ranklane check run").out, "run/0.0.calls: the file is damaged after ");
    output_of("cp other/1.rank run");
    expect_has(run("ranklane info run").err, "run/1.rank: this file is of another job");
    output_of("printf '\\4' | dd of=other/0.rank bs=1 seek=1 conv=notrunc");
    expect_has(run("ranklane info other").err, "needs a newer ranklane");
}
