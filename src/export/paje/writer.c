#include "export/paje/writer.h"

#include "export/paje/fact_comments.h"
#include "export/paje/link_keys.h"
#include "model/subset.h"

/* pj_dump refuses a name that equals an alias, so the numbers in use as names are skipped. */
static uint32_t new_alias(struct writer *w)
{
    do
        w->last_alias++;
    while (intern_find(&w->out.trace->names, slice_of(decimal_format(w->last_alias, 0, 0).text)) !=
           NO_ID);
    return w->last_alias;
}

static uint32_t context_of(struct writer *w, uint32_t first, uint32_t second)
{
    uint32_t *context = pair_map_at(&w->contexts, first, second);
    if (*context == NO_ID)
        *context = (uint32_t)w->contexts.used;
    return *context;
}

/* `ends` holds the types of a link's two containers, and is NULL for other kinds. */
static uint32_t type_alias(struct writer *w, uint32_t id, uint32_t owner, const uint32_t *ends)
{
    const struct type *type = trace_type(w->out.trace, id);
    uint32_t context = ends ? context_of(w, owner, context_of(w, ends[0], ends[1])) : owner;
    uint32_t *alias = pair_map_at(&w->types, id, context);
    if (*alias != NO_ID)
        return *alias;
    *alias = new_alias(w);
    bool colored = type->kind == TYPE_VARIABLE && type->rgb != NO_RGB;
    syntax_begin(&w->out, colored ? RECORD_COLORED_VARIABLE_TYPE : RECORD_TYPE + type->kind);
    syntax_number(&w->out, *alias);
    syntax_number(&w->out, owner);
    syntax_text(&w->out, strcmp(type->name, "0") == 0 ? SUBSET_TYPE_ZERO : type->name);
    if (colored)
        syntax_color(&w->out, type->rgb);
    for (size_t side = 0; ends && side < 2; side++)
        syntax_number(&w->out, ends[side]);
    syntax_end(&w->out, NO_ID);
    return *alias;
}

/* A call whose name hides it keeps the alias by which it was known, so that it is known again. */
static void write_value_alias(struct writer *w, uint32_t id, uint32_t alias)
{
    const char *call_alias = trace_value(w->out.trace, id)->call_alias;
    if (call_alias)
        syntax_text(&w->out, call_alias);
    else
        syntax_number(&w->out, alias);
}

static uint32_t value_alias(struct writer *w, uint32_t id, uint32_t type)
{
    const struct value *value = trace_value(w->out.trace, id);
    uint32_t *alias = pair_map_at(&w->values, id, type);
    if (*alias != NO_ID)
        return *alias;
    *alias = new_alias(w);
    comment_on_value(&w->out, value);
    syntax_begin(&w->out, value->rgb == NO_RGB ? RECORD_PLAIN_VALUE : RECORD_VALUE);
    write_value_alias(w, id, *alias);
    syntax_number(&w->out, type);
    syntax_text(&w->out, value->name);
    if (value->rgb != NO_RGB)
        syntax_color(&w->out, value->rgb);
    syntax_end(&w->out, NO_ID);
    return *alias;
}

static void name_containers(struct writer *w)
{
    const struct trace *trace = w->out.trace;
    w->containers = NEW(struct exported_container, trace_container_count(trace));
    for (size_t position = 1; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        const struct container *container = trace_container(trace, id);
        struct exported_container *exported = &w->containers[id];
        *exported = w->containers[container->parent];
        if (w->selection->containers[id] == ABSENT)
            continue;
        exported->type_alias = type_alias(w, container->type, exported->type_alias, NULL);
        exported->alias = new_alias(w);
    }
}

void writer_init(struct writer *writer, const struct plan *plan, struct output *output)
{
    *writer = (struct writer){.out = {.trace = plan->selection->trace, .text = &output->text},
                              .output = output,
                              .selection = plan->selection,
                              .facts = call_marks_make(plan)};
    syntax_first_lines(&writer->out);
    comment_on_file(&writer->out, &writer->facts);
    syntax_define_records(&writer->out);
    name_containers(writer);
    link_keys_make_unique(writer, plan->halves.count / 2);
}

void writer_free(struct writer *writer)
{
    call_marks_free(&writer->facts);
    memory_free(writer->containers);
    pair_map_free(&writer->copy_of_key);
    pair_map_free(&writer->types);
    pair_map_free(&writer->values);
    pair_map_free(&writer->contexts);
    buffer_free(&writer->scratch);
}

struct head {
    uint32_t record_id; /* if it has no user fields */
    time_ns at;
    uint32_t container, fields;
    uint32_t value; /* NO_ID for a record without one */
};

static void begin_record(struct writer *w, struct head head, uint32_t type)
{
    uint32_t value = head.value == NO_ID ? NO_ID : value_alias(w, head.value, type);
    syntax_begin_timed(&w->out, head.record_id, head.at, head.fields);
    syntax_number(&w->out, type);
    syntax_number(&w->out, w->containers[head.container].alias);
    if (value != NO_ID)
        write_value_alias(w, head.value, value);
}

