#include "ui/control/jump.h"
#include "ui/control/navigate.h"
#include "ui/control/panel_internal.h"

#include <ctype.h>

static void move(struct view *view, int lines)
{
    problem_list_move(&view->problems, lines);
}

static bool pick(struct view *view, int item)
{
    return item < (int)view->problems.lines.count && view->problems.lines.at[item].problem &&
           panel_pick(&view->problems.current, item);
}

static void go_to_problem(struct view *view)
{
    if (view->problems.lines.count == 0)
        return;
    const struct problem *problem = view->problems.lines.at[view->problems.current].problem;
    if (problem->container == NO_ID) {
        view_note(view, true, "This one has no place on the time line.");
        return;
    }
    jump_uncover(view, problem->container, problem->at);
    view->panel = PANEL_TIME_LINE;
    navigate_remember(view);
    view->arrangement.fit_all = false;
    view_rearrange(view);
    jump_to_instant(view, problem->container, problem->at);
    struct number_text place = origin_place(problem->origin);
    view_note(view, false, "%c%s: %s", toupper((unsigned char)place.text[0]), place.text + 1,
              problem->text);
}

const struct panel_keys problems_keys = {NULL, move, pick, go_to_problem, NULL};
