/* Drops what a selection cannot need while it is being read, so that memory follows the subset. */
#include "model/builder_parts.h"

#include <float.h>

void builder_sieve(struct builder *builder, const struct filter *filter, bool boldly)
{
    builder->sieve =
        (struct sieve){.filter = filter, .window = filter_window(filter), .bold = boldly};
}

bool builder_sieve_is_spoilt(const struct builder *builder)
{
    return builder->sieve.spoilt;
}

void sieve_pin(struct builder *b, struct state_ref state)
{
    if (!b->sieve.filter || !state_exists(state))
        return;
    const struct level *level = &b->trace->levels.at[state.level];
    struct track_draft *draft = &b->tracks.at[level->track];
    draft->pinned = MAX(draft->pinned, MIN(level->depth + 1, draft->open));
}

void sieve_closed_state(struct builder *b, uint32_t track)
{
    struct track_draft *draft = &b->tracks.at[track];
    struct level *level = &b->trace->levels.at[draft->last_closed.level];
    if (draft->pinned > draft->open) {
        draft->pinned = draft->open;
    } else if (!sieve_wants(b, b->trace->tracks.at[track].container,
                            level_span(level, level->count - 1))) {
        level->paths.at[level->path[--level->count]].count--;
        draft->last_closed = NO_STATE;
    }
}

/* Changes before the window are summed as they come, which holds only while they come in order. */
static bool fold(struct sieve *sieve, struct variable_draft *draft, struct change change)
{
    struct change *sum = &draft->changes.at[0];
    sieve->spoilt |= draft->folded && change.at < sum->at;
    if (!sieve->bold || draft->changes.count > 1 || change.at >= sieve->window.from ||
        change.at < sum->at)
        return false;
    double value = change.amount + (change.relative ? sum->amount : 0);
    *sum = (struct change){change.at, CLAMP(value, -DBL_MAX, DBL_MAX),
                           change.at == sum->at ? sum->fields : change.fields, 0, false};
    return draft->folded = true;
}

bool sieve_absorbs_change(struct builder *b, uint32_t variable, struct change change)
{
    struct variable_draft *draft = &b->variables.at[variable];
    if (!b->sieve.filter || draft->changes.count == 0)
        return false;
    return !sieve_wants(b, b->trace->variables.at[variable].container,
                        (struct span){change.at, TIME_MAX}) ||
           fold(&b->sieve, draft, change);
}
