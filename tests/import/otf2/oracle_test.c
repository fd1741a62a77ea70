/* The calls and messages of real archives, against what otf2-print shows. */
#include "base/pair_map.h"
#include "import/import.h"
#include "model/query/counts.h"
#include "support/archive.h"
#include "support/paje.h"

SUITE(otf2_oracle);

struct printed_definitions {
    uint64_t resolution, offset;
    struct pair_map group_of; /* by the halves of a location */
    struct pair_map rank_of;  /* by group */
};

static uint64_t number_after(const char *line, const char *label)
{
    const char *found = strstr(line, label);
    cr_assert(found, "no %s in %s", label, line);
    return strtoull(found + strlen(label), NULL, 10);
}

static uint32_t *group_of(struct printed_definitions *d, uint64_t location)
{
    return pair_map_at(&d->group_of, (uint32_t)(location >> 32), (uint32_t)location);
}

static int rank_of(struct printed_definitions *d, uint64_t location)
{
    return (int)pair_map_get(&d->rank_of, *group_of(d, location), 0);
}

static struct printed_definitions read_definitions(const char *folder)
{
    struct printed_definitions d = {0};
    const char *world = "";
    lines printed = split_lines(output_of("otf2-print -G %s/*.otf2", folder));
    ARRAY_EACH (line, printed) {
        if (strncmp(*line, "CLOCK_PROPERTIES", 16) == 0) {
            d.resolution = number_after(*line, "Seconds: ");
            d.offset = number_after(*line, "Offset: ");
        } else if (strncmp(*line, "LOCATION ", 9) == 0) {
            *group_of(&d, number_after(*line, "LOCATION")) =
                (uint32_t)number_after(strrchr(*line, '<'), "<");
        } else if (!*world && strstr(*line, "COMM_LOCATIONS, Paradigm: ") &&
                   (strstr(*line, "Paradigm: MPI") || strstr(*line, "Paradigm: \"MPI"))) {
            world = strstr(*line, " Member");
        }
    }
    for (uint32_t rank = 0; (world = strchr(world, '<')); rank++)
        *pair_map_at(&d.rank_of, *group_of(&d, strtoull(++world, NULL, 10)), 0) = rank;
    return d;
}

static int64_t nanoseconds(const struct printed_definitions *d, uint64_t tick)
{
    __extension__ typedef __int128 wide;
    wide ticks = (wide)tick - d->offset;
    return (
        int64_t)((ticks * 2000000000 + (ticks < 0 ? -(wide)d->resolution : (wide)d->resolution)) /
                 (2 * (wide)d->resolution));
}

static void add_printed_event(struct buffer *out, struct printed_definitions *d, char *line,
                              bool with_peers)
{
    const char *kind = strtok_r(line, " ", &line);
    int rank = rank_of(d, strtoull(line, &line, 10));
    int64_t at = nanoseconds(d, strtoull(line, &line, 10));
    bool enters = strstr(kind, "ENTER") != NULL;
    if (enters || strstr(kind, "LEAVE")) {
        const char *name = strchr(line, '"') + 1;
        if (enters || strncmp(name, "MPI_", 4) == 0)
            buffer_printf(out, "%d %s %.*s %ld\n", rank, enters ? "enters" : "leaves",
                          (int)(strstr(name, "\" <") - name), name, at);
    } else if (!strstr(line, "er: UNDEFINED") &&
               number_after(line, ": ") < INT32_MAX) { /* else its peer is MPI_PROC_NULL */
        bool sends = strstr(kind, "SEND") != NULL;
        buffer_printf(out, "%d %s tag %d at %ld peer %d bytes %lu\n", rank,
                      sends ? "sends" : "receives", (int)number_after(line, "Tag: "), at,
                      with_peers ? rank_of(d, number_after(line, "\" <")) : 0,
                      number_after(line, "Length: "));
    }
}

static char *printed_events(const char *folder, bool with_peers)
{
    struct printed_definitions d = read_definitions(folder);
    struct buffer out = {0};
    lines printed = split_lines(output_of(
        "otf2-print %s/*.otf2 | grep -E '^((CALLING_CONTEXT_)?(ENTER|LEAVE)|MPI_I?(SEND|RECV)) '",
        folder));
    ARRAY_EACH (line, printed)
        add_printed_event(&out, &d, *line, with_peers);
    pair_map_free(&d.group_of);
    pair_map_free(&d.rank_of);
    return keep(out.at, memory_free);
}

