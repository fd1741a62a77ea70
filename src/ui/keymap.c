#include "ui/keymap.h"

#include "ui/control/navigate.h"
#include "ui/control/prompt.h"
#include "ui/control/reload.h"
#include "ui/control/second_run.h"
#include "ui/panels/source.h"
#include "ui/view_text.h"

/* More than any list has, and safe to add to a line's number. */
enum { ALL_LINES = 1 << 30 };

extern const struct panel algorithms_panel, matrix_changes_panel;

static void next_panel(struct pane *pane, int direction)
{
    int count = (int)panel_count();
    size_t next = pane->panel;
    do
        next = (size_t)(((int)next + count + direction) % count);
    while (!panel_applies(next, pane));
    pane->panel = next;
}

/* A panel and its form for two runs share their key. */
static void toggle_panel(struct pane *pane, int key)
{
    size_t panel = 0;
    while (panels[panel + 1] &&
           (panels[panel]->key != (uint32_t)key || !panel_applies(panel, pane)))
        panel++;
    pane->panel = pane->panel == panel ? TIME_LINE : panel;
}

static bool is_first_with_key(size_t panel)
{
    size_t first = 0;
    while (panels[first]->key != panels[panel]->key)
        first++;
    return panels[panel]->key != 0 && first == panel;
}

static void open_algorithms(struct pane *pane, int unused)
{
    (void)unused;
    panel_open(pane, &algorithms_panel);
}

/* The finding that is picked in a panel, or else the first of the run. */
static void predict(struct app *app, int unused)
{
    (void)unused;
    struct pane *pane = app_pane(app);
    const struct finding *finding = NULL;
    panel_update(pane);
    if (panels[pane->panel]->finding)
        finding = panels[pane->panel]->finding(&pane);
    else if (!document_need(pane->document, RUN_DIAGNOSIS))
        return;
    else if (pane->document->run->analysis.diagnosis->findings.count > 0)
        finding = pane->document->run->analysis.diagnosis->findings.at;
    second_run_without(app, pane, finding);
}

static bool has_finding(const struct pane *pane)
{
    const struct diagnosis *diagnosis = pane->document->run->analysis.diagnosis;
    return !pane->pair && diagnosis && diagnosis->findings.count > 0;
}

static void close_panel(struct pane *pane, int unused)
{
    (void)unused;
    pane->panel = panel_is_open(pane, &source_panel) ? pane->source.came_from : TIME_LINE;
}

static void move_by_lines(struct pane *pane, int lines)
{
    if (panels[pane->panel]->move)
        panels[pane->panel]->move(pane, lines);
}

static void move_by_page(struct pane *pane, int direction)
{
    move_by_lines(pane, direction * layout_list(&pane->layout).height);
}

static void open_help(struct app *app, int unused)
{
    (void)unused;
    app->help_open = true;
    app->help_page = 0;
    app_pane(app)->details_page = 0;
}

static void quit(struct app *app, int unused)
{
    (void)unused;
    app->quit = true;
}

static bool follows_filter(const struct pane *pane)
{
    return panels[pane->panel]->scope != SCOPE_FILE;
}

// clang-format off
/* Their hints are those of the time line. */
static const struct action common_actions[] = {
    {.keys = {K_TAB}, .help = "Next, previous panel", .run = next_panel, .argument = 1,
     .hint = {.text = "panels", .rank = 6}},
    {.keys = {K_SHIFT_TAB}, .is_counterpart = true, .run = next_panel, .argument = -1},
    {.keys = {'f'}, .help = "Filter, applied as you type",
     .run_in_app = prompt_open, .argument = PROMPT_FILTER, .hint = {.text = "filter", .rank = 3}},
    {.keys = {'V'}, .help = "View, edit the source", .run_in_app = source_toggle,
     .hint = {.text = "source", .rank = 4, .applies = source_is_known}},
    {.keys = {'E'}, .is_counterpart = true, .run_in_app = source_edit},
    {.keys = {'0'}, .help = "The whole run, or its focus", .run = navigate_zoom_whole,
     .hint = {.text = "whole run", .rank = 13}},
    {.keys = {'y'}, .help = "Copy command for this view", .run_in_app = view_text_copy_command},
    {.keys = {'r'}, .help = "Reload; rerun with a --cfg", .run_in_app = reload_trace},
    {.keys = {'R'}, .is_counterpart = true, .run_in_app = prompt_open, .argument = PROMPT_RERUN},
    {.keys = {'?', K_F1}, .help = "Help", .run_in_app = open_help,
     .hint = {.text = "help", .rank = HINT_FIRST}},
    {.keys = {'q'}, .help = "Quit", .run_in_app = quit,
     .hint = {.text = "quit", .rank = HINT_LAST}},
};

/* They work everywhere too, but the first page of the help has no room for them. */
static const struct action pair_actions[] = {
    {.keys = {'P'}, .help = "Predict without the finding", .run_in_app = predict,
     .hint = {.text = "predict", .rank = 4, .applies = has_finding}},
    {.keys = {'C'}, .help = "Predict any change", .run_in_app = prompt_open,
     .argument = PROMPT_WHAT_IF},
    {.keys = {'A'}, .help = "Try other algorithms", .run = open_algorithms},
    {.keys = {'o'}, .help = "Go to the other run", .run_in_app = second_run_switch,
     .hint = {.text = "other run", .rank = 3, .applies = panel_is_paired}},
    {.keys = {'t'}, .help = "Tie: time, iteration, none", .run_in_app = second_run_tie,
     .hint = {.text = "tie", .rank = 3, .applies = panel_is_paired}},
    {.keys = {'O'}, .help = "Close the second run", .run_in_app = second_run_close},
};

