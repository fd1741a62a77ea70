/* One table of a selection as RFC 4180 CSV. */
#include "export/csv.h"

#include "base/csv_cell.h"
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

static void add_place(const struct csv *csv, struct state_ref call, uint32_t communicator)
{
    buffer_clear(csv->site);
    if (state_exists(call))
        site_add_text(csv->site, site_of(csv->trace, call), SITE_WHOLE_PATH);
    add_text(csv, buffer_text(csv->site));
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
    struct csv csv = {.trace = selection->trace, .text = &output->text, .site = &site};
    struct record_visitor visitor = tables[table].visitor;
    visitor.context = &csv;
    buffer_printf(csv.text, "%s\r\n", tables[table].header);
    visit_records(&visitor, selection, output);
    buffer_free(&site);
    return (struct export_result){0};
}

const struct export_format csv_export = {
    .name = "csv",
    .extensions = {".csv"},
    .title = "CSV table",
    .holds_one_table = true,
    .write = write_csv,
};
