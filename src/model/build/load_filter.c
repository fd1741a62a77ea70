/* Drops what a selection cannot need while it is being read, so that memory follows the subset. */
#include "model/build/builder_internal.h"

#include <float.h>

void builder_set_load_filter(struct builder *builder, const struct filter *filter, bool can_reread)
{
    struct load_filter *load_filter = &builder->load_filter;
    load_filter->filter = filter;
    load_filter->can_reread = can_reread;
    if (filter)
        load_filter->window = filter_window(filter);
}

bool builder_needs_reload(const struct builder *builder)
{
    return builder->load_filter.needs_reload;
}

void load_filter_pin(struct builder *b, struct state_ref state)
{
    if (!b->load_filter.filter || !state_exists(state))
        return;
    const struct level *level = &b->trace->levels.at[state.level];
    struct track_draft *draft = &b->tracks.at[level->track];
    draft->pinned = MAX(draft->pinned, MIN(level->depth + 1, draft->open));
}

void load_filter_closed_state(struct builder *b, uint32_t track)
{
    struct track_draft *draft = &b->tracks.at[track];
    struct level *level = &b->trace->levels.at[draft->last_closed.level];
    if (draft->pinned > draft->open) {
        draft->pinned = draft->open;
    } else if (!load_filter_wants(b, b->trace->tracks.at[track].container,
                                  level_span(level, level->count - 1))) {
        level->paths.at[level->path[--level->count]].count--;
        draft->last_closed = NO_STATE;
    }
}

/* Changes before the window are summed as they come, which holds only while they come in order. */
static bool fold(struct load_filter *load_filter, struct variable_draft *draft,
                 struct change change)
{
    struct change *sum = &draft->changes.at[0];
    load_filter->needs_reload |= draft->folded && change.at < sum->at;
    if (!load_filter->can_reread || draft->changes.count > 1 ||
        change.at >= load_filter->window.from || change.at < sum->at)
        return false;
    double value = change.amount + (change.relative ? sum->amount : 0);
    *sum = (struct change){change.at, CLAMP(value, -DBL_MAX, DBL_MAX),
                           change.at == sum->at ? sum->fields : change.fields, 0, false};
    return draft->folded = true;
}

bool load_filter_absorbs_change(struct builder *b, uint32_t variable, struct change change)
{
    struct variable_draft *draft = &b->variables.at[variable];
    if (!b->load_filter.filter || draft->changes.count == 0)
        return false;
    return !load_filter_wants(b, b->trace->variables.at[variable].container,
                              (struct span){change.at, TIME_MAX}) ||
           fold(&b->load_filter, draft, change);
}
