/* Unwound call stacks as states. Such a frame begins with the first event that shows it, and ends
 * with the first that does not. */
#include "import/otf2/loader.h"

static const struct context_definition *frame_at(const struct loader *l, size_t place)
{
    return &l->definitions.contexts.at[l->frames.at[place]];
}

static uint32_t region_of(const struct loader *l, const struct context_definition *frame)
{
    return definitions_find(&l->definitions, DEF_REGION, frame->region_id);
}

/* Frames without a region are left out. The limit ends a chain of parents that loops. */
static void list_frames(struct loader *l, uint32_t innermost)
{
    const struct definitions *d = &l->definitions;
    size_t left = MIN(d->contexts.count, (size_t)DEEPEST_STATE);
    l->frames.count = 0;
    for (uint32_t id = innermost; id != NO_ID && left-- > 0;
         id = definitions_find(d, DEF_CALLING_CONTEXT, d->contexts.at[id].parent_id))
        if (region_of(l, &d->contexts.at[id]) != NO_ID)
            ARRAY_PUSH(l->frames, id);
}

/* A frame's site is the line that its caller is at. */
static void enter_frame(struct loader *l, uint32_t location, struct archive_event event,
                        size_t place, bool is_unwound)
{
    event.first = region_of(l, frame_at(l, place));
    event.second =
        !is_unwound && place + 1 < l->frames.count
            ? definitions_find(&l->definitions, DEF_SITE, frame_at(l, place + 1)->site_id)
            : NO_ID;
    stack_enter(l, location, event, is_unwound);
}

void contexts_apply(struct loader *l, uint32_t location, const struct archive_event *event)
{
    struct location_state *state = &l->locations[location];
    bool enters = event->kind == EVENT_CONTEXT_ENTER;
    list_frames(l, event->first);
    size_t new_frames = l->frames.count;
    size_t kept = 0;
    for (;
         new_frames > enters && kept < state->stack.count &&
         state->stack.at[kept].value == region_value(l, region_of(l, frame_at(l, new_frames - 1)));
         new_frames--)
        kept++;
    while (state->stack.count > kept && ARRAY_LAST(state->stack).is_unwound)
        stack_pop(l, location, event);
    if (state->stack.count > kept) /* the context lacks a region that has been entered */
        new_frames = MIN(new_frames, (size_t)enters);
    while (new_frames-- > 0)
        enter_frame(l, location, *event, new_frames, !enters || new_frames > 0);
}
