/* Files that are long enough for a second thread, and for being stopped. */
#include "base/progress_meter.h"
#include "import/import.h"
#include "support/paje.h"
#include "support/screen.h"
#include "support/support.h"

SUITE(long_input);

static void make_long_trace(void)
{
    output_of("awk -v bytes=16e6 -f $SOURCE/bench/repeat.awk $SOURCE/data/halo.paje >long.paje");
}

Test(long_input, threads_give_what_pj_dump_does)
{
    make_long_trace();
    char *expected = output_of("pj_dump -l 9 long.paje | grep -v ^Container | sort | cksum");
    output_of("gzip -1k long.paje && sed 's/$/\\r/' long.paje >crlf.paje");
    const char *ways[] = {"ranklane dump -l 9 long.paje", "ranklane dump -l 9 crlf.paje",
                          "cat long.paje.gz | ranklane dump -l 9"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        cr_assert_str_eq(output_of("%s | grep -v ^Container | sort | cksum", ways[i]), expected,
                         "%s", ways[i]);
}

Test(long_input, a_frame_is_the_same_on_one_core)
{
    make_long_trace();
    const char *command = "ranklane render long.paje --color always --filter 'wait|comp dur>20us "
                          "tag:1' --keys '+ + L'";
    cr_assert_str_eq(output_of("%s", command),
                     output_of("taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') %s", command));
}

Test(long_input, lanes_are_the_same_at_any_number_of_threads)
{
    make_long_trace();
    const char *command = "for keys in X F; do for show in states mpi blame; do "
                          "ranklane render long.paje --color always --size 400x70 --show $show "
                          "--keys \"$keys + L\"; done; done";
    cr_assert_str_eq(output_of("export RANKLANE_THREADS=1; %s", command),
                     output_of("export RANKLANE_THREADS=8; %s", command));
}

/* Some keys come twice, and some ends before their starts. */
Test(long_input, the_trace_is_the_same_at_any_number_of_threads)
{
    make_long_trace();
    output_of("awk '$1 == 15 && NR %% 97 == 0 {held = held $0 \"\\n\"; next} NR %% 500 == 0 "
              "{printf \"%%s\", held; held = \"\"} "
              "$1 == 16 && NR %% 1009 == 0 {print} {print}' long.paje >odd.paje");
    expect_has(run("ranklane check odd.paje").out, "never starts");
    const char *command = "ranklane export odd.paje --format lanes -o - | cksum";
    char *expected = output_of("RANKLANE_THREADS=1 %s", command);
    for (int threads = 2; threads <= 8; threads *= 2)
        cr_assert_str_eq(output_of("RANKLANE_THREADS=%d %s", threads, command), expected);
}

Test(long_input, an_error_far_into_the_file_has_its_line)
{
    make_long_trace();
    output_of("sed -i '100000s/.*/13 1e30 2 1/' long.paje");
    expect_has(run("ranklane info long.paje").err, "long.paje:100000: the time 1e30");
}

static bool stop_halfway(void *work, struct progress_update update)
{
    return strcmp(update.work, work) != 0 || update.fraction < 0.5;
}

static struct trace *load_half(const char *path, char *work, struct error *err)
{
    return import_trace((struct paths){&path, 1},
                        &(struct import_options){.progress = {stop_halfway, work}}, err);
}

static void release_trace(void *trace)
{
    trace_free(trace);
}

static void expect_about_half(const char *path, char *work)
{
    struct error err;
    const struct trace *half = keep(load_half(path, work, &err), release_trace);
    cr_assert(half && half->partial);
    cr_assert_float_eq((double)half->state_count / (double)load_file(path)->state_count, 0.5, 0.1);
    cr_assert_eq(trace_anomaly_count(half), 0, "loose ends are no fault of the file");
    expect_has(screen_line(screen_open(half, 80, 24), 0), " partial");
}

Test(long_input, a_stopped_load_keeps_what_was_read)
{
    make_long_trace();
    expect_about_half("long.paje", "Reading");
}

Test(long_input, a_stopped_replay_keeps_what_was_run)
{
    struct error err;
    output_of("for i in $(seq 20000); do echo '0 send 1 0 8'; echo '1 recv 0 0 8'; echo '0 compute "
              "1e6'; done >actions.txt");
    expect_about_half("actions.txt", "Replaying");
    cr_assert_null(load_half("actions.txt", "Reading", &err));
    expect_has(err.message, "actions.txt: stopped");
}

Test(long_input, the_meter_waits_and_then_extrapolates)
{
    struct buffer text = {0};
    struct progress_meter meter = progress_meter_start(0);
    cr_assert_not(progress_meter_update(
        &meter, (struct progress_update){"Reading", 0.01, 100, false}, 10000000));
    cr_assert(progress_meter_update(&meter, (struct progress_update){"Reading", 0.02, 200, false},
                                    99000000));
    cr_assert(progress_meter_update(
        &meter, (struct progress_update){"Reading", 0.25, 6 << 20, false}, 1999999999));
    progress_meter_describe(&meter, &text);
    cr_assert_str_eq(buffer_text(&text), "25%, 6 MiB, 3 MiB/s, 6 s left");
    buffer_free(&text);
}

/* Lines are remembered by their text, among a few thousand places that they take from each other.
 */
Test(long_input, a_line_means_what_it_says_however_many_others_there_are)
{
    struct buffer text = {0};
    struct buffer expected = {0};
    for (int i = 0; i < 60000; i++) {
        int value = i * 7 % 20011;
        buffer_printf(&text, "event %d E r0 v%d\nsend %d L 0 m r0 k%d %d\nrecv %d L 0 m r1 k%d\n",
                      i, value, i, i, value, i, i);
        buffer_printf(&expected, "v%d\nk%d,%d\n", value, i, value);
    }
    keep(expected.at, memory_free);
    load_records(2, keep(text.at, memory_free));
    expect_same_lines(
        output_of("ranklane export trace.paje --table events -o - | tail -n +2 | cut -d, -f5; "
                  "ranklane export trace.paje --table links -o - | awk -F, 'NR > 1 {print $12 "
                  "\",\" $11}'"),
        expected.at, "many lines");
}

Test(long_input, a_record_that_is_defined_anew_is_read_anew)
{
    load_records(1, "set 0 S r0 a\nset 1 S r0 a\nset 2 S r0 a\n"
                    "%EventDef PajeNewEvent set\n% Time date\n% Type string\n% Container string\n% "
                    "Value string\n%EndEventDef\n"
                    "set 3 S r0 a\n");
    cr_assert_str_eq(output_of("ranklane info --json trace.paje | jq -cj '[.states, .events]'"),
                     "[3,1]");
}
