/* One table of a selection as RFC 4180 CSV. */
#include "export/csv.h"

#include "analysis/diagnosis.h"
#include "analysis/wait_origins.h"
#include "base/csv_cell.h"
#include "base/search.h"
#include "export/format.h"
#include "export/record_visitor.h"
#include "model/query/site.h"

struct csv {
    const struct trace *trace;
    struct buffer *text;
    struct buffer *site;
};

static void add_plain(const struct csv *csv, const char *text)
{
    buffer_add_text(csv->text, text);
    buffer_add_byte(csv->text, ',');
}

static void add_text(const struct csv *csv, const char *text)
{
    csv_cell_add(csv->text, text);
    buffer_add_byte(csv->text, ',');
}

static void add_number(const struct csv *csv, int64_t number)
{
    add_plain(csv, number == NO_NUMBER ? "" : decimal_format(number, 0, 0).text);
}

static void add_rank(const struct csv *csv, const struct container *container)
{
    add_number(csv, container->rank == NO_RANK ? NO_NUMBER : container->rank);
}

static void add_time(const struct csv *csv, time_ns time)
{
    decimal_add(csv->text, time, UNIT_S, UNIT_S);
    buffer_add_byte(csv->text, ',');
}

static void add_span(const struct csv *csv, struct span span)
{
    add_time(csv, span.from);
    add_time(csv, span.to);
    add_time(csv, span.to - span.from);
}

static void add_site(const struct csv *csv, struct site site)
{
    buffer_clear(csv->site);
    site_add_text(csv->site, site, SITE_WHOLE_PATH);
    add_text(csv, buffer_text(csv->site));
}

static void add_place(const struct csv *csv, struct state_ref call, uint32_t communicator)
{
    add_site(csv, state_exists(call) ? site_of(csv->trace, call) : (struct site){0});
    add_text(csv, communicator == NO_ID ? "" : trace_communicator_name(csv->trace, communicator));
}

static void begin_row(const struct csv *csv, const struct container *container, uint32_t type)
{
    add_rank(csv, container);
    add_text(csv, container->label);
    add_text(csv, trace_type(csv->trace, type)->name);
}

static void end_row(const struct csv *csv)
{
    csv->text->length--; /* the last comma */
    buffer_add_text(csv->text, "\r\n");
}

static void write_state(void *context, const struct state *state)
{
    const struct csv *csv = context;
    const struct value *value = trace_value(csv->trace, state->value);
    begin_row(csv, trace_container(csv->trace, state->container), value->type);
    add_text(csv, value->name);
    add_span(csv, state->span);
    add_number(csv, state->depth);
    add_place(csv, state->ref, trace_call_details(csv->trace, state->ref).communicator);
    end_row(csv);
}

static void write_link(void *context, uint32_t id, const struct link *link)
{
    const struct csv *csv = context;
    (void)id;
    const struct container *from = trace_container(csv->trace, link->half[SEND].container);
    const struct container *to = trace_container(csv->trace, link->half[RECEIVE].container);
    struct link_label label = trace_link_label(csv->trace, link);
    add_rank(csv, from);
    add_rank(csv, to);
    add_text(csv, from->label);
    add_text(csv, to->label);
    add_text(csv, trace_type(csv->trace, label.type)->name);
    add_text(csv, trace_value(csv->trace, label.value)->name);
    add_span(csv, (struct span){link->half[SEND].at, link->half[RECEIVE].at});
    add_number(csv, label.tag);
    add_number(csv, label.bytes);
    add_text(csv, trace_link_key(csv->trace, link));
    add_number(csv, label.inferred);
    add_place(csv, link->half[label.role == LINK_GET ? RECEIVE : SEND].state, label.communicator);
    end_row(csv);
}

static void write_step(void *context, const struct variable *variable, struct step step,
                       struct span span)
{
    const struct csv *csv = context;
    begin_row(csv, trace_container(csv->trace, variable->container), variable->type);
    add_span(csv, span);
    add_plain(csv, decimal_format_real(step.value).text);
    end_row(csv);
}

static void write_event(void *context, uint32_t container, struct event event)
{
    const struct csv *csv = context;
    const struct value *value = trace_value(csv->trace, event.value);
    begin_row(csv, trace_container(csv->trace, container), value->type);
    add_time(csv, event.at);
    add_text(csv, value->name);
    end_row(csv);
}

static void write_wait(const struct csv *csv, struct wait_origins *origins, const struct wait *wait,
                       struct span span)
{
    const struct iterations *iterations = &origins->waits->facts->iterations;
    uint32_t container = trace_level_container(csv->trace, wait->call.level);
    size_t passed = iterations->count > 0
                        ? search_column(iteration_edges(iterations, container),
                                        iterations->count + 1, wait->span.from + 1)
                        : 0;
    struct wait_origin origin = wait_origin_of(origins, wait);
    add_rank(csv, trace_container(csv->trace, container));
    add_span(csv, span);
    add_plain(csv, wait_kind_name(wait->kind));
    add_text(csv, trace_value(csv->trace, trace_state_value(csv->trace, wait->call))->name);
    add_site(csv, site_of(csv->trace, wait->call));
    add_number(csv, passed == 0 || passed > iterations->count ? NO_NUMBER : (int64_t)passed - 1);
    add_rank(csv, trace_container(csv->trace, wait->peer));
    add_rank(csv, trace_container(csv->trace, origin.container));
    add_site(csv, origin.site);
    end_row(csv);
}

