#include "ui/control/panel.h"

#include "ui/control/jump.h"
#include "ui/control/navigate.h"

enum { WHEEL_LINES = 3 };

void panel_next(struct view *view, int unused)
{
    (void)unused;
    view->panel = (view->panel + 1) % PANELS;
}

/* A filter that hides the place gives way, since the user asked to see it. */
static void go_to_problem(struct view *view)
{
    if (view->problems.lines.count == 0)
        return;
    const struct problem *problem = view->problems.lines.at[view->problems.current].problem;
    struct filter_error err;
    if (problem->container == NO_ID) {
        view_note(view, true, "This one has no place on the time line.");
        return;
    }
    if (!selection_has_container(view->scene->selection, problem->container) ||
        !selection_has_span(view->scene->selection, (struct span){problem->at, problem->at})) {
        history_add(&view->prompt.histories[PROMPT_FILTER], view->scene->filter);
        view_set_filter(view, "", &err);
    }
    view->panel = PANEL_TIME_LINE;
    navigate_remember(view);
    view->arrangement.fit_all = false;
    view_rearrange(view);
    jump_to_instant(view, problem->container, problem->at);
    view_note(view, false, "Line %llu: %s", (unsigned long long)problem->origin.line,
              problem->text);
}

static void click(struct view *view, int y)
{
    struct problem_list *list = &view->problems;
    struct box area = layout_panel(&view->layout);
    int line = list->top + y - area.y;
    if (!box_holds(area, area.x, y) || line >= (int)list->lines.count ||
        !list->lines.at[line].problem)
        return;
    if (line == list->current)
        go_to_problem(view);
    list->current = line;
}

static int lines_to_move(const struct view *view, uint32_t key)
{
    int page = layout_panel(&view->layout).height;
    int all = (int)view->problems.lines.count;
    const struct {
        uint32_t up, down;
        int lines;
    } moves[] = {{K_UP, K_DOWN, 1},
                 {'k', 'j', 1},
                 {MOUSE_WHEEL_UP, MOUSE_WHEEL_DOWN, WHEEL_LINES},
                 {K_PAGE_UP, K_PAGE_DOWN, page},
                 {K_HOME, K_END, all}};
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        if (key == moves[i].up || key == moves[i].down)
            return key == moves[i].up ? -moves[i].lines : moves[i].lines;
    return 0;
}

bool panel_handle(struct view *view, struct input_event event)
{
    if (event.key == K_TAB || event.key == 'q' || event.key == '?' || event.key == K_F1)
        return false;
    if (event.key == K_ENTER)
        go_to_problem(view);
    else if (event.key == K_ESCAPE)
        view->panel = PANEL_TIME_LINE;
    else if (event.key == MOUSE_PRESS)
        click(view, event.y);
    else
        problem_list_move(&view->problems, lines_to_move(view, event.key));
    problem_list_reveal(&view->problems, layout_panel(&view->layout).height);
    return true;
}
