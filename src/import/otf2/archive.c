/* The steps of a load, and what is said about files that are cut or missing. */
#include "import/otf2/archive.h"

#include "import/finish.h"
#include "import/format.h"
#include "import/otf2/anchor.h"
#include "import/otf2/callbacks.h"
#include "import/otf2/streams.h"
#include "import/preview.h"
#include "model/subset.h"
#include "otf2/own_archive.h"

#include <sys/stat.h>

#define NO_LANE ((struct archive_lane){.container = NO_ID, .life = {TIME_MAX, TIME_MIN}})

/* Clocks are aligned by all ranks together, so their repair needs all. */
static bool is_wanted(const struct loader *l, uint32_t process)
{
    const struct filter *needed = l->options->needed;
    uint32_t creator = definitions_creator(&l->definitions, process);
    int32_t rank = l->definitions.processes.at[creator != NO_ID ? creator : process].rank;
    return !needed || rank == NO_RANK || l->producer->has_local_clocks ||
           filter_accepts(needed, TERM_RANK, rank);
}

/* Even files that are not read are the trace's, so that no export replaces them. Returns the
 * number of the file of events, which that of definitions follows. */
static uint32_t add_files(struct loader *l, uint32_t location)
{
    char *events = location_path(&l->setup, location, ".evt");
    char *definitions = location_path(&l->setup, location, ".def");
    uint32_t file = builder_add_file(l->builder, events);
    builder_add_file(l->builder, definitions);
    memory_free(events);
    memory_free(definitions);
    return file;
}

static void make_states(struct loader *l)
{
    const struct definitions *d = &l->definitions;
    l->nodes = NEW(struct archive_lane, d->nodes.count);
    l->processes = NEW(struct process_state, d->processes.count);
    l->locations = NEW(struct location_state, d->locations.count);
    l->region_values = memory_no_ids(d->regions.count);
    l->site_details = memory_no_ids(d->sites.count);
    for (size_t id = 0; id < d->nodes.count; id++)
        l->nodes[id] = NO_LANE;
    for (uint32_t id = 0; id < d->processes.count; id++)
        l->processes[id] = (struct process_state){.lane = NO_LANE, .is_wanted = is_wanted(l, id)};
    for (uint32_t id = 0; id < d->locations.count; id++) {
        struct process_state *process = process_of_location(l, id);
        l->locations[id] = (struct location_state){.own_lane = NO_LANE,
                                                   .container = NO_ID,
                                                   .track = NO_ID,
                                                   .file = add_files(l, id),
                                                   .is_wanted = process->is_wanted};
        process->unread_locations++;
    }
}

static void make_types(struct loader *l)
{
    l->state_type = type_named(l, TYPE_STATE, slice_of("region"));
    l->tracker = tracker_new(
        (struct tracker_setup){l->builder, l->producer, ORIGIN_EVENT, l->options->needs_end_keys});
    for (uint32_t id = 0; id < l->definitions.processes.count; id++) {
        const struct process_definition *defined = &l->definitions.processes.at[id];
        tracker_add_process(
            l->tracker, (struct tracked_process){
                            defined->rank, definitions_text(&l->definitions, defined->name_id).at,
                            l->processes[id].is_wanted, l->processes[id].unread_locations > 1});
    }
    builder_describe_anomaly(l->builder, ANOMALY_DAMAGED, "a file of the archive is damaged");
    builder_describe_anomaly(l->builder, ANOMALY_UNKNOWN_RECORD,
                             "record of an unknown kind, from a newer OTF2 or damaged; skipped");
    builder_describe_anomaly(l->builder, ANOMALY_TIME_GOES_BACK,
                             "event earlier than the one before, moved up to it");
}

static int compare_locations(const void *left, const void *right, void *definitions)
{
    const struct location_definition *all = ((const struct definitions *)definitions)->locations.at;
    const struct location_definition *a = &all[*(const uint32_t *)left];
    const struct location_definition *b = &all[*(const uint32_t *)right];
    return a->process != b->process ? COMPARE(a->process, b->process) : COMPARE(a->id, b->id);
}

struct reading_plan {
    ARRAY(uint32_t) locations; /* a process's together, so that its MPI events are not kept long */
    uint64_t *sizes;           /* by location */
    uint64_t total_size;
};

