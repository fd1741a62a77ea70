#include "ui/control/actions.h"

#include "ui/control/arrange.h"
#include "ui/control/causes.h"
#include "ui/control/jump.h"
#include "ui/control/navigate.h"
#include "ui/control/panel.h"
#include "ui/control/prompt.h"
#include "ui/control/reload.h"
#include "ui/screen/event.h"

static void open_help(struct view *view, int unused)
{
    (void)unused;
    view->help_open = true;
    view->page = 0;
}

static void turn_page(struct view *view, int direction)
{
    view->page += direction;
}

static void go_back(struct view *view, int unused)
{
    struct filter_error err;
    if (view->details_open) {
        arrange_details(view, unused);
    } else if (view->marked[0] || view->marked[1]) {
        view->marked[0] = view->marked[1] = false;
    } else if (view->shows_path) {
        view->shows_path = false;
    } else if (view->filtered->filter[0] != '\0') {
        history_add(&view->prompt.histories[PROMPT_FILTER], view->filtered->filter);
        view_set_filter(view, "", &err);
        view_note(view, false, "Filter cleared; f then Up brings it back.");
    }
}

static void quit(struct view *view, int unused)
{
    (void)unused;
    view->quit = true;
}

static const struct action actions[] = {
    {"Move", {K_LEFT, 'h'}, "Move in time", navigate_column, -1, NULL, 0},
    {NULL, {K_RIGHT, 'l'}, NULL, navigate_column, 1, NULL, 0},
    {NULL, {K_UP, 'k'}, "Move across rows", navigate_row, -1, NULL, 0},
    {NULL, {K_DOWN, 'j'}, NULL, navigate_row, 1, NULL, 0},
    {NULL, {'H', K_SHIFT_LEFT}, "Pan", navigate_pan, -1, NULL, 0},
    {NULL, {'L', K_SHIFT_RIGHT}, NULL, navigate_pan, 1, NULL, 0},
    {NULL, {K_PAGE_UP}, "Scroll the rows", navigate_page, -1, NULL, 0},
    {NULL, {K_PAGE_DOWN}, NULL, navigate_page, 1, NULL, 0},
    {NULL, {K_HOME}, "Start, end of the run", navigate_to_edge, -1, NULL, 0},
    {NULL, {K_END}, NULL, navigate_to_edge, 1, NULL, 0},
    {NULL, {'g'}, "Go to a rank, time or lane", prompt_open, PROMPT_GO, NULL, 0},

    {"Zoom", {'+', '='}, "Zoom in, out", navigate_zoom, 1, "", 2},
    {NULL, {'-', '_'}, NULL, navigate_zoom, -1, "zoom", 2},
    {NULL, {'0'}, "The whole run", navigate_zoom_whole, 0, "whole run", 13},
    {NULL, {'z'}, "To the range, or the state", navigate_zoom_to_selection, 0, NULL, 0},
    {NULL, {'u'}, "Undo a zoom, pan or jump", navigate_undo, 0, "undo", 14},

    {"Explore", {','}, "Previous, next state", jump_to_state, -1, "", 12},
    {NULL, {'.'}, NULL, jump_to_state, 1, "step", 12},
    {NULL, {'m'}, "Follow message; next one", jump_to_peer, 0, "message", 8},
    {NULL, {'M'}, NULL, jump_to_next_message, 0, NULL, 0},
    {NULL, {'w'}, "A wait's cause, root cause", causes_follow_wait, 0, "why", 5},
    {NULL, {'W'}, NULL, causes_follow_wait, 1, NULL, 0},
    {NULL, {'c'}, "Critical path on or off", causes_toggle_path, 0, "critical path", 11},
    {NULL, {'d'}, "Findings, file's problems", panel_toggle, PANEL_FINDINGS, "diagnose", 4},
    {NULL, {'p'}, NULL, panel_toggle, PANEL_PROBLEMS, NULL, 0},
    {NULL, {K_ENTER}, "Open or close the details", arrange_details, 0, "details", 10},
    {NULL, {'J'}, "Page through the details", turn_page, 1, NULL, 0},
    {NULL, {'K'}, NULL, turn_page, -1, NULL, 0},

    {"Find and save", {'/'}, "Search for a state or lane", prompt_open, PROMPT_SEARCH, "search", 9},
    {NULL, {'n'}, "Next, previous match", prompt_repeat_search, 1, NULL, 0},
    {NULL, {'N'}, NULL, prompt_repeat_search, -1, NULL, 0},
    {NULL, {'f'}, "Filter, applied as you type", prompt_open, PROMPT_FILTER, "filter", 3},
    {NULL, {'['}, "Mark a range's start, end", navigate_mark, 0, "", 15},
    {NULL, {']'}, NULL, navigate_mark, 1, "mark", 15},
    {NULL, {'e'}, "Export the range or window", prompt_open, PROMPT_EXPORT, "export", 7},
    {NULL, {'y'}, "Copy command for this view", reload_copy_command, 0, NULL, 0},

    {"Show", {K_TAB}, "Next, previous panel", panel_next, 1, "panels", 6},
    {NULL, {K_SHIFT_TAB}, NULL, panel_next, -1, NULL, 0},
    {NULL, {'a'}, "Arrows: auto, all, selected", arrange_arrows, 0, "arrows", 16},
    {NULL, {'F'}, "Fit all lanes on screen", arrange_fit_all, 0, "fit all", 17},
    {NULL, {' '}, "Fold a host or other group", arrange_fold, 0, NULL, 0},
    {NULL, {'x'}, "Sub-rows: this lane, all", arrange_expand, 0, NULL, 0},
    {NULL, {'X'}, NULL, arrange_expand, 1, NULL, 0},
    {NULL, {'v'}, "Show or hide variables", arrange_variables, 0, NULL, 0},

    {"General", {'?', K_F1}, "Help", open_help, 0, "help", 0},
    {NULL, {'r'}, "Reload; rerun with a --cfg", reload_trace, 0, NULL, 0},
    {NULL, {'R'}, NULL, prompt_open, PROMPT_RERUN, NULL, 0},
    {NULL, {K_ESCAPE}, "Drop details, range, filter", go_back, 0, NULL, 0},
    {NULL, {'q'}, "Quit", quit, 0, "quit", 1},
};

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

static void add_keys(struct buffer *out, const struct action *action, size_t choice)
{
    event_add_key_name(out, action->keys[choice]);
    if (action + 1 < actions + COUNT_OF(actions) && !action[1].help) {
        buffer_add_byte(out, ' ');
        event_add_key_name(out, action[1].keys[choice]);
    }
}

void action_describe(const struct action *action, struct buffer *keys, struct buffer *help)
{
    buffer_clear(keys);
    buffer_clear(help);
    add_keys(keys, action, 0);
    buffer_add_text(help, action->help);
    if (action->keys[1] != 0) {
        buffer_add_text(help, " (or ");
        add_keys(help, action, 1);
        buffer_add_byte(help, ')');
    }
}
