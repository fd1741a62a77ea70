#include "ui/control/dispatch.h"

#include "ui/control/actions.h"
#include "ui/control/mouse.h"
#include "ui/control/panel.h"
#include "ui/control/prompt.h"

static int page_step(uint32_t key)
{
    switch (key) {
    case K_UP:
    case 'k':
    case K_PAGE_UP:
    case MOUSE_WHEEL_UP:
        return -1;
    case K_DOWN:
    case 'j':
    case K_PAGE_DOWN:
    case ' ':
    case MOUSE_WHEEL_DOWN:
        return 1;
    default:
        return 0;
    }
}

static void handle_help(struct view *view, uint32_t key)
{
    view->page = MAX(0, view->page + page_step(key));
    if (page_step(key) == 0 && key < MOUSE_PRESS) {
        view->help_open = false;
        view->page = 0;
    }
}

static void run_action(struct view *view, uint32_t key)
{
    const struct action *action = actions_find(key);
    struct cursor before = view->position.cursor;
    if (action)
        action->run(view, action->argument);
    else
        view_note(view, false, "That key does nothing; ? lists them all.");
    if (before.at != view->position.cursor.at ||
        before.container != view->position.cursor.container)
        view->page = 0;
}

void dispatch_event(void *context, struct input_event event)
{
    struct view *view = context;
    bool is_mouse = event.key >= MOUSE_PRESS;
    if (view->quit)
        return;
    if (event.key != MOUSE_RELEASE)
        buffer_clear(&view->note);
    if (!view->help_open && view->prompt.kind == PROMPT_NONE && view->panel != PANEL_TIME_LINE &&
        panel_handle(view, event))
        return;
    if (view->help_open)
        handle_help(view, event.key);
    else if (view->prompt.kind != PROMPT_NONE && !is_mouse)
        prompt_handle(view, event.key);
    else if (view->prompt.kind == PROMPT_NONE && is_mouse)
        mouse_handle(view, event);
    else if (!is_mouse)
        run_action(view, event.key);
}