static struct reading_plan plan_reading(struct loader *l)
{
    struct reading_plan plan = {.sizes = NEW(uint64_t, l->definitions.locations.count)};
    for (uint32_t id = 0; id < l->definitions.locations.count; id++)
        if (l->locations[id].is_wanted)
            ARRAY_PUSH(plan.locations, id);
    if (plan.locations.count > 1)
        qsort_r(plan.locations.at, plan.locations.count, sizeof *plan.locations.at,
                compare_locations, &l->definitions);
    ARRAY_EACH (id, plan.locations) {
        struct stat status;
        bool exists = stat(builder_file(l->builder, l->locations[*id].file), &status) == 0;
        plan.total_size += plan.sizes[*id] = exists ? (uint64_t)status.st_size : 0;
    }
    return plan;
}

static void report(struct loader *l, uint32_t location, enum anomaly_kind kind,
                   struct origin origin)
{
    builder_add_problem(l->builder, (struct problem){.kind = kind,
                                                     .origin = origin,
                                                     .text = buffer_text(&l->text),
                                                     .container = l->locations[location].container,
                                                     .at = l->locations[location].seen.to});
    buffer_clear(&l->text);
}

static void report_event_file(struct loader *l, const struct event_batch *batch)
{
    struct origin origin = {.file = l->locations[batch->location].file, .kind = ORIGIN_FILE};
    struct number_text read = decimal_format_amount(batch->event_file.records, "event");
    buffer_clear(&l->text);
    uint64_t stated = l->definitions.locations.at[batch->location].events;
    if (batch->is_system_failure) {
        error_set(l->failure, "%s", batch->failure);
        l->has_failed = !builder_blame(l->builder, origin, l->failure);
    } else if (batch->event_file.failure != 0) {
        buffer_printf(&l->text, "%s; the events of this location are missing",
                      strerror(batch->event_file.failure));
        report(l, batch->location, ANOMALY_MISSING_FILE, origin);
    } else if (batch->failure) {
        buffer_printf(&l->text, "the file is damaged after %s: %s", read.text, batch->failure);
        report(l, batch->location, ANOMALY_DAMAGED, origin);
    } else if (!batch->event_file.is_whole) {
        buffer_printf(&l->text, "the file is cut off after %s", read.text);
        report(l, batch->location, ANOMALY_TRUNCATED, origin);
    } else if (batch->event_file.records < stated && stated != OTF2_UNDEFINED_UINT64 &&
               !l->producer->has_false_counts) {
        buffer_printf(&l->text, "the file holds %s, but the definitions state %s", read.text,
                      decimal_format_count(stated).text);
        report(l, batch->location, ANOMALY_TRUNCATED, origin);
    }
}

static void report_definition_file(struct loader *l, uint32_t location, bool is_missing)
{
    buffer_clear(&l->text);
    buffer_printf(&l->text,
                  "the file is %s, so the names, peers and times of this location may be wrong",
                  is_missing ? "missing" : "cut off");
    report(l, location, is_missing ? ANOMALY_MISSING_FILE : ANOMALY_TRUNCATED,
           (struct origin){.file = l->locations[location].file + 1, .kind = ORIGIN_FILE});
}

/* An archive need not have such files, but then it has none. */
static void report_missing_definition_files(struct loader *l, const struct reading_plan *plan)
{
    bool are_expected = l->producer->maps_ids;
    ARRAY_EACH (id, plan->locations)
        are_expected |=
            l->locations[*id].container != NO_ID && !l->locations[*id].lacks_definitions;
    ARRAY_EACH (id, plan->locations)
        if (are_expected && l->locations[*id].lacks_definitions &&
            l->locations[*id].container != NO_ID)
            report_definition_file(l, *id, true);
}

static void end_location(struct loader *l, uint32_t location)
{
    struct process_state *process = process_of_location(l, location);
    l->locations[location].has_ended = true;
    stack_end_location(l, location);
    metrics_end_location(l, location);
    if (--process->unread_locations == 0)
        tracker_end_process(l->tracker, l->definitions.locations.at[location].process);
}

static void apply_batch(struct loader *l, const struct event_batch *batch)
{
    stack_apply_batch(l, batch);
    if (!batch->is_last)
        return;
    report_event_file(l, batch);
    l->locations[batch->location].is_whole = batch->event_file.is_whole && !batch->failure;
    l->locations[batch->location].lacks_definitions = batch->definition_file.failure != 0;
    if (batch->definition_file.failure == 0 && !batch->definition_file.is_whole)
        report_definition_file(l, batch->location, false);
    end_location(l, batch->location);
}

static void free_lanes(struct loader *l)
{
    memory_free(l->nodes);
    memory_free(l->processes);
    memory_free(l->locations);
    intern_free(&l->names);
    pair_map_free(&l->types);
    buffer_free(&l->text);
}

