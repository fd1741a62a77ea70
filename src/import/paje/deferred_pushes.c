#include "import/paje/deferred_pushes.h"

struct state_ref state_change_apply(struct builder *builder, const struct state_change *change)
{
    if (change->kind == POP_STATE)
        builder_pop_state(builder, change->record);
    else if (change->kind == RESET_STATE)
        builder_reset_state(builder, change->record);
    else
        return (change->kind == PUSH_STATE ? builder_push_state : builder_set_state)(
            builder, change->record, change->value);
    return NO_STATE;
}

static void apply_at_origin(struct builder *builder, const struct state_change *change)
{
    builder_at(builder, change->origin);
    state_change_apply(builder, change);
}

static bool breaks_sorted_order(const struct state_change *last, const struct state_change *next)
{
    return next->record.at < last->record.at ||
           (next->record.at == last->record.at && last->kind == POP_STATE &&
            next->kind == PUSH_STATE);
}

void deferred_add(struct deferred_pushes *deferred, struct builder *builder,
                  struct state_change change)
{
    deferred->is_unsorted |=
        deferred->changes.count > 0 && breaks_sorted_order(&ARRAY_LAST(deferred->changes), &change);
    ARRAY_PUSH(deferred->changes, change);
    if (!deferred->is_unsorted)
        return;
    ARRAY_EACH (held, deferred->changes)
        apply_at_origin(builder, held);
    deferred->changes.count = 0;
}

/* A Pop closes an older state if there is one. Otherwise it is for a timer of no length, and stays
 * behind its Push. Returns where the instant ends. */
static size_t apply_instant(struct deferred_pushes *deferred, struct builder *builder, size_t first)
{
    struct state_change *changes = deferred->changes.at;
    size_t kept = first;
    size_t end = first;
    for (; end < deferred->changes.count && changes[end].record.at == changes[first].record.at;
         end++) {
        if (changes[end].kind == POP_STATE && builder_has_open_state(builder, changes[end].record))
            apply_at_origin(builder, &changes[end]);
        else
            changes[kept++] = changes[end];
    }
    for (size_t i = first; i < kept; i++)
        apply_at_origin(builder, &changes[i]);
    return end;
}

void deferred_flush(struct deferred_pushes *deferred, struct builder *builder)
{
    for (size_t next = 0; next < deferred->changes.count;)
        next = apply_instant(deferred, builder, next);
    deferred->changes.count = 0;
}
