#include "ui/dispatch.h"

#include "ui/control/mouse.h"
#include "ui/control/prompt.h"
#include "ui/help.h"
#include "ui/keymap.h"
#include "ui/panels/panel.h"

/* False if the key is not bound there. It frees the keymap. */
static bool run_key(struct app *app, keymap keys, uint32_t key)
{
    const struct action *action = keymap_find(&keys, key);
    bool is_bound = action != NULL;
    if (is_bound && action->run)
        action->run(app_pane(app), action->argument);
    else if (is_bound)
        action->run_in_app(app, action->argument);
    ARRAY_FREE(keys);
    return is_bound;
}

/* A panel acts on its analysis, which keys that piled up may have outdated. False if that closes
 * it. */
static bool stays_open(struct pane *pane)
{
    size_t panel = pane->panel;
    panel_update(pane);
    return pane->panel == panel;
}

static void handle_key(struct app *app, uint32_t key)
{
    struct pane *pane = app_pane(app);
    struct cursor before = pane->position.cursor;
    bool on_time_line = pane->panel == TIME_LINE;
    if (!run_key(app, keymap_common(), key) && stays_open(pane) &&
        !run_key(app, keymap_of_panel(pane->panel), key))
        pane_note(pane, on_time_line ? "That key does nothing; ? lists them all."
                                     : "That key does nothing here; Esc goes to the time line.");
    pane = app_pane(app); /* the key may have closed the other */
    const struct cursor *cursor = &pane->position.cursor;
    if (on_time_line && (before.at != cursor->at || before.container != cursor->container))
        pane->details_page = 0;
}

static bool click_tab(struct app *app, struct input_event event)
{
    ARRAY_EACH (target, app->targets) {
        if (target->kind == CLICK_TAB && box_holds(target->box, event.x, event.y)) {
            app_pane(app)->panel = target->panel;
            return true;
        }
    }
    return false;
}

static void click(struct app *app, struct input_event event)
{
    struct pane *pane = app_pane(app);
    const struct panel *panel = panels[pane->panel];
    ARRAY_EACH (target, app->targets) {
        if (!box_holds(target->box, event.x, event.y))
            continue;
        if (target->panel == pane->panel && panel->pick && panel->pick(pane, target->item))
            run_key(app, keymap_of_panel(pane->panel), K_ENTER);
        return;
    }
}

/* A drag stays with the pane that it began in. */
static void focus_under_mouse(struct app *app, struct input_event event)
{
    if (event.key == MOUSE_DRAG || event.key == MOUSE_RELEASE)
        return;
    for (size_t i = 0; i < app->panes.count; i++)
        if (!app->panes.at[i]->is_hidden && box_holds(app->panes.at[i]->box, event.x, event.y))
            app_focus(app, i);
}

static void handle_mouse(struct app *app, struct input_event event)
{
    focus_under_mouse(app, event);
    struct pane *pane = app_pane(app);
    const struct panel *panel = panels[pane->panel];
    if (!stays_open(pane))
        return;
    if (event.key == MOUSE_PRESS && click_tab(app, event))
        return;
    if (panel->mouse)
        panel->mouse(pane,
                     (struct input_event){event.key, event.x - pane->box.x, event.y - pane->box.y});
    else if (event.key == MOUSE_PRESS)
        click(app, event);
    else if (panel->move && (event.key == MOUSE_WHEEL_UP || event.key == MOUSE_WHEEL_DOWN))
        panel->move(pane, event.key == MOUSE_WHEEL_UP ? -WHEEL_LINES : WHEEL_LINES);
}

void dispatch_event(void *context, struct input_event event)
{
    struct app *app = context;
    bool has_prompt = app->prompt.kind != PROMPT_NONE;
    if (app->quit)
        return;
    app->is_touched = true;
    /* A key means the same however soon it follows a filter. */
    app_settle_filters(app, !has_prompt);
    if (event.key != MOUSE_RELEASE)
        buffer_clear(&app_pane(app)->note);
    if (app->help_open)
        help_handle(app, event);
    else if (has_prompt && !event_is_mouse(event))
        prompt_handle(app, event.key);
    else if (!has_prompt && event_is_mouse(event))
        handle_mouse(app, event);
    else if (!has_prompt)
        handle_key(app, event.key);
    app_settle_panes(app);
}