/* For every panel but the time line. Their hints follow the panel's own. */
static const struct action list_actions[] = {
    {.keys = {K_UP, 'k'}, .help = "Pick a row", .run = move_by_lines, .argument = -1},
    {.keys = {K_DOWN, 'j'}, .is_counterpart = true, .run = move_by_lines, .argument = 1},
    {.keys = {K_PAGE_UP}, .help = "Move by a page", .run = move_by_page, .argument = -1},
    {.keys = {K_PAGE_DOWN}, .is_counterpart = true, .run = move_by_page, .argument = 1},
    {.keys = {K_HOME}, .help = "First, last row", .run = move_by_lines, .argument = -ALL_LINES},
    {.keys = {K_END}, .is_counterpart = true, .run = move_by_lines, .argument = ALL_LINES},
    {.keys = {'?'}, .hint = {.text = "help", .rank = HINT_FIRST}},
    {.keys = {K_TAB}, .hint = {.text = "next", .rank = HINT_LAST}},
    {.keys = {K_ESCAPE}, .help = "Go back", .run = close_panel,
     .hint = {.text = "back", .rank = HINT_LAST}},
    {.keys = {'f'}, .hint = {.text = "filter", .rank = HINT_LAST, .applies = follows_filter}},
    {.keys = {'q'}, .hint = {.text = "quit", .rank = HINT_LAST}},
};
// clang-format on

static const struct action_table common_table = ACTION_TABLE(common_actions);
static const struct action_table pair_table = ACTION_TABLE(pair_actions);
static const struct action_table list_table = ACTION_TABLE(list_actions);

static void add_table(keymap *keys, struct action_table table)
{
    ARRAY_EACH (action, table)
        ARRAY_PUSH(*keys, *action);
}

keymap keymap_common(void)
{
    keymap keys = {0};
    add_table(&keys, common_table);
    for (size_t i = 0; panels[i]; i++)
        if (is_first_with_key(i))
            ARRAY_PUSH(keys, (struct action){.keys = {panels[i]->key},
                                             .hint = panels[i]->hint,
                                             .run = toggle_panel,
                                             .argument = (int)panels[i]->key});
    add_table(&keys, pair_table);
    return keys;
}

keymap keymap_of_panel(size_t panel)
{
    keymap keys = {0};
    add_table(&keys, panels[panel]->actions);
    if (panel != TIME_LINE)
        add_table(&keys, list_table);
    return keys;
}

const struct action *keymap_find(const keymap *keys, uint32_t key)
{
    ARRAY_EACH (action, *keys)
        for (size_t i = 0; i < MOST_KEYS && action->keys[i] != 0; i++)
            if (action->keys[i] == key && action_is_bound(action))
                return action;
    return NULL;
}

/* `choice` picks the usual key or the other one. */
static void add_key_names(struct buffer *out, struct action_table table, size_t row, size_t choice)
{
    event_add_key_name(out, table.at[row].keys[choice]);
    if (row + 1 < table.count && table.at[row + 1].is_counterpart) {
        buffer_add_byte(out, ' ');
        event_add_key_name(out, table.at[row + 1].keys[choice]);
    }
}

static void describe_row(struct key_value_list *list, struct action_table table, size_t row)
{
    struct buffer keys = {0};
    struct buffer help = {0};
    add_key_names(&keys, table, row, 0);
    buffer_add_text(&help, table.at[row].help);
    if (table.at[row].keys[1] != 0) {
        buffer_add_text(&help, " (or ");
        add_key_names(&help, table, row, 1);
        buffer_add_byte(&help, ')');
    }
    key_value_list_add(list, buffer_text(&keys), "%s", buffer_text(&help));
    buffer_free(&keys);
    buffer_free(&help);
}

static void describe_table(struct key_value_list *list, struct action_table table)
{
    for (size_t row = 0; row < table.count; row++) {
        if (table.at[row].section)
            key_value_list_add_heading(list, "%s", table.at[row].section);
        if (table.at[row].help)
            describe_row(list, table, row);
    }
}

/* They share a line, so that the time line's keys still fit on one page of 80x24. */
static void describe_opening_keys(struct key_value_list *list)
{
    struct buffer keys = {0};
    struct buffer titles = {0};
    for (size_t i = 0; panels[i]; i++) {
        if (!is_first_with_key(i))
            continue;
        buffer_add_text(&keys, keys.length > 0 ? " " : "");
        event_add_key_name(&keys, panels[i]->key);
        buffer_printf(&titles, "%s%s", titles.length > 0 ? ", " : "", panels[i]->title);
    }
    key_value_list_add(list, buffer_text(&keys), "%s", buffer_text(&titles));
    buffer_free(&keys);
    buffer_free(&titles);
}

void keymap_describe_time_line(struct key_value_list *list)
{
    describe_table(list, panels[TIME_LINE]->actions);
    key_value_list_add_heading(list, "In every panel");
    describe_opening_keys(list);
    describe_table(list, common_table);
}

void keymap_describe_panels(struct key_value_list *list)
{
    key_value_list_add_heading(list, "Two runs");
    describe_table(list, pair_table);
    key_value_list_add_heading(list, "In all panels but the time line");
    describe_table(list, list_table);
    for (size_t i = TIME_LINE + 1; panels[i]; i++) {
        if (panels[i] == &matrix_changes_panel) /* it has the keys of the matrix */
            continue;
        key_value_list_add_heading(list, "%s%s", panels[i]->title,
                                   panels[i]->applies == panel_is_paired ? " of two runs" : "");
        describe_table(list, panels[i]->actions);
    }
}
