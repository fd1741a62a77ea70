/* The profile of two runs: both values and the change, the largest first. */
#include "ui/paint/changes.h"
#include "ui/panels/panel.h"
#include "ui/state/pair.h"

enum profile_choice { OF_OPERATIONS, OF_COMPUTING, OF_WAITING, PROFILE_CHOICES };

static const char *const headings[PROFILE_CHOICES] = {"operation", "computing", "waiting"};

struct changes_state {
    unsigned generation; /* of the comparison that the list is from, or 0 */
    enum profile_choice choice;
    struct change_list list;
};

static void release(void *own)
{
    change_rows_free(&((struct changes_state *)own)->list.rows);
}

static bool update(struct pane *pane)
{
    struct changes_state *state = panel_state(pane);
    const struct comparison *comparison = pair_need_comparison(pane->pair);
    if (comparison && state->generation != pane->pair->generation) {
        release(state);
        state->list =
            change_list_make(state->choice == OF_OPERATIONS
                                 ? changes_by_operation(comparison)
                                 : changes_by_rank(comparison, state->choice == OF_WAITING),
                             headings[state->choice], QUANTITY_TIME);
        state->generation = pane->pair->generation;
    }
    return comparison != NULL;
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

static void next_choice(struct pane *pane, int unused)
{
    (void)unused;
    struct changes_state *state = panel_state(pane);
    state->choice = (state->choice + 1) % PROFILE_CHOICES;
    state->generation = 0;
}

static const char *choice(const void *own, uint32_t key)
{
    return key == 'b' ? headings[((const struct changes_state *)own)->choice] : NULL;
}

static void paint(struct surface *surface, const void *own)
{
    const struct changes_state *state = own;
    struct box line = surface_line(surface, surface->layout->detail);
    paint_change_list(surface, &state->list, (const char *const[RUNS]){"A", "B"});
    grid_write_short(surface->grid, &line,
                     state->choice == OF_OPERATIONS
                         ? "Times of the average rank. They add up to its whole time."
                         : "The rank that changed the most comes first.",
                     surface->theme->quiet);
}

// clang-format off
static const struct action actions[] = {
    {.keys = {'b'}, .help = "Operations, or ranks' times", .run = next_choice,
     .hint = {.text = "by rank or operation"}},
};
// clang-format on

const struct panel profile_changes_panel = {
    .title = "Profile",
    .scope = SCOPE_FILTER,
    .actions = ACTION_TABLE(actions),
    .applies = panel_is_paired,
    .state_size = sizeof(struct changes_state),
    .release = release,
    .update = update,
    .paint = paint,
    .move = move,
    .pick = pick,
    .choice = choice,
};