static void add_states(struct buffer *out, const struct trace *trace)
{
    for (uint32_t level = 0; level < trace_level_count(trace); level++) {
        for (uint32_t i = 0; i < level_count(trace_level(trace, level)); i++) {
            struct state state = trace_state(trace, (struct state_ref){level, i});
            const char *name = trace_value(trace, state.value)->name;
            int rank = trace_container(trace, state.container)->rank;
            if (!value_is_tracer(trace_value(trace, state.value)))
                buffer_printf(out, "%d enters %s %ld\n", rank, name, state.span.from);
            if (strncmp(name, "MPI_", 4) == 0)
                buffer_printf(out, "%d leaves %s %ld\n", rank, name, state.span.to);
        }
    }
}

static char *loaded_events(const struct trace *trace, bool with_peers)
{
    struct buffer out = {0};
    add_states(&out, trace);
    for (uint32_t id = 0; id < trace_link_count(trace); id++) {
        struct link link = trace_link(trace, id);
        for (enum side side = SEND; side <= RECEIVE; side++) {
            const struct link_label *label = trace_label(trace, link.half[side].label);
            if (link_has(&link, side))
                buffer_printf(
                    &out, "%d %s tag %ld at %ld peer %d bytes %ld\n",
                    trace_container(trace, link.half[side].container)->rank,
                    side == SEND ? "sends" : "receives", label->tag, link.half[side].at,
                    with_peers
                        ? trace_container(trace, link.half[side_opposite(side)].container)->rank
                        : 0,
                    label->bytes);
        }
    }
    return keep(out.at, memory_free);
}

static void release_trace(void *trace)
{
    trace_free(trace);
}

static void expect_as_printed(const char *folder)
{
    struct error err;
    struct trace *trace =
        import_trace((struct paths){&folder, 1}, &(struct import_options){.no_repair = true}, &err);
    cr_assert(trace, "%s", err.message);
    keep(trace, release_trace);
    bool all_paired = counts_of(select_from(trace, "")).unmatched == 0;
    cr_assert(all_paired || strstr(folder, "/recorded/"), "%s has unpaired messages", folder);
    /* EZTrace's I/O module defines the world again, and otf2-print then finds no peers. */
    bool with_peers = all_paired && !strstr(folder, "posixio");
    char *loaded = loaded_events(trace, with_peers);
    /* otf2-print shows the innermost frame of an unwound stack, and not its callers. */
    if (strstr(folder, "made-up-rare")) {
        write_file("loaded", loaded);
        loaded = output_of("grep -v ' enters main ' loaded");
    }
    expect_same_lines(loaded, printed_events(folder, with_peers), folder);
}

Test(otf2_oracle, every_public_archive_has_the_printed_calls_and_messages)
{
    lines folders = corpus_archives();
    ARRAY_EACH (folder, folders)
        expect_as_printed(*folder);
}

Test(otf2_oracle, so_has_the_sample)
{
    expect_as_printed(SOURCE_DIR "/data/solver");
}

/* In these recordings, the length of a message gives away its sender. TAU's receives have none. */
Test(otf2_oracle, eztrace_is_never_paired_wrongly_and_its_clocks_are_aligned)
{
    const char *runs[] = {"features-mpich", "features-openmpi", "posixio", "threads"};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const struct trace *trace =
            load_file(format("%s/recorded/eztrace-%s", corpus("otf2"), runs[i]));
        cr_assert_gt(counts_of(select_from(trace, "")).links, 0);
        cr_assert_gt(trace->anomalies[ANOMALY_SHIFTED_CLOCK].count, 0);
        for (uint32_t id = 0; id < trace_link_count(trace); id++) {
            struct link link = trace_link(trace, id);
            cr_assert_leq(link.half[SEND].at, link.half[RECEIVE].at);
            cr_assert_eq(trace_label(trace, link.half[SEND].label)->bytes,
                         trace_label(trace, link.half[RECEIVE].label)->bytes);
        }
    }
    expect_has(output_of("ranklane diagnose %s/recorded/eztrace-lammps", corpus("otf2")),
               "EZTrace does not record");
}
