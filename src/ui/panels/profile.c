/* The panel that says where the time went: its rows, and what its keys do. */
#include "ui/control/jump.h"
#include "ui/control/narrow.h"
#include "ui/panels/profile_state.h"
#include "ui/panels/source.h"

static void drop_rows(struct profile_state *state)
{
    profile_free(&state->profile);
    ARRAY_FREE(state->tree);
    state->has_rows = state->has_histogram = false;
}

static void release(void *own)
{
    drop_rows(own);
    ARRAY_FREE(((struct profile_state *)own)->folds);
}

static bool update(struct pane *pane)
{
    struct profile_state *state = panel_state(pane);
    if (!analysis_cache_need_window(pane))
        return false;
    if (state->has_rows && state->window_generation == pane->analyses.window_generation)
        return true;
    drop_rows(state);
    struct watch watch = watch_start(pane->document->progress, "Adding up", 1);
    state->profile = profile_make(pane->document->run->analysis.waits, pane->analyses.window,
                                  state->axis, &watch);
    if (!analysis_cache_unless_stopped(pane, !watch.is_stopped)) {
        profile_free(&state->profile);
        return false;
    }
    state->has_rows = true;
    state->window_generation = pane->analyses.window_generation;
    if (state->sorted_by)
        profile_sort(&state->profile, state->sorted_by->figure);
    if (state->axis == PROFILE_BY_PATH)
        profile_tree_take(state, pane->document->generation);
    return true;
}

static void move(struct pane *pane, int lines)
{
    struct profile_state *state = panel_state(pane);
    state->current = CLAMP(state->current + lines, 0, (int)state->profile.rows.count - 1);
}

static bool pick(struct pane *pane, int item)
{
    struct profile_state *state = panel_state(pane);
    return panel_pick(&state->current, item);
}

static const struct profile_row *current_row(const struct profile_state *state)
{
    return state->current < (int)state->profile.rows.count ? &state->profile.rows.at[state->current]
                                                           : NULL;
}

/* False if the current row has no state. */
static bool find_longest(struct pane *pane, struct trace_location *longest)
{
    const struct profile_row *row = current_row(panel_state(pane));
    if (!row || row->calls == 0)
        return false;
    struct state state = trace_state(pane->trace, row->longest_state);
    *longest = (struct trace_location){
        state.container, selection_clip(pane->analyses.window, state.span), row->longest_state};
    return true;
}

static void zoom_to_longest(struct pane *pane, int unused)
{
    (void)unused;
    struct trace_location longest;
    if (find_longest(pane, &longest))
        jump_and_zoom(pane, longest, longest.span);
}

static void add_exact_term(struct buffer *term, const char *kind, const char *name)
{
    struct buffer pattern = {0};
    buffer_add_byte(&pattern, '^');
    filter_add_literal(&pattern, name);
    buffer_add_byte(&pattern, '$');
    filter_add_term(term, kind, buffer_text(&pattern));
    buffer_free(&pattern);
}

static void add_term(struct buffer *term, const struct profile_state *state,
                     const struct trace *trace, const struct profile_row *row)
{
    bool by_rank = state->axis == PROFILE_BY_RANK;
    int32_t rank = by_rank ? trace_container(trace, row->id)->rank : NO_RANK;
    if (rank != NO_RANK) {
        filter_add_term(term, "rank", decimal_format(rank, 0, 0).text);
        return;
    }
    add_exact_term(term, by_rank ? "container" : "op", profile_panel_name(state, trace, row));
    struct buffer site = {0};
    if (state->axis == PROFILE_BY_SITE ||
        (state->axis == PROFILE_BY_PATH &&
         trace_state_operation(trace, row->longest_state) != OP_NONE))
        site_add_text(&site, site_of(trace, row->longest_state), SITE_WHOLE_PATH);
    if (site.length > 0 && (state->axis == PROFILE_BY_SITE ||
                            trace_call_details(trace, row->longest_state).site == NO_ID))
        add_exact_term(term, "site", buffer_text(&site));
    buffer_free(&site);
}

