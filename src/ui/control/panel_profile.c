#include "ui/control/jump.h"
#include "ui/control/panel_internal.h"

static void move(struct view *view, int lines)
{
    int *current = &view->panels.profile.current;
    *current = CLAMP(*current + lines, 0, (int)view->analyses.profile.count - 1);
}

static bool pick(struct view *view, int item)
{
    return panel_pick(&view->panels.profile.current, item);
}

static const struct profile_row *current_row(const struct view *view)
{
    size_t current = (size_t)view->panels.profile.current;
    return current < view->analyses.profile.count ? &view->analyses.profile.at[current] : NULL;
}

static struct trace_location longest_of(const struct view *view, const struct profile_row *row)
{
    struct state state = trace_state(view->trace, row->longest_state);
    return (struct trace_location){
        state.container, selection_clip(view->analyses.window, state.span), row->longest_state};
}

static void filter_to_row(struct view *view)
{
    const struct profile_row *row = current_row(view);
    if (!row)
        return;
    bool by_rank = view->panels.axis == PROFILE_BY_RANK;
    const struct container *lane = by_rank ? trace_container(view->trace, row->id) : NULL;
    struct buffer pattern = {0};
    struct buffer term = {0};
    buffer_add_byte(&pattern, '^');
    filter_add_literal(&pattern,
                       by_rank ? lane->label : trace_value(view->trace, row->id)->short_name);
    buffer_add_byte(&pattern, '$');
    if (by_rank && lane->rank != NO_RANK)
        filter_add_term(&term, "rank", decimal_format(lane->rank, 0, 0).text);
    else
        filter_add_term(&term, by_rank ? "container" : "op", buffer_text(&pattern));
    struct trace_location longest =
        row->calls > 0 ? longest_of(view, row) : (struct trace_location){0};
    if (panel_narrow(view, buffer_text(&term)) && row->calls > 0)
        jump_to_location(view, longest);
    buffer_free(&pattern);
    buffer_free(&term);
}

/* Past either end comes the profile's own order. */
static void sort_by_next(struct panels *panels, int direction)
{
    struct profile_columns columns = profile_columns();
    int count = (int)columns.count;
    int index = panels->sorted_by ? (int)(panels->sorted_by - columns.at) : count;
    do
        index = (index + direction + count + 1) % (count + 1);
    while (index < count && columns.at[index].importance[panels->axis] == 0);
    panels->sorted_by = index < count ? &columns.at[index] : NULL;
}

static bool handle(struct view *view, uint32_t key)
{
    struct panels *panels = &view->panels;
    const struct profile_row *row = current_row(view);
    if (key == 'z') {
        if (row && row->calls > 0)
            jump_and_zoom(view, longest_of(view, row), longest_of(view, row).span);
        return true;
    }
    if (key == 'b') {
        panels->axis = panels->axis == PROFILE_BY_RANK ? PROFILE_BY_OPERATION : PROFILE_BY_RANK;
        panels->sorted_by = NULL;
    } else if (key == 's' || key == K_RIGHT || key == 'l' || key == K_LEFT || key == 'h') {
        sort_by_next(panels, key == K_LEFT || key == 'h' ? -1 : 1);
    } else {
        return false;
    }
    panels->profile = (struct list_place){0};
    analysis_cache_drop_profile(&view->analyses);
    return true;
}

const struct panel_keys profile_keys = {analysis_cache_need_profile, move, pick, filter_to_row,
                                        handle};
