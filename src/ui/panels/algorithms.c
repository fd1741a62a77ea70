/* A simulated run's times under each algorithm of its collectives, the fastest first. */
#include "ui/control/second_run.h"
#include "ui/paint/changes.h"
#include "ui/panels/panel.h"
#include "workspace/trials.h"

extern const struct panel algorithms_panel;

struct algorithms_state {
    unsigned generation; /* of the document that was tried, or 0 */
    struct change_list list;
};

static void release(void *own)
{
    change_rows_free(&((struct algorithms_state *)own)->list.rows);
}

/* It replays the trace many times, so Tab does not lead through it. */
static bool is_open(const struct pane *pane)
{
    return panels[pane->panel] == &algorithms_panel;
}

static bool update(struct pane *pane)
{
    struct algorithms_state *state = panel_state(pane);
    const struct document *document = pane->document;
    trial_list trials = {0};
    struct error err;
    if (state->generation == document->generation)
        return true;
    if (!trials_run(document->run, document->tried_key, document->progress, &trials, &err)) {
        pane_warn(pane, "No algorithms were tried: %s.", err.message);
        return false;
    }
    change_rows rows = {0};
    ARRAY_EACH (trial, trials)
        ARRAY_PUSH(rows, (struct change_row){
                             memory_string(trial->setting),
                             {(double)span_length(pane->trace->span), (double)trial->elapsed}});
    trials_free(&trials);
    release(state);
    *state = (struct algorithms_state){document->generation,
                                       change_list_make(rows, "--cfg", QUANTITY_TIME)};
    return true;
}

static void move(struct pane *pane, int lines)
{
    struct algorithms_state *state = panel_state(pane);
    change_list_move(&state->list, &pane->layout, lines);
}

static bool pick(struct pane *pane, int item)
{
    struct algorithms_state *state = panel_state(pane);
    return panel_pick(&state->list.current, item);
}

static void open_beside(struct app *app, int unused)
{
    (void)unused;
    const struct algorithms_state *state = panel_state(app_pane(app));
    char *setting =
        memory_string(state->list.rows.at[state->list.current].name); /* its pane may close */
    struct error err;
    if (!second_run_with_setting(app, setting, &err))
        pane_warn(app_pane(app), "Not run again: %s", err.message);
    memory_free(setting);
}

static void paint(struct surface *surface, const void *own)
{

    paint_change_list(surface, &((const struct algorithms_state *)own)->list,
                      (const char *const[RUNS]){"now", "with it"});
    surface_message(surface, surface->layout->detail, trials_caveat(surface->trace),
                    surface->theme->quiet);
}

// clang-format off
static const struct action actions[] = {
    {.keys = {K_ENTER}, .help = "Open it beside this run", .run_in_app = open_beside,
     .hint = {.text = "open beside this run"}},
};
// clang-format on

const struct panel algorithms_panel = {
    .title = "Algorithms",
    .scope = SCOPE_FILE,
    .actions = ACTION_TABLE(actions),
    .applies = is_open,
    .state_size = sizeof(struct algorithms_state),
    .release = release,
    .update = update,
    .paint = paint,
    .move = move,
    .pick = pick,
};