static void filter_to_row(struct pane *pane, int unused)
{
    (void)unused;
    const struct profile_state *state = panel_state(pane);
    if (!current_row(state))
        return;
    struct trace_location longest;
    bool has_longest = find_longest(pane, &longest); /* the new filter drops the window */
    struct buffer term = {0};
    add_term(&term, state, pane->trace, current_row(state));
    if (narrow_filter(pane, buffer_text(&term)) && has_longest)
        jump_to_location(pane, longest);
    buffer_free(&term);
}

static void reorder(struct profile_state *state, const struct profile_column *sorted_by)
{
    state->sorted_by = sorted_by;
    state->current = state->top = 0;
    drop_rows(state);
}

/* Past either end comes the profile's own order. */
static void sort_by_next(struct pane *pane, int direction)
{
    struct profile_state *state = panel_state(pane);
    struct profile_columns columns = profile_columns();
    int count = (int)columns.count;
    int index = state->sorted_by ? (int)(state->sorted_by - columns.at) : count;
    do
        index = (index + direction + count + 1) % (count + 1);
    while (index < count && columns.at[index].importance[state->axis] <= 0);
    reorder(state, index < count ? &columns.at[index] : NULL);
}

static bool is_tree(const struct pane *pane)
{
    const struct profile_state *state = pane->panel_slots.at[pane->panel].state;
    return state->axis == PROFILE_BY_PATH;
}

static void go_sideways(struct pane *pane, int direction)
{
    if (is_tree(pane))
        profile_tree_fold(panel_state(pane), direction);
    else if (direction != 0)
        sort_by_next(pane, direction);
}

static struct site current_site(struct pane *pane)
{
    const struct profile_state *state = panel_state(pane);
    const struct profile_row *row = current_row(state);
    return row && row->calls > 0 && state->axis != PROFILE_BY_RANK
               ? site_to_show(pane->trace, row->longest_state)
               : (struct site){0};
}

static const char *choice(const void *own, uint32_t key)
{
    const struct profile_state *state = own;
    if (key == 'b')
        return (const char *const[PROFILE_AXES]){"op", "rank", "path", "site"}[state->axis];
    return state->sorted_by ? state->sorted_by->key : NULL;
}

/* A call tree needs nested states, and sites need those or stated ones. */
static bool has_axis(const struct trace *trace, enum profile_axis axis)
{
    bool is_nested = trace_level_count(trace) > trace_track_count(trace);
    return axis == PROFILE_BY_PATH ? is_nested
                                   : axis != PROFILE_BY_SITE || trace_has_functions(trace) ||
                                         trace_site_count(trace) > 0;
}

static void switch_axis(struct pane *pane, int unused)
{
    (void)unused;
    struct profile_state *state = panel_state(pane);
    do
        state->axis = (state->axis + 1) % PROFILE_AXES;
    while (!has_axis(pane->trace, state->axis));
    reorder(state, NULL);
}

// clang-format off
static const struct action actions[] = {
    {.keys = {'b'}, .help = "Group by rank, path or site", .run = switch_axis,
     .hint = {.text = "rank, tree, site"}},
    {.keys = {'V'}, .hint = {.text = "source", .applies = source_is_known}},
    {.keys = {' '}, .help = "Fold or open in the tree", .run = go_sideways,
     .hint = {.text = "fold", .applies = is_tree}},
    {.keys = {K_LEFT, 'h'}, .help = "The same, or sort", .run = go_sideways, .argument = -1},
    {.keys = {K_RIGHT, 'l'}, .is_counterpart = true, .run = go_sideways, .argument = 1},
    {.keys = {K_ENTER}, .help = "Filter to the row", .run = filter_to_row,
     .hint = {.text = "filter"}},
    {.keys = {'z'}, .help = "Zoom to its longest state", .run = zoom_to_longest,
     .hint = {.text = "longest"}},
    {.keys = {'s'}, .help = "Sort by the next column", .run = sort_by_next, .argument = 1,
     .hint = {.text = "sort"}},
};
// clang-format on

const struct panel profile_panel = {
    .title = "Profile",
    .scope = SCOPE_WINDOW,
    .actions = ACTION_TABLE(actions),
    .applies = panel_is_alone,
    .state_size = sizeof(struct profile_state),
    .release = release,
    .update = update,
    .prepare = profile_panel_prepare,
    .paint = profile_panel_paint,
    .move = move,
    .pick = pick,
    .site = current_site,
    .choice = choice,
};
