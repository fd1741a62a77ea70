/* Writes the events of one location. */
#include "export/ordered/merge.h"
#include "export/otf2/writer.h"
#include "model/query/site.h"

/* Often enough for Esc, and seldom enough to cost nothing. */
enum { RECORDS_PER_REPORT = 16384 };

uint64_t next_tick(struct archive_writer *w, time_ns at)
{
    return w->last_tick = MAX(w->last_tick, tick_of(w, at));
}

static void add_call_attributes(struct archive_writer *w, struct state_ref state)
{
    struct site site = site_stated_for(w->trace, state);
    struct call_details details = trace_call_details(w->trace, state);
    uint32_t communicator = details.communicator;
    if (details.peer.role != PEER_NONE) {
        OTF2_AttributeList_AddUint32(w->attributes, ATTRIBUTE_PEER,
                                     ((uint32_t)details.peer.rank + 1) << OWN_PEER_ROLE_BITS |
                                         details.peer.role);
        OTF2_AttributeList_AddUint32(w->attributes, ATTRIBUTE_PEER_TAG, (uint32_t)details.peer.tag);
    }
    if (site.file && site_has_own_line(w->trace, state)) {
        OTF2_AttributeList_AddUint32(w->attributes, ATTRIBUTE_LINE, site.line);
        site.line = 0;
    }
    if (site.file)
        OTF2_AttributeList_AddSourceCodeLocationRef(
            w->attributes, ATTRIBUTE_SITE,
            number_for(&w->sites, string_for(w, site.file), site.line));
    if (communicator != NO_ID && !operation_is_collective(trace_state_operation(w->trace, state)))
        OTF2_AttributeList_AddCommRef(w->attributes, ATTRIBUTE_COMMUNICATOR,
                                      address_of(w, communicator, NO_ID).communicator);
}

static void write_state(void *context, struct state_ref state, bool opens, time_ns at)
{
    struct archive_writer *w = context;
    uint32_t region = number_for(&w->regions, trace_state_value(w->trace, state), 0);
    bool is_call = trace_state_operation(w->trace, state) != OP_NONE;
    uint64_t tick = next_tick(w, at);
    if (opens) {
        add_call_attributes(w, state);
        OTF2_EvtWriter_Enter(w->events, w->attributes, tick, region);
    }
    if (is_call)
        (opens ? mpi_events_after_enter : mpi_events_before_leave)(w, state, tick);
    if (!opens)
        OTF2_EvtWriter_Leave(w->events, NULL, tick, region);
}

static void write_step(void *context, const struct variable *variable, size_t step, time_ns at)
{
    struct archive_writer *w = context;
    OTF2_EvtWriter_Metric(
        w->events, NULL, next_tick(w, at), number_for(&w->metrics, variable->type, 0), 1,
        &(OTF2_Type){OTF2_TYPE_DOUBLE},
        &(OTF2_MetricValue){.floating_point = variable_step(variable, step).value});
}

static void write_event(void *context, uint32_t container, const struct event *event)
{
    struct archive_writer *w = context;
    const struct value *value = trace_value(w->trace, event->value);
    (void)container;
    OTF2_EvtWriter_ParameterString(w->events, NULL, next_tick(w, event->at),
                                   number_for(&w->parameters, value->type, 0),
                                   string_for(w, value->name));
}

static bool may_continue(void *context)
{
    struct archive_writer *w = context;
    if (w->records++ % RECORDS_PER_REPORT == 0)
        w->stopped = !progress_report(
            w->progress,
            (struct progress_update){.work = "Writing",
                                     .fraction = (double)w->records / (double)MAX(w->expected, 1)});
    return !w->stopped;
}

static const struct record_sink sink = {.state = write_state,
                                        .step = write_step,
                                        .event = write_event,
                                        .link_half = mpi_events_write_half,
                                        .may_continue = may_continue};

static void write_contents(struct archive_writer *w, const struct exported_location *location)
{
    const struct container *container = trace_container(w->trace, location->container);
    struct merge merge = {.plan = &w->plan, .sink = &sink, .context = w};
    if (location->track < container->tracks.count)
        merge_add_track(&merge, container->tracks.at[location->track]);
    if (location->track == 0) {
        merge_add_series(&merge, location->container);
        merge_add_loose_halves(&merge, plan_loose_halves_of(&w->plan, location->container));
    }
    merge_run(&merge);
}

/* A link's half can be earlier than its container. */
static time_ns first_time(const struct archive_writer *w, const struct exported_location *location,
                          time_ns born)
{
    struct index_range loose = plan_loose_halves_of(&w->plan, location->container);
    return loose.first < loose.last ? MIN(born, w->plan.halves.at[loose.first].at) : born;
}

/* A process's first and last event give its life. That of any other location is a definition. */
void events_write(struct archive_writer *w, struct exported_location *location)
{
    const struct exported_process *process = &w->tiers.processes.at[location->process];
    w->events = memory_checked(OTF2_Archive_GetEvtWriter(w->archive, w->location));
    w->last_tick = 0;
    if (location->container != NO_ID) {
        const struct container *container = trace_container(w->trace, location->container);
        struct span life = selection_clip(w->selection, container->life);
        location->is_program = process->first_location == w->location && !process->is_accelerator;
        location->first_tick = next_tick(w, first_time(w, location, life.from));
        if (location->is_program)
            OTF2_EvtWriter_ProgramBegin(w->events, NULL, location->first_tick, string_for(w, ""), 0,
                                        NULL);
        if (selection_has_container(w->selection, location->container))
            write_contents(w, location);
        location->last_tick = next_tick(w, life.to);
        if (location->is_program)
            OTF2_EvtWriter_ProgramEnd(w->events, NULL, location->last_tick, OTF2_UNDEFINED_INT64);
    }
    OTF2_EvtWriter_GetNumberOfEvents(w->events, &location->events);
    OTF2_Archive_CloseEvtWriter(w->archive, w->events);
}
