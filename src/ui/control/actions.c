#include "ui/control/actions.h"

#include "ui/control/arrange.h"
#include "ui/control/jump.h"
#include "ui/control/navigate.h"
#include "ui/control/prompt.h"
#include "ui/screen/event.h"

static void open_help(struct view *view, int unused)
{
    (void)unused;
    view->help_open = true;
    view->scroll = 0;
}

static void scroll_pane(struct view *view, int direction)
{
    view->scroll += direction;
}

static void go_back(struct view *view, int unused)
{
    struct filter_error err;
    if (view->pane_open) {
        arrange_pane(view, unused);
    } else if (view->marked[0] || view->marked[1]) {
        view->marked[0] = view->marked[1] = false;
    } else if (view->scene->filter[0] != '\0') {
        history_add(&view->prompt.histories[PROMPT_FILTER], view->scene->filter);
        view_set_filter(view, "", &err);
        view_note(view, false, "Filter cleared; f then Up brings it back.");
    }
}

static void quit(struct view *view, int unused)
{
    (void)unused;
    view->quit = true;
}

/* clang-format off */
static const struct action actions[] = {
    {"Move", {K_LEFT, 'h'},       "Cursor left",                            navigate_column, -1, NULL, 0},
    {NULL,   {K_RIGHT, 'l'},      "Cursor right",                           navigate_column, 1, NULL, 0},
    {NULL,   {K_UP, 'k'},         "Row above",                              navigate_row, -1, NULL, 0},
    {NULL,   {K_DOWN, 'j'},       "Row below",                              navigate_row, 1, NULL, 0},
    {NULL,   {'H', K_SHIFT_LEFT}, "Pan left",                               navigate_pan, -1, NULL, 0},
    {NULL,   {'L', K_SHIFT_RIGHT},"Pan right",                              navigate_pan, 1, NULL, 0},
    {NULL,   {K_PAGE_UP},         "Page up",                                navigate_page, -1, NULL, 0},
    {NULL,   {K_PAGE_DOWN},       "Page down",                              navigate_page, 1, NULL, 0},
    {NULL,   {K_HOME},            "Start of the run",                       navigate_to_edge, -1, NULL, 0},
    {NULL,   {K_END},             "End of the run",                         navigate_to_edge, 1, NULL, 0},
    {NULL,   {'g'},               "Go to a rank, a time or a lane",         prompt_open, PROMPT_GO, NULL, 0},

    {"Zoom", {'+', '='},          "Zoom in at the cursor",                  navigate_zoom, 1, "", 2},
    {NULL,   {'-', '_'},          "Zoom out",                               navigate_zoom, -1, "zoom", 2},
    {NULL,   {'0'},               "Whole run",                              navigate_zoom_whole, 0, "whole run", 9},
    {NULL,   {'z'},               "Zoom to the marked range, or the state", navigate_zoom_to_selection, 0, NULL, 0},
    {NULL,   {'u'},               "Undo a zoom, pan or jump",               navigate_undo, 0, "undo", 10},

    {"Explore", {','},            "Previous state on the lane",             jump_to_state, -1, "", 8},
    {NULL,   {'.'},               "Next state on the lane",                 jump_to_state, 1, "step", 8},
    {NULL,   {'m'},               "Follow the message to its other end",    jump_to_peer, 0, "follow message", 4},
    {NULL,   {'M'},               "Next message on the lane",               jump_to_next_message, 0, NULL, 0},
    {NULL,   {K_ENTER},           "Open or close the details",              arrange_pane, 0, "details", 7},
    {NULL,   {'K'},               "Scroll the details up",                  scroll_pane, -1, NULL, 0},
    {NULL,   {'J'},               "Scroll the details down",                scroll_pane, 1, NULL, 0},
    {NULL,   {'/'},               "Search for a state or a lane",           prompt_open, PROMPT_SEARCH, "search", 6},
    {NULL,   {'n'},               "Next match",                             prompt_repeat_search, 1, NULL, 0},
    {NULL,   {'N'},               "Previous match",                         prompt_repeat_search, -1, NULL, 0},

    {"Select", {'f'},             "Filter, applied as you type",            prompt_open, PROMPT_FILTER, "filter", 3},
    {NULL,   {'['},               "Mark the start of a range",              navigate_mark, 0, "", 11},
    {NULL,   {']'},               "Mark its end",                           navigate_mark, 1, "mark", 11},
    {NULL,   {'e'},               "Export the range or window, filtered",   prompt_open, PROMPT_EXPORT, "export", 5},

    {"Show", {'a'},               "Arrows: automatic, all, or selected",    arrange_arrows, 0, "arrows", 12},
    {NULL,   {'F'},               "Fit all lanes into the window, or not",  arrange_fit_all, 0, "fit all", 13},
    {NULL,   {' '},               "Fold or unfold a host or other group",   arrange_fold, 0, NULL, 0},
    {NULL,   {'x'},               "Sub-rows for nested states and more",    arrange_expand, 0, NULL, 0},
    {NULL,   {'X'},               "The same for every lane",                arrange_expand, 1, NULL, 0},
    {NULL,   {'v'},               "Show or hide variables",                 arrange_variables, 0, NULL, 0},

    {"General", {'?', K_F1},      "Help",                                   open_help, 0, "help", 0},
    {NULL,   {K_ESCAPE},          "Close details, clear range, then filter",go_back, 0, NULL, 0},
    {NULL,   {'q'},               "Quit",                                   quit, 0, "quit", 1},
};
/* clang-format on */

struct action_list actions_all(void)
{
    return (struct action_list){actions, COUNT_OF(actions)};
}

const struct action *actions_find(uint32_t key)
{
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        for (size_t k = 0; k < MOST_KEYS; k++)
            if (key != 0 && actions[i].keys[k] == key)
                return &actions[i];
    return NULL;
}

void action_add_keys(struct buffer *out, const struct action *action, const char *separator)
{
    for (size_t k = 0; k < MOST_KEYS && action->keys[k] != 0; k++) {
        buffer_add_text(out, k > 0 ? separator : "");
        event_add_key_name(out, action->keys[k]);
    }
}