static void write_waits(const struct csv *csv, const struct waits *waits,
                        const struct selection *selection, struct output *output)
{
    struct wait_origins origins = {.waits = waits};
    for (size_t position = 0; position < trace_container_count(csv->trace); position++) {
        uint32_t id = trace_container_at(csv->trace, position);
        ARRAY_EACH (wait, waits->lanes[id].waits)
            if (selection_has_container(selection, id) &&
                selection_wait_time(selection, wait) > 0 && output_continue(output))
                write_wait(csv, &origins, wait, selection_clip(selection, wait->span));
    }
    wait_origins_free(&origins);
}

/* False if it has no key. Where the whole trace is always read, a link's number is the same in
 * every part. */
static bool write_end(const struct csv *csv, uint32_t id, const struct link *link, enum side side)
{
    const struct trace *trace = csv->trace;
    const struct link_half *half = &link->half[side];
    const struct container *container = trace_container(trace, half->container);
    struct link_label label = /* the other end may be in another part */
        trace_has_end_keys(trace) ? *trace_label(trace, half->label)
                                  : trace_link_label(trace, link);
    add_rank(csv, container);
    add_text(csv, container->label);
    add_plain(csv, side == SEND ? "send" : "receive");
    add_time(csv, half->at);
    if (trace_has_end_keys(trace))
        add_text(csv, trace_link_key(trace, link));
    else
        add_number(csv, link_is_paired(link) ? id : NO_NUMBER);
    add_number(csv, label.tag);
    add_number(csv, label.bytes);
    if (state_exists(half->state)) {
        add_text(csv, trace_value(trace, trace_state_value(trace, half->state))->name);
        add_span(csv, trace_state_span(trace, half->state));
    } else {
        buffer_add_text(csv->text, ",,,,");
    }
    add_place(csv, half->state, label.communicator);
    end_row(csv);
    return trace_has_end_keys(trace) ? link->key != NO_ID : link_is_paired(link);
}

/* False if some have no key. */
static bool write_ends(const struct csv *csv, const struct selection *selection,
                       struct output *output)
{
    bool have_keys = true;
    output->expected = trace_link_count(csv->trace);
    for (uint32_t id = 0; id < trace_link_count(csv->trace) && output_continue(output); id++) {
        struct link link = trace_link(csv->trace, id);
        if (!link_is_message(csv->trace, &link) || !selection_touches_link(selection, &link))
            continue;
        for (enum side side = SEND; side <= RECEIVE; side++)
            if (link_has(&link, side) &&
                selection_has_container(selection, link.half[side].container) &&
                selection_has_span(selection,
                                   (struct span){link.half[side].at, link.half[side].at}))
                have_keys &= write_end(csv, id, &link, side);
    }
    return have_keys;
}

static const struct {
    const char *name, *header;
    struct record_visitor visitor;
} tables[CSV_TABLES] = {
    [CSV_STATES] = {.name = "states",
                    .header =
                        "rank,container,type,operation,start,end,duration,depth,site,communicator",
                    .visitor.state = write_state},
    [CSV_LINKS] = {.name = "links",
                   .header = "src_rank,dst_rank,src,dst,type,value,start,end,duration,tag,bytes,"
                             "key,inferred,site,communicator",
                   .visitor.link = write_link},
    [CSV_VARIABLES] = {.name = "variables",
                       .header = "rank,container,type,start,end,duration,value",
                       .visitor.step = write_step},
    [CSV_EVENTS] = {.name = "events",
                    .header = "rank,container,type,time,value",
                    .visitor.event = write_event},
    [CSV_WAITS] = {.name = "waits",
                   .header = "rank,start,end,duration,kind,operation,site,iteration,waited_for,"
                             "cause_rank,cause_site"},
    [CSV_ENDS] = {.name = "ends",
                  .header = "rank,container,side,time,key,tag,bytes,operation,start,end,duration,"
                            "site,communicator"},
};

const char *csv_table_name(enum csv_table table)
{
    return tables[table].name;
}

static struct export_result write_csv(const struct selection *selection,
                                      struct export_options options, struct output *output)
{
    enum csv_table table = options.table;
    struct buffer site = {0};
    struct export_result result = {0};
    struct csv csv = {.trace = selection->trace, .text = &output->text, .site = &site};
    struct record_visitor visitor = tables[table].visitor;
    visitor.context = &csv;
    buffer_printf(csv.text, "%s\r\n", tables[table].header);
    if (table == CSV_WAITS)
        write_waits(&csv, options.figure.waits, selection, output);
    else if (table != CSV_ENDS)
        visit_records(&visitor, selection, output);
    else if (!write_ends(&csv, selection, output))
        result.loss =
            "some ends have no key, since the trace does not show which message they belong to";
    buffer_free(&site);
    return result;
}

const struct export_format csv_export = {
    .name = "csv",
    .extensions = {".csv"},
    .title = "CSV table",
    .holds_one_table = true,
    .write = write_csv,
};
