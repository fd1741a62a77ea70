#include "ui/control/panel_internal.h"

enum { WHEEL_LINES = 3, ALL_LINES = 1 << 30 };

static const struct panel_keys *const keys_of[PANELS] = {[PANEL_PROFILE] = &profile_keys,
                                                         [PANEL_MATRIX] = &matrix_keys,
                                                         [PANEL_FINDINGS] = &findings_keys,
                                                         [PANEL_PROBLEMS] = &problems_keys};

void panel_next(struct view *view, int direction)
{
    view->panel = (enum panel)(((int)view->panel + PANELS + direction) % PANELS);
}

void panel_toggle(struct view *view, int panel)
{
    view->panel = view->panel == (enum panel)panel ? PANEL_TIME_LINE : (enum panel)panel;
}

void panel_settle(struct view *view)
{
    const struct panel_keys *keys = keys_of[view->panel];
    if (keys && keys->prepare && !keys->prepare(view))
        view->panel = PANEL_TIME_LINE;
    else if (keys)
        keys->move(view, 0); /* the list may have shrunk */
    if (view->shows_path && view->panel == PANEL_TIME_LINE)
        view->shows_path = analysis_cache_need_diagnosis(view, false);
}

bool panel_narrow(struct view *view, const char *terms)
{
    struct buffer filter = {0};
    struct filter_error err;
    const char *old = view->filtered->filter;
    buffer_printf(&filter, "%s%s%s", old, old[0] && !strstr(old, terms) ? " " : "",
                  strstr(old, terms) ? "" : terms);
    bool valid = view_set_filter(view, buffer_text(&filter), &err);
    if (valid) {
        history_add(&view->prompt.histories[PROMPT_FILTER], buffer_text(&filter));
        view->panel = PANEL_TIME_LINE;
    }
    view_note(view, !valid, "%s", valid ? "Filtered. Esc clears the filter." : err.error.message);
    buffer_free(&filter);
    return valid;
}

static void click(struct view *view, struct input_event event)
{
    const struct panel_keys *keys = keys_of[view->panel];
    ARRAY_EACH (target, view->panels.targets) {
        if (!box_holds(target->box, event.x, event.y))
            continue;
        if (target->item < 0)
            view->panel = target->panel;
        else if (target->panel == view->panel && keys->pick(view, target->item))
            keys->enter(view);
        return;
    }
}

static int lines_to_move(const struct view *view, uint32_t key)
{
    const struct {
        uint32_t up, down;
        int lines;
    } moves[] = {{K_UP, K_DOWN, 1},
                 {'k', 'j', 1},
                 {MOUSE_WHEEL_UP, MOUSE_WHEEL_DOWN, WHEEL_LINES},
                 {K_PAGE_UP, K_PAGE_DOWN, layout_problems(&view->layout).height},
                 {K_HOME, K_END, ALL_LINES}};
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        if (key == moves[i].up || key == moves[i].down)
            return key == moves[i].up ? -moves[i].lines : moves[i].lines;
    return 0;
}

static bool works_everywhere(uint32_t key)
{
    return key == K_TAB || key == K_SHIFT_TAB || key == K_F1 ||
           (key < 128 && strchr("q?dpfrRy0", (int)key));
}

bool panel_handle(struct view *view, struct input_event event)
{
    if (works_everywhere(event.key))
        return false;
    panel_settle(view);
    const struct panel_keys *keys = keys_of[view->panel];
    if (!keys || event.key == K_ESCAPE)
        view->panel = PANEL_TIME_LINE;
    else if (event.key == K_ENTER)
        keys->enter(view);
    else if (event.key == MOUSE_PRESS)
        click(view, event);
    else if (lines_to_move(view, event.key) != 0)
        keys->move(view, lines_to_move(view, event.key));
    else if (event.key < MOUSE_PRESS && !(keys->other && keys->other(view, event.key)))
        view_note(view, false, "That key does nothing here; Esc goes to the time line.");
    return true;
}
