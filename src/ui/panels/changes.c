/* The profile and the matrix of two runs: both values and the change, the largest first. */
#include "ui/paint/changes.h"
#include "ui/panels/panel.h"
#include "ui/state/pair.h"

enum profile_choice { OF_OPERATIONS, OF_COMPUTING, OF_WAITING, PROFILE_CHOICES };

struct changes_state {
    unsigned generation; /* of the comparison that the list is from, or 0 */
    int choice;          /* an enum profile_choice, or an enum measure */
    struct change_list list;
};

static void release(void *own)
{
    change_rows_free(&((struct changes_state *)own)->list.rows);
}

static bool update(struct pane *pane,
                   struct change_list (*make)(const struct comparison *comparison, int choice,
                                              struct watch *watch))
{
    struct changes_state *state = panel_state(pane);
    const struct comparison *comparison = pair_need_comparison(pane->pair);
    if (comparison && state->generation != pane->pair->generation) {
        release(state);
        struct watch watch = watch_start(pane->document->progress, "Adding up", RUNS);
        state->list = make(comparison, state->choice, &watch);
        if (!analysis_cache_unless_stopped(pane, !watch.is_stopped))
            return false;
        state->generation = pane->pair->generation;
    }
    return comparison != NULL;
}

static struct change_list list_profile(const struct comparison *comparison, int choice,
                                       struct watch *watch)
{
    static const char *const headings[PROFILE_CHOICES] = {"operation", "computing", "waiting"};
    (void)watch;
    return change_list_make(choice == OF_OPERATIONS
                                ? changes_by_operation(comparison)
                                : changes_by_rank(comparison, choice == OF_WAITING),
                            headings[choice], QUANTITY_TIME);
}

/* It starts with the waiting, since a fix seldom changes the messages. */
static enum measure measure_for(int choice)
{
    return (enum measure)((MEASURE_WAITING + choice) % MEASURES);
}

static struct change_list list_matrix(const struct comparison *comparison, int choice,
                                      struct watch *watch)
{
    enum measure measure = measure_for(choice);
    return change_list_make(changes_by_pair(comparison, measure, watch), measure_name(measure),
                            measure_quantity(measure));
}

static bool update_profile(struct pane *pane)
{
    return update(pane, list_profile);
}

static bool update_matrix(struct pane *pane)
{
    return update(pane, list_matrix);
}

static void move(struct pane *pane, int lines)
{
    struct changes_state *state = panel_state(pane);
    change_list_move(&state->list, &pane->layout, lines);
}

static bool pick(struct pane *pane, int item)
{
    struct changes_state *state = panel_state(pane);
    state->list.current = item;
    return false;
}

static void next_choice(struct pane *pane, int choices)
{
    struct changes_state *state = panel_state(pane);
    state->choice = (state->choice + 1) % choices;
    state->generation = 0;
}

static void paint_with_foot(struct surface *surface, const struct changes_state *state,
                            const char *foot)
{
    struct box line = surface_line(surface, surface->layout->detail);
    paint_change_list(surface, &state->list, (const char *const[RUNS]){"A", "B"});
    grid_write_short(surface->grid, &line, foot, surface->theme->quiet);
}

static void paint_profile(struct surface *surface, const void *own)
{
    const struct changes_state *state = own;
    paint_with_foot(surface, state,
                    state->choice == OF_OPERATIONS
                        ? "Times of the average rank. They add up to its whole time."
                        : "The rank that changed the most comes first.");
}

static void paint_matrix(struct surface *surface, const void *state)
{
    paint_with_foot(surface, state,
                    "Sender → receiver. The pair that changed the most comes first.");
}

// clang-format off
static const struct action profile_actions[] = {
    {.keys = {'b'}, .help = "Operations, or ranks' times", .run = next_choice,
     .argument = PROFILE_CHOICES, .hint = {.text = "by rank or operation"}},
};

static const struct action matrix_actions[] = {
    {.keys = {'b'}, .help = "Next measure, such as bytes", .run = next_choice,
     .argument = MEASURES, .hint = {.text = "other measure"}},
};
// clang-format on

const struct panel profile_changes_panel = {
    .title = "Profile",
    .scope = SCOPE_FILTER,
    .actions = ACTION_TABLE(profile_actions),
    .applies = panel_is_paired,
    .state_size = sizeof(struct changes_state),
    .release = release,
    .update = update_profile,
    .paint = paint_profile,
    .move = move,
    .pick = pick,
};

const struct panel matrix_changes_panel = {
    .title = "Matrix",
    .scope = SCOPE_FILTER,
    .actions = ACTION_TABLE(matrix_actions),
    .applies = panel_is_paired,
    .state_size = sizeof(struct changes_state),
    .release = release,
    .update = update_matrix,
    .paint = paint_matrix,
    .move = move,
    .pick = pick,
};
