/* Variables and events, which may be written in any order. */
#include "model/build/builder_internal.h"

#include <float.h>

void builder_change_variable(struct builder *builder, struct record record, double amount,
                             bool relative)
{
    struct trace *trace = builder->trace;
    build_touch(builder, record.container, record.at);
    uint32_t *id = pair_map_at(&builder->variable_of, record.container, record.type);
    if (*id == NO_ID) {
        *id = (uint32_t)trace->variables.count;
        ARRAY_PUSH(trace->variables,
                   (struct variable){.container = record.container, .type = record.type});
        ARRAY_PUSH(builder->variables, (struct variable_draft){0});
        ARRAY_PUSH(trace->containers.at[record.container].variables, *id);
    }
    struct variable_draft *draft = &builder->variables.at[*id];
    struct change change = {record.at, amount, record.fields, (uint32_t)draft->changes.count,
                            relative};
    if (!load_filter_absorbs_change(builder, *id, change))
        ARRAY_PUSH(draft->changes, change);
}

void builder_add_event(struct builder *builder, struct record record, uint32_t value)
{
    struct container *container = &builder->trace->containers.at[record.container];
    build_touch(builder, record.container, record.at);
    if (load_filter_wants(builder, record.container, (struct span){record.at, record.at}))
        ARRAY_PUSH(container->events, (struct event){record.at, value, record.fields,
                                                     (uint32_t)container->events.count});
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->sequence, b->sequence);
}

static int compare_events(const void *left, const void *right)
{
    const struct event *a = left;
    const struct event *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->sequence, b->sequence);
}

/* Several changes at one instant make one step, with the final value. */
static void make_steps(struct variable *variable, const struct variable_draft *draft)
{
    struct step step = {.at = draft->changes.at[0].at};
    ARRAY_EACH (change, draft->changes) {
        if (variable->steps.count == 0 || change->at != step.at) {
            step.area += step.value * (double)(change->at - step.at);
            step.at = change->at;
            step.fields = change->fields;
            ARRAY_PUSH(variable->steps, step);
        }
        double value = change->amount + (change->relative ? step.value : 0);
        ARRAY_LAST(variable->steps).value = step.value = CLAMP(value, -DBL_MAX, DBL_MAX);
    }
    variable->lowest = variable->highest = step.value;
    ARRAY_EACH (each, variable->steps) {
        variable->lowest = MIN(variable->lowest, each->value);
        variable->highest = MAX(variable->highest, each->value);
    }
}

void build_finish_series(struct builder *b)
{
    for (size_t i = 0; i < b->variables.count; i++) {
        struct variable_draft *draft = &b->variables.at[i];
        ARRAY_SORT(draft->changes, compare_changes);
        make_steps(&b->trace->variables.at[i], draft);
        ARRAY_FREE(draft->changes);
    }
    ARRAY_EACH (container, b->trace->containers)
        ARRAY_SORT(container->events, compare_events);
}