static uint32_t type_in(struct writer *w, uint32_t type, uint32_t container)
{
    return type_alias(w, type, w->containers[container].type_alias, NULL);
}

static void write_create(void *context, uint32_t container, time_ns at)
{
    struct writer *writer = context;
    const struct container *created = trace_container(writer->out.trace, container);
    begin_record(writer, (struct head){ON_CONTAINER, at, created->parent, created->fields, NO_ID},
                 writer->containers[container].type_alias);
    syntax_number(&writer->out, writer->containers[container].alias);
    syntax_text(&writer->out, created->name);
    syntax_end(&writer->out, created->fields);
}

static void write_destroy(void *context, uint32_t container, time_ns at)
{
    struct writer *writer = context;
    syntax_begin_timed(&writer->out, RECORD_DESTROY, at, NO_ID);
    syntax_number(&writer->out, writer->containers[container].type_alias);
    syntax_number(&writer->out, writer->containers[container].alias);
    syntax_end(&writer->out, NO_ID);
}

static void write_state(void *context, struct state_ref state, bool opens, time_ns at)
{
    struct writer *writer = context;
    struct state s = trace_state(writer->out.trace, state);
    struct head head = opens ? (struct head){ON_STATE_OPEN, at, s.container, s.opening, s.value}
                             : (struct head){ON_STATE_CLOSE, at, s.container, s.closing, NO_ID};
    uint32_t type = type_in(writer, trace_value(writer->out.trace, s.value)->type, s.container);
    if (opens) {
        value_alias(writer, s.value,
                    type); /* its definition must not part the comments from the record */
        comment_on_call(&writer->out, &writer->facts, &s);
    }
    begin_record(writer, head, type);
    syntax_end(&writer->out, head.fields);
}

static void write_step(void *context, const struct variable *variable, size_t step, time_ns at)
{
    struct writer *writer = context;
    uint32_t fields = variable_step(variable, step).fields;
    begin_record(writer, (struct head){ON_VARIABLE, at, variable->container, fields, NO_ID},
                 type_in(writer, variable->type, variable->container));
    syntax_text(&writer->out, decimal_format_real(variable_step(variable, step).value).text);
    syntax_end(&writer->out, fields);
}

static void write_event(void *context, uint32_t container, const struct event *event)
{
    struct writer *writer = context;
    begin_record(writer, (struct head){ON_EVENT, event->at, container, event->fields, event->value},
                 type_in(writer, trace_value(writer->out.trace, event->value)->type, container));
    syntax_end(&writer->out, event->fields);
}

/* A Paje file's own tags and sizes lie in its keys, values or user fields, and are written with
 * those. */
static uint32_t start_record_for(const struct link *link, const struct link_label *label)
{
    if (link->key != NO_ID || label->fields != NO_ID)
        return ON_LINK_START;
    return label->tag != NO_NUMBER     ? RECORD_TAGGED_START
           : label->bytes != NO_NUMBER ? RECORD_SIZED_START
                                       : ON_LINK_START;
}

static void write_link_half(void *context, uint32_t id, enum side side)
{
    struct writer *writer = context;
    const struct trace *trace = writer->out.trace;
    struct link link = trace_link(trace, id);
    const struct link_label *label = trace_label(trace, link.half[SEND].label);
    uint32_t ends[2] = {writer->containers[link.half[SEND].container].type_alias,
                        writer->containers[link.half[RECEIVE].container].type_alias};
    struct head head = {side == SEND ? start_record_for(&link, label) : ON_LINK_END,
                        link.half[side].at, label->owner,
                        trace_label(trace, link.half[side].label)->fields, label->value};
    uint32_t type =
        type_alias(writer, label->type, writer->containers[label->owner].type_alias, ends);
    value_alias(writer, label->value, type);
    comment_on_link(&writer->out, &writer->facts, id, side);
    begin_record(writer, head, type);
    syntax_number(&writer->out, writer->containers[link.half[side].container].alias);
    syntax_text(&writer->out, link_keys_spell(writer, id));
    if (head.record_id == RECORD_TAGGED_START)
        syntax_number(&writer->out, label->tag);
    if (head.record_id == RECORD_TAGGED_START || head.record_id == RECORD_SIZED_START)
        syntax_number(&writer->out, MAX(label->bytes, -1));
    syntax_end(&writer->out, head.fields);
}

static bool may_continue(void *context)
{
    return output_continue(((struct writer *)context)->output);
}

const struct record_sink writer_sink = {
    .create = write_create,
    .destroy = write_destroy,
    .state = write_state,
    .step = write_step,
    .event = write_event,
    .link_half = write_link_half,
    .may_continue = may_continue,
};
