#include "export/dump.h"

#include "export/record_visitor.h"

struct dump {
    const struct selection *selection;
    const struct trace *trace;
    struct dump_options options;
    struct buffer *text;
};

static void add_text(const struct dump *dump, const char *text)
{
    buffer_add_text(dump->text, ", ");
    buffer_add_text(dump->text, text);
}

static void add_decimal(const struct dump *dump, int64_t value, int scale)
{
    buffer_add_text(dump->text, ", ");
    decimal_add(dump->text, value, scale, dump->options.decimals);
}

static double in_file_unit(const struct dump *dump, time_ns time)
{
    return (double)time / (double)power_of_ten((int)dump->trace->unit);
}

static void add_real(const struct dump *dump, double number)
{
    buffer_printf(dump->text, ", %.*f", dump->options.decimals, number);
}

/* A time exactly between two printable ones goes the way that pj_dump's doubles take it. */
static void add_difference(const struct dump *dump, time_ns to, time_ns from)
{
    int dropped = (int)dump->trace->unit - dump->options.decimals;
    if (dropped > 0 && llabs(to - from) % power_of_ten(dropped) * 2 == power_of_ten(dropped))
        add_real(dump, in_file_unit(dump, to) - in_file_unit(dump, from));
    else
        add_decimal(dump, to - from, (int)dump->trace->unit);
}

static void add_span(const struct dump *dump, struct span span)
{
    add_difference(dump, span.from, 0);
    add_difference(dump, span.to, 0);
    add_difference(dump, span.to, span.from);
}

static void begin_line(const struct dump *dump, const char *kind, const char *container,
                       uint32_t type)
{
    buffer_add_text(dump->text, kind);
    add_text(dump, container);
    add_text(dump, trace_type(dump->trace, type)->name);
}

static void add_declared_fields(const struct dump *dump, uint32_t set)
{
    for (struct field f = fields_first(&dump->trace->fields, set); f.value; fields_next(&f))
        if (f.column->type)
            add_text(dump, f.value);
}

static void end_line(const struct dump *dump, uint32_t first_fields, uint32_t closing_fields)
{
    if (dump->options.user_fields) {
        add_declared_fields(dump, first_fields);
        add_declared_fields(dump, closing_fields);
    }
    buffer_add_byte(dump->text, '\n');
}

static const char *name_of(const struct dump *dump, uint32_t container)
{
    return trace_container(dump->trace, container == NO_ID ? ROOT : container)->name;
}

static void write_container(void *context, const struct container *container, struct span life)
{
    const struct dump *dump = context;
    if (container->parent == NO_ID) /* pj_dump's root starts at 0 */
        life.from = MIN(life.from, MAX(0, dump->selection->window.from));
    begin_line(dump, "Container", name_of(dump, container->parent), container->type);
    buffer_printf(dump->text, ", %g, %g, %g", in_file_unit(dump, life.from),
                  in_file_unit(dump, life.to),
                  in_file_unit(dump, life.to) - in_file_unit(dump, life.from));
    add_text(dump, container->name);
    end_line(dump, container->fields, NO_ID);
}

static void write_state(void *context, const struct state *state)
{
    const struct dump *dump = context;
    const struct value *value = trace_value(dump->trace, state->value);
    begin_line(dump, "State", name_of(dump, state->container), value->type);
    add_span(dump, state->span);
    add_decimal(dump, state->depth, 0);
    add_text(dump, value->name);
    end_line(dump, state->opening, state->closing);
}

static void write_step(void *context, const struct variable *variable, struct step step,
                       struct span span)
{
    const struct dump *dump = context;
    begin_line(dump, "Variable", name_of(dump, variable->container), variable->type);
    add_span(dump, span);
    add_real(dump, step.value);
    end_line(dump, step.fields, NO_ID);
}

static void write_event(void *context, uint32_t container, struct event event)
{
    const struct dump *dump = context;
    const struct value *value = trace_value(dump->trace, event.value);
    begin_line(dump, "Event", name_of(dump, container), value->type);
    add_difference(dump, event.at, 0);
    add_text(dump, value->name);
    end_line(dump, event.fields, NO_ID);
}

static void write_link(void *context, uint32_t id, const struct link *link)
{
    const struct dump *dump = context;
    (void)id;
    const struct link_label *start = trace_label(dump->trace, link->half[SEND].label);
    const struct link_label *end = trace_label(dump->trace, link->half[RECEIVE].label);
    begin_line(dump, "Link", name_of(dump, start->owner), start->type);
    add_span(dump, (struct span){link->half[SEND].at, link->half[RECEIVE].at});
    add_text(dump, trace_value(dump->trace, start->value)->name);
    add_text(dump, name_of(dump, link->half[SEND].container));
    add_text(dump, name_of(dump, link->half[RECEIVE].container));
    add_text(dump, trace_link_key(dump->trace, link));
    end_line(dump, start->fields, end->fields);
}

void dump_write(const struct selection *selection, struct dump_options options,
                struct output *output)
{
    struct dump dump = {selection, selection->trace, options, &output->text};
    struct record_visitor visitor = {.context = &dump,
                                     .container = write_container,
                                     .state = write_state,
                                     .step = write_step,
                                     .event = write_event,
                                     .link = write_link};
    visit_records(&visitor, selection, output);
}
