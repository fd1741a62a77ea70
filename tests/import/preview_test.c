/* Previews of a load, and following a file. The oracle is a plain load of the whole trace. */
#include "import/import.h"
#include "support/screen.h"

SUITE(preview);

static void release_trace(void *trace)
{
    trace_free(trace);
}

struct previews {
    ARRAY(const struct trace *) traces;
    size_t reports;
};

/* Ever more rarely, so that there are a few whatever the length. */
static bool wants_some(void *context, struct progress_update update)
{
    (void)update;
    size_t count = ++((struct previews *)context)->reports;
    return (count & (count - 1)) == 0;
}

static void collect(void *context, struct trace *trace, double share)
{
    (void)share;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    ARRAY_PUSH(((struct previews *)context)->traces, keep(trace, release_trace));
}

/* Only a level's last state can still have been open. */
static void expect_first_part(const struct trace *part, const struct trace *whole)
{
    cr_assert(part->partial && trace_anomaly_count(part) == 0);
    for (uint32_t id = 0; id < trace_level_count(part); id++) {
        for (uint32_t index = 0; index + 1 < level_count(trace_level(part, id)); index++) {
            struct state early = trace_state(part, (struct state_ref){id, index});
            struct state late = trace_state(whole, (struct state_ref){id, index});
            if (early.span.from != late.span.from || early.span.to != late.span.to ||
                early.value != late.value)
                cr_assert_fail("level %u, state %u", id, index);
        }
    }
    expect_has(screen_line(screen_open(part, 80, 24), 0), " partial");
}

static void expect_sound_previews(const char *path)
{
    struct previews previews = {0};
    struct error err;
    const struct trace *plain = load_file(path);
    const struct trace *watched = keep(
        import_trace((struct paths){&path, 1},
                     &(struct import_options){.previews = {wants_some, collect, &previews}}, &err),
        release_trace);
    cr_assert_geq(previews.traces.count, 3, "%s", path);
    cr_assert_gt(ARRAY_LAST(previews.traces)->state_count, plain->state_count / 4);
    ARRAY_EACH (part, previews.traces)
        expect_first_part(*part, plain);
    cr_assert_gt(trace_link_count(ARRAY_LAST(previews.traces)), 0, "%s", path);
    cr_assert_str_eq(table_of(select_from(watched, "rank:0-1"), "links"),
                     table_of(select_from(plain, "rank:0-1"), "links"));
    cr_assert_str_eq(screen_text(screen_open(watched, 80, 24)),
                     screen_text(screen_open(plain, 80, 24)));
    ARRAY_FREE(previews.traces);
}

Test(preview, of_paje_are_first_parts_and_change_nothing)
{
    output_of("awk -v bytes=4e6 -f $SOURCE/bench/repeat.awk $SOURCE/data/halo.paje >long.paje");
    expect_sound_previews("long.paje");
    setenv("RANKLANE_THREADS", "8", 1);
    expect_sound_previews("long.paje");
}

Test(preview, of_a_replay_and_of_an_archive_are_too)
{
    output_of("for i in $(seq 2000); do printf '0 send 1 0 8\\n1 recv 0 0 8\\n0 compute 1e6\\n'; "
              "done >actions.txt");
    expect_sound_previews("actions.txt");
    expect_sound_previews(SOURCE_DIR "/data/solver");
}

Test(preview, of_a_paraver_trace_are_too)
{
    output_of("awk -v ranks=4 -v bytes=12e6 -f $SOURCE/bench/paraver.awk >long.prv");
    expect_sound_previews("long.prv");
}

/* Runs the next command whenever the reader has caught up, and stops after the last. */
struct writer {
    const char *const *commands;
    struct buffer seen; /* each time: the states, and whether the run has ended */
};

static bool wants_when_idle(void *context, struct progress_update update)
{
    struct writer *writer = context;
    bool has_caught_up =
        update.is_idle && update.bytes == strtoul(output_of("stat -c %%s run.paje"), NULL, 10);
    return has_caught_up && *writer->commands;
}

static void write_more(void *context, struct trace *trace, double share)
{
    (void)share;
    struct writer *writer = context;
    cr_assert_eq(trace_anomaly_count(trace), 0);
    buffer_printf(&writer->seen, "%zu%s ", trace->state_count, trace->partial ? "" : " ended");
    trace_free(trace);
    output_of("%s", *writer->commands++);
}

/* The load must end by itself, as it does when the file is replaced. */
static char *follow(const char *const *commands)
{
    struct writer writer = {.commands = commands};
    struct error err;
    const char *path = "run.paje";
    write_file(path, format("%s%spush 1 S r0 a\n", paje_header, paje_ranks(1)));
    struct trace *last =
        import_trace((struct paths){&path, 1},
                     &(struct import_options){.follows = true,
                                              .previews = {wants_when_idle, write_more, &writer}},
                     &err);
    cr_assert(last && last->partial && !*writer.commands);
    trace_free(last);
    return keep(writer.seen.at, memory_free);
}

/* The shell's own printf writes line by line, and the reader could catch up in between. */
Test(preview, a_followed_file_grows_by_whole_lines_until_its_run_ends)
{
    const char *commands[] = {"env printf 'pop 2 S r0\\npush 3 S r0 b\\npush 4 S r' >>run.paje",
                              "printf '0 c\\n' >>run.paje",
                              "env printf 'reset 5 S r0\\ndestroy 5 P r0\\n' >>run.paje",
                              ": >run.paje", NULL};
    cr_assert_str_eq(follow(commands), "1 2 3 3 ended ");
}

Test(preview, a_file_that_is_replaced_or_written_anew_is_noticed)
{
    cr_assert_str_eq(follow((const char *[]){"cp run.paje new && mv new run.paje", NULL}), "1 ");
    cr_assert_str_eq(
        follow((const char *[]){"dd if=$SOURCE/data/halo.paje of=run.paje conv=notrunc", NULL}),
        "1 ");
}

Test(preview, archives_and_replays_cannot_be_followed)
{
    const char *paths[] = {SOURCE_DIR "/data/solver", SOURCE_DIR "/data/solver/traces.otf2",
                           SOURCE_DIR "/data/replay/replay.txt"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct error err;
        cr_assert_null(import_trace((struct paths){&paths[i], 1},
                                    &(struct import_options){.follows = true}, &err));
        expect_has(err.message, "only a recording or a Paje file can be followed");
    }
    struct result printed = run("ranklane --follow $SOURCE/data/halo.paje");
    cr_assert_eq(printed.status, 2);
    expect_has(printed.err, "--follow needs a terminal");
}
