/* The viewer on a trace that is still loading or growing. The oracle is `render` of the whole. */
#include "support/paje.h"
#include "support/scenes.h"
#include "support/tmux.h"

SUITE(live);

static void make_long_trace(void)
{
    output_of(
        "awk -v bytes=16e6 -f $SOURCE/bench/repeat.awk $SOURCE/data/straggler.paje >long.paje");
}

static void await_header_of(const char *path)
{
    await_screen(output_of(
        "ranklane render %s --size 80x24 | head -n 1 | grep -o '[0-9,]* states' | tr -d '\\n'",
        path));
}

/* The pipe's writer waits for a file before each part. */
Test(live, keys_work_during_a_load_and_their_place_is_kept)
{
    make_long_trace();
    write_file("feed", "head -c 5000000 long.paje; until [ -e more ]; do sleep 0.05; done\n"
                       "for part in $(seq 5 12); do dd if=long.paje bs=1000000 skip=$part count=1 "
                       "status=none; sleep 0.1; done\n"
                       "until [ -e rest ]; do sleep 0.05; done; tail -c +13000001 long.paje\n");
    start_shell();
    send_keys("'bash feed | RANKLANE_THREADS=4 ranklane' Enter");
    await_screen("rank-0");
    await_screen("Loading: ");
    write_file("more", "");
    for (int round = 0; round < 5; round++)
        send_keys("+ + + + + + + + + + . m M Enter Enter L w 0 s s s s s f w a i t Enter Escape");
    send_keys("g 3 Enter");
    await_screen("rank-3  ");
    await_screen(" loading");
    write_file("rest", "");
    await_header_of("long.paje");
    await_screen("% to gain");
    await_screen("rank-3  ");
    send_keys("q");
    expect_restored(0);
}

Test(live, an_untouched_load_ends_on_the_frame_that_render_prints)
{
    make_long_trace();
    start_shell();
    start_viewer("LC_ALL=C NO_COLOR=1 ranklane <(head -c 3000000 long.paje; sleep 0.3; tail -c "
                 "+3000001 long.paje)");
    await_screen("% to gain");
    cr_assert_str_eq(
        output_of(TMUX "capture-pane -p | sed -n '2,23s/ *$//p'"),
        output_of("LC_ALL=C ranklane render long.paje --size 80x24 | sed -n '2,23s/ *$//p'"));
}

Test(live, an_error_late_in_a_load_restores_the_terminal)
{
    start_shell();
    send_keys("'ranklane <(cat $SOURCE/data/halo.paje; until [ -e go ]; do sleep 0.05; done; echo "
              "13 1e30 2 1)' Enter");
    await_screen("rank-0");
    write_file("go", "");
    await_screen("the time 1e30");
    expect_restored(1);
}

static void append_call(int second, const char *name)
{
    output_of("printf 'push %d S r0 %s\\npop %d S r0\\n' >>run.paje", second, name, second + 1);
}

Test(live, following_stays_at_the_end_until_the_user_moves)
{
    write_file("run.paje", "");
    start_shell();
    start_viewer("TERM=tmux-256color ranklane --follow run.paje");
    await_screen("Waiting for the trace");
    write_file("run.paje", format("%s%s", paje_header, paje_ranks(1)));
    append_call(0, "first");
    await_screen("rank-0  first");
    append_call(1, "second");
    await_screen("rank-0  second");
    send_keys("Home");
    await_screen("rank-0  first");
    append_call(2, "third");
    await_screen("3 states");
    await_screen("rank-0  first");
    send_keys("End + +");
    await_screen("rank-0  third");
    append_call(3, "fourth");
    await_screen("rank-0  fourth");

    output_of("cp $SOURCE/data/pipeline.paje run.paje");
    await_screen("The file was replaced");
    await_header_of("run.paje");
    output_of(": >run.paje; rm run.paje; sleep 0.3; cp $SOURCE/data/halo.paje run.paje");
    await_header_of("run.paje");
    send_keys("q");
    expect_restored(0);
}

/* It looks at the file every two seconds, for the sake of shared file systems. */
Test(live, following_sleeps_while_nothing_arrives)
{
    start_shell();
    start_viewer("ranklane --follow $SOURCE/data/pipeline.paje");
    await_screen(" following");
    await_screen("to gain");
    char *switches = format("awk '/^voluntary/ {sum += $2} END {print sum}' /proc/%s/task/*/status",
                            viewer_pid());
    long before = strtol(output_of("sleep 0.5; %s", switches), NULL, 10);
    cr_assert_leq(strtol(output_of("sleep 1; %s", switches), NULL, 10) - before, 4);
}

/* This simulation would take hours. */
Test(live, a_real_smpirun_is_watched_while_it_runs)
{
    output_of("mkdir out && : >out/run.paje");
    start_shell();
    start_viewer("ranklane --follow out/run.paje");
    output_of(
        "LIVE=1 STEPS=run timeout -s KILL 60 $SOURCE/scripts/make-trace straggler 8 100000000 out "
        ">/dev/null 2>&1 & until test -s out/run.paje || ! kill -0 $!; do sleep 0.1; done; "
        "sleep 0.2; kill -KILL -$!");
    await_screen("8 ranks");
    await_screen("following");
}

Test(live, a_real_smpirun_is_watched_to_its_end)
{
    output_of("mkdir out && : >out/run.paje");
    start_shell();
    start_viewer("ranklane --follow out/run.paje");
    output_of("STEPS=run $SOURCE/scripts/make-trace straggler 8 300 out");
    await_header_of("out/run.paje");
    await_screen("% to gain");
}

Test(live, a_recording_is_watched_until_its_job_hangs)
{
    build_scenes("openmpi");
    output_of("timeout 60 run-mpi openmpi 3 ranklane record ./scenes cycle >/dev/null 2>&1 & echo "
              "$! >job; "
              "until test -s run/0.0.calls || ! kill -0 $!; do sleep 0.05; done");
    start_shell();
    start_viewer("ranklane --follow run");
    await_screen(" following");
    await_screen("3 ranks");
    output_of("until (($(ls standing.* | wc -l) == 3)); do sleep 0.05; done; sleep 2");
    send_keys("d");
    await_screen("Ranks 0-1 wait in Allreduce");
    output_of("kill $(cat job)");
}
