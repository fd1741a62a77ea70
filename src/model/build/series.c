/* Variables and events, which may be written in any order. */
#include "model/build/builder_internal.h"

#include <float.h>

static const struct row_layout change_layout = {
    .columns = 4, .row_size = sizeof(struct change), .offsets = {0, 8, 16, 20, 24}};

uint32_t builder_variable(struct builder *builder, struct record record)
{
    struct trace *trace = builder->trace;
    build_touch(builder, record.container, record.at);
    uint32_t *id = pair_map_at(&builder->variable_of, record.container, record.type);
    if (*id == NO_ID) {
        *id = (uint32_t)trace->variables.count;
        ARRAY_PUSH(trace->variables,
                   (struct variable){.container = record.container,
                                     .type = record.type,
                                     .steps = table_new(&step_layout, trace->store)});
        ARRAY_PUSH(builder->variables,
                   (struct variable_draft){.changes = table_new(&change_layout, trace->store),
                                           .latest = TIME_MIN});
        ARRAY_PUSH(trace->containers.at[record.container].variables, *id);
    }
    return *id;
}

void builder_change_variable(struct builder *builder, struct record record, double amount,
                             bool relative)
{
    uint32_t id = builder_variable(builder, record);
    struct variable_draft *draft = &builder->variables.at[id];
    draft->is_unsorted |= record.at < draft->latest;
    draft->latest = record.at;
    *TABLE_APPEND(&draft->changes, struct change) =
        (struct change){record.at, amount, record.fields, relative};
}

void builder_add_event(struct builder *builder, struct record record, uint32_t value)
{
    struct container_draft *draft = &builder->containers.at[record.container];
    build_touch(builder, record.container, record.at);
    draft->has_unsorted_events |= record.at < draft->last_event;
    draft->last_event = record.at;
    *TABLE_APPEND(&builder->trace->containers.at[record.container].events, struct event) =
        (struct event){record.at, value, record.fields};
}

/* Rows of one time keep the order of the file. */
static void sort_by_time(struct table *table)
{
    struct table unsorted = *table;
    uint32_t *rows = table_sorted_rows(&unsorted);
    *table = table_new(unsorted.layout, unsorted.store);
    for (size_t i = 0; i < unsorted.count; i++)
        table_read(&unsorted, rows[i], table_append(table, table->layout->row_size));
    table_clear(&unsorted);
    memory_free(rows);
}

/* The last step's value counts once no more changes can come at its instant. */
static struct step settle_last_step(struct variable *variable, struct step last)
{
    bool is_first = variable->steps.count == 1;
    variable->lowest = is_first ? last.value : MIN(variable->lowest, last.value);
    variable->highest = is_first ? last.value : MAX(variable->highest, last.value);
    return last;
}

/* Several changes at one instant make one step, with the final value. */
static void fold_change(struct variable *variable, struct change change)
{
    struct step *step = (struct step *)(void *)variable->steps.last;
    if (!step || change.at != step->at) {
        struct step last =
            step ? settle_last_step(variable, *step) : (struct step){.at = change.at};
        step = TABLE_APPEND(&variable->steps, struct step);
        *step =
            (struct step){change.at, last.value,
                          last.area + last.value * (double)(change.at - last.at), change.fields};
    }
    double value = change.amount + (change.relative ? step->value : 0);
    step->value = CLAMP(value, -DBL_MAX, DBL_MAX);
}

void builder_add_step(struct builder *builder, uint32_t variable, time_ns at, double value)
{
    fold_change(&builder->trace->variables.at[variable], (struct change){at, value, NO_ID, false});
}

static void fold_changes(struct variable *variable, struct variable_draft *draft)
{
    for (struct change change; draft->folded < draft->changes.count; draft->folded++) {
        table_read(&draft->changes, draft->folded, &change);
        fold_change(variable, change);
    }
}

void build_fold_changes(struct builder *b)
{
    for (size_t id = 0; id < b->variables.count; id++)
        if (!b->variables.at[id].is_unsorted)
            fold_changes(&b->trace->variables.at[id], &b->variables.at[id]);
}

static void finish_variable(struct variable *variable, struct variable_draft *draft)
{
    if (draft->is_unsorted) {
        sort_by_time(&draft->changes);
        table_clear(&variable->steps);
        draft->folded = 0;
    }
    fold_changes(variable, draft);
    settle_last_step(variable, variable_step(variable, variable->steps.count - 1));
    table_seal(&variable->steps);
    table_clear(&draft->changes);
}

void build_finish_series(struct builder *b)
{
    for (size_t id = 0; id < b->variables.count; id++)
        finish_variable(&b->trace->variables.at[id], &b->variables.at[id]);
    for (size_t id = 0; id < b->containers.count; id++) {
        if (b->containers.at[id].has_unsorted_events)
            sort_by_time(&b->trace->containers.at[id].events);
        table_seal(&b->trace->containers.at[id].events);
    }
}
