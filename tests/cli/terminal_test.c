/* The viewer in a real terminal. */
#include "support/tmux.h"

#include <signal.h>
#include <unistd.h>

SUITE(terminal);

#define TRACE "$SOURCE/data/pipeline.paje"

Test(terminal, keys_work_and_quitting_restores)
{
    start_shell();
    start_viewer("ranklane " TRACE);
    send_keys("Down Down");
    await_screen(">rank-2");
    send_keys("f r a n k : 4 x BSpace Enter");
    await_screen("rank:4 ·");
    send_keys("Escape");
    await_screen("Filter cleared");
    send_keys("q");
    expect_restored(0);
}

Test(terminal, signals_restore_and_show_in_the_status)
{
    start_shell();
    start_viewer("ranklane " TRACE);
    send_keys("C-c");
    expect_restored(130);
    start_viewer("ranklane " TRACE);
    output_of("kill -TERM %s", viewer_pid());
    expect_restored(143);
}

Test(terminal, any_fatal_signal_restores)
{
    const int signals[] = {SIGXCPU, SIGUSR1, SIGABRT};
    start_shell();
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        start_viewer("ulimit -c 0; ranklane " TRACE);
        output_of("kill -%d %s", signals[i], viewer_pid());
        expect_restored(128 + signals[i]);
    }
}

Test(terminal, a_lanes_file_that_is_written_over_ends_the_viewer_with_a_message)
{
    output_of("ranklane export $SOURCE/data/solver -o open.lanes && ranklane export " TRACE
              " -o other.lanes");
    start_shell();
    start_viewer("ranklane open.lanes");
    output_of("cp other.lanes open.lanes");
    send_keys("+");
    await_screen("ranklane: open.lanes");
    expect_restored(1);
}

Test(terminal, suspending_restores_and_resuming_redraws)
{
    start_shell();
    start_viewer("ranklane " TRACE);
    send_keys("C-z");
    expect_restored(148);
    start_viewer("fg");
    send_keys("j");
    await_screen(">rank-1");
}

Test(terminal, a_piped_trace_still_gets_keys)
{
    start_shell();
    start_viewer("gzip <" TRACE " | ranklane");
    await_screen("(standard input) · 6 ranks");
    send_keys("j");
    await_screen(">rank-1");
}

/* The pipe stays open, so the load can only end by being stopped. */
#define STALLED "<(cat $SOURCE/data/halo.paje; sleep 60)"

Test(terminal, escape_stops_a_load_and_shows_what_there_is)
{
    start_shell();
    send_keys("'ranklane " STALLED "' Enter");
    await_screen("Esc stops");
    send_keys("j Escape");
    await_screen(" partial");
    await_screen(">rank-1");
    send_keys("q");
    expect_restored(0);
}

Test(terminal, commands_show_progress_only_on_a_terminal)
{
    start_shell();
    send_keys("'ranklane info " STALLED "' Enter");
    await_screen("KiB/s");
    cr_assert_str_empty(run("ranklane info <(cat $SOURCE/data/halo.paje; sleep 0.3)").err);
}

Test(terminal, follows_the_window_size)
{
    start_shell();
    start_viewer("COLUMNS=80 LINES=24 ranklane " TRACE);
    output_of(TMUX "resize-window -x 30 -y 8");
    await_screen("Window too small");
    output_of(TMUX "resize-window -x 150 -y 40");
    await(TMUX "capture-pane -p | sed -n 40p", "Enter details");
}

/* SGR reports count from 1. At 80x24, rank-2 is on line 11. */
Test(terminal, the_mouse_selects_drags_and_zooms)
{
    start_shell();
    start_viewer("ranklane " TRACE);
    send_keys("-l $'\\e[<0;20;9M\\e[<32;30;9M\\e[<0;40;9m'");
    await_screen(">rank-2");
    await_screen("╎");
    send_keys("-l $'\\e[<64;40;11M'");
    await(TMUX "capture-pane -p | sed -n 2p", "run ─");
}

Test(terminal, never_wakes_while_idle)
{
    start_shell();
    start_viewer("ranklane " TRACE);
    char *status = format("/proc/%s/status", viewer_pid());
    await(format("cat %s", status), "(sleeping)");
    char *before = output_of("grep ctxt_switches %s", status);
    cr_assert_str_eq(output_of("sleep 1; grep ctxt_switches %s", status), before);
}

/* The trace is long enough to be analysed in the background, and its finding comes by itself. */
Test(terminal, keys_answer_while_the_analysis_runs)
{
    output_of(
        "awk -v bytes=16e6 -f $SOURCE/bench/repeat.awk $SOURCE/data/straggler.paje >long.paje");
    start_shell();
    start_viewer("ranklane long.paje --keys \"+ L j f rank:0-5 Enter Esc 0\"");
    send_keys("j + - S S S S");
    await_screen("% to gain");
    send_keys("r + -");
    await_screen("% to gain");
    send_keys("q");
    expect_restored(0);
}

Test(terminal, an_unusable_terminal_is_an_error)
{
    start_shell();
    send_keys("'TERM=dumb ranklane " TRACE "' Enter");
    await_screen("type 'dumb'");
    expect_restored(1);
    start_viewer("TERM=vt100 ranklane " TRACE);
    await_screen("= computing");
}

#ifndef __SANITIZE_ADDRESS__ /* which has its own way of ending */
Test(terminal, running_out_of_memory_restores)
{
    start_shell();
    start_viewer("ranklane " TRACE);
    output_of("prlimit --data=1 --pid %s && " TMUX "resize-window -x 900 -y 300", viewer_pid());
    await_screen("ranklane: out of memory");
    expect_restored(1);
}
#endif

Test(terminal, an_export_to_a_fifo_that_nobody_reads_can_be_stopped)
{
    output_of("mkfifo unread.csv");
    start_shell();
    start_viewer("ranklane " TRACE);
    send_keys("e C-u unread.csv Enter");
    await_screen("Waiting for a reader");
    output_of("kill -TERM %s", viewer_pid());
    expect_restored(143);
}

/* The pause is what is tested: it lies between the bytes of the Down key. */
Test(terminal, a_longer_escdelay_of_the_user_is_kept)
{
    start_shell();
    start_viewer("ESCDELAY=20000 ranklane " TRACE);
    send_keys("Escape");
    usleep(300000);
    send_keys("O B");
    await_screen(">rank-1");
}

Test(terminal, the_copied_command_keeps_the_version_of_simgrid)
{
    write_file("a.txt", "0 compute 1e9\n");
    start_shell();
    output_of(TMUX "resize-window -x 200");
    start_viewer("ranklane a.txt --simgrid 4");
    send_keys("y");
    await_screen("a.txt --simgrid 4");
}