/* The lanes are finished on a copy of all that this changes. */
static struct trace *preview(void *context)
{
    const struct loader *l = context;
    const struct definitions *d = &l->definitions;
    struct loader copy = *l;
    copy.builder = builder_copy(l->builder);
    copy.nodes = memory_copy(l->nodes, d->nodes.count, sizeof *l->nodes);
    copy.processes = memory_copy(l->processes, d->processes.count, sizeof *l->processes);
    copy.locations = memory_copy(l->locations, d->locations.count, sizeof *l->locations);
    copy.names = (struct intern){0};
    copy.types = (struct pair_map){0};
    copy.text = (struct buffer){0};
    copy.tracker = NULL;
    tracker_pair_in_copy(l->tracker, copy.builder);
    lanes_finish(&copy);
    free_lanes(&copy);
    builder_set_partial(copy.builder);
    return import_finish(copy.builder,
                         (struct finish_hints){.producer = l->producer, .states_ranks = true});
}

static void read_events(struct loader *l)
{
    struct previewer previewer = {l->options, false, preview, l};
    struct reading_plan plan = plan_reading(l);
    struct streams *streams = streams_new(&l->setup, plan.locations.at, plan.locations.count);
    double bytes = 0;
    for (const struct event_batch *batch;
         !builder_passed_limit(l->builder) && !l->has_failed && (batch = streams_next(streams));) {
        l->stopped = !progress_report(
            previewer_progress(&previewer),
            (struct progress_update){.work = "Reading",
                                     .fraction = bytes / (double)MAX(plan.total_size, 1),
                                     .bytes = (uint64_t)bytes});
        if (l->stopped)
            break;
        apply_batch(l, batch);
        bytes += batch->share * (double)plan.sizes[batch->location];
    }
    streams_free(streams);
    ARRAY_EACH (id, plan.locations)
        if (!l->locations[*id].has_ended)
            end_location(l, *id);
    report_missing_definition_files(l, &plan);
    ARRAY_FREE(plan.locations);
    memory_free(plan.sizes);
}

/* A thread of our own archives has no events for its beginning and end. */
static void apply_stated_lives(struct loader *l)
{
    struct decoder decoder = decoder_make(&l->setup);
    ARRAY_EACH (property, l->definitions.location_properties) {
        struct slice name = definitions_text(&l->definitions, property->name_id);
        uint32_t id = definitions_location(&l->definitions, property->location_id);
        time_ns at;
        if (id == NO_ID || !l->locations[id].is_whole ||
            !(slice_is(name, OWN_BEGIN) || slice_is(name, OWN_END)) ||
            !decoder_time(&decoder, property->value, &at))
            continue;
        struct location_state *location = &l->locations[id];
        location->seen = location->container == NO_ID ? (struct span){at, at}
                                                      : (struct span){MIN(location->seen.from, at),
                                                                      MAX(location->seen.to, at)};
        location->container = location_container(l, id);
    }
}

static void build(struct loader *l)
{
    make_states(l);
    make_types(l);
    read_events(l);
    apply_stated_lives(l);
    metrics_finish(l);
    tracker_finish(l->tracker, l->stopped);
    lanes_finish(l);
    if (l->stopped)
        builder_set_partial(l->builder);
}

static void loader_free(struct loader *l)
{
    free_lanes(l);
    tracker_free(l->tracker);
    definitions_free(&l->definitions);
    memory_free(l->region_values);
    memory_free(l->site_details);
    ARRAY_FREE(l->frames);
    memory_free(l->communicator_name_uses);
    pair_map_free(&l->values);
    pair_map_free(&l->communicators);
}

struct trace *archive_load(const char *anchor, const struct import_options *options,
                           struct error *err)
{
    struct loader l = {
        .options = options, .builder = import_set_up(builder_new(), options), .failure = err};
    bool is_read = anchor_read(&l, anchor, err);
    if (is_read)
        build(&l);
    is_read &= !l.has_failed;
    if (builder_passed_limit(l.builder))
        is_read = error_set(err, "%s: %s, which is beyond the limit", anchor,
                            builder_passed_limit(l.builder));
    struct trace *trace = import_finish(
        l.builder,
        (struct finish_hints){.producer = l.producer,
                              .states_ranks = true,
                              .options = is_read ? options : NULL,
                              .doubts_clocks = is_read && tracker_doubts_clocks(l.tracker)});
    loader_free(&l);
    if (is_read)
        return trace;
    trace_free(trace);
    return NULL;
}
