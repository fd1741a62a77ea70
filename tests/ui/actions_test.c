#include "support/sample.h"
#include "support/screen.h"
#include "ui/dispatch.h"
#include "ui/keymap.h"
#include "ui/panels/panel.h"

#include <stdio.h>

SUITE(actions);

/* All that work in the panel. They are freed with the test. */
static keymap keys_in(size_t panel)
{
    keymap keys = keymap_common();
    keymap own = keymap_of_panel(panel);
    ARRAY_EACH (action, own)
        ARRAY_PUSH(keys, *action);
    ARRAY_FREE(own);
    keep(keys.at, memory_free);
    return keys;
}

Test(actions, no_key_is_bound_twice)
{
    for (size_t panel = 0; panels[panel]; panel++) {
        keymap keys = keys_in(panel);
        ARRAY_EACH (action, keys) {
            cr_assert_neq(action->keys[0], action->keys[1]);
            for (size_t i = 0; action_is_bound(action) && i < MOST_KEYS && action->keys[i]; i++)
                cr_assert_eq(keymap_find(&keys, action->keys[i]), action, "key %u in %s",
                             action->keys[i], panels[panel]->title);
        }
    }
}

Test(actions, every_key_of_a_panel_has_help_and_every_hint_has_a_key)
{
    for (size_t panel = 0; panels[panel]; panel++) {
        keymap keys = keys_in(panel);
        ARRAY_EACH (action, keys)
            cr_assert(keymap_find(&keys, action->keys[0]), "key %u in %s", action->keys[0],
                      panels[panel]->title);
        ARRAY_EACH (action, panels[panel]->actions)
            cr_assert_eq(action_is_bound(action), action->help || action->is_counterpart,
                         "key %u in %s", action->keys[0], panels[panel]->title);
    }
}

static void expect_keys_in(const char *text, const struct key_value_list *list)
{
    ARRAY_EACH (entry, list->entries)
        if (entry->label)
            expect_has(text, format("%-11s%s", entry->label, entry->text));
}

Test(actions, the_first_help_page_lists_the_time_lines_keys_and_later_ones_the_rest)
{
    struct screen *screen = screen_open(load_records(1, ""), 80, 24);
    struct key_value_list list = {0};
    press(screen, "?");
    char *pages = screen_text(screen);
    keymap_describe_time_line(&list);
    expect_keys_in(pages, &list);
    for (int page = 1; page < screen->app->help.pages; page++) {
        press(screen, "Down");
        pages = format("%s%s", pages, screen_text(screen));
    }
    keymap_describe_panels(&list);
    expect_keys_in(pages, &list);
    key_value_list_free(&list);
}

Test(actions, the_manual_lists_every_key)
{
    struct key_value_list list = {0};
    struct buffer table = {0};
    const char *section = "";
    keymap_describe_time_line(&list);
    keymap_describe_panels(&list);
    buffer_add_text(&table, "| | Keys | Action |\n|---|---|---|\n");
    ARRAY_EACH (entry, list.entries) {
        if (entry->label)
            buffer_printf(&table, "| %s | `%s` | %s |\n", section, entry->label, entry->text);
        section = entry->label ? "" : entry->text;
    }
    key_value_list_free(&list);
    keep(table.at, memory_free);
    if (!strstr(read_file(SOURCE_DIR "/docs/viewer.md"), format("%s\n", buffer_text(&table)))) {
        fputs(buffer_text(&table), stderr); /* a message of Criterion's would be cut short */
        cr_assert_fail("docs/viewer.md should hold the table above");
    }
}

static uint32_t random_key(size_t panel)
{
    keymap keys = keys_in(panel);
    return keys.at[random_below((int64_t)keys.count)].keys[0];
}

static struct input_event random_event(const struct app *app)
{
    uint32_t key = random_key(app_const_pane(app)->panel);
    if (random_below(5) == 0)
        key = MOUSE_PRESS + (uint32_t)random_below(MOUSE_WHEEL_DOWN - MOUSE_PRESS + 1);
    if (app->prompt.kind != PROMPT_NONE && random_below(3) == 0)
        key = random_below(2) ? K_ENTER : K_ESCAPE;
    return (struct input_event){key == 'q' ? '+' : key, random_below(app->width),
                                random_below(app->height)};
}

static void expect_cursor_on_screen(const struct pane *pane, int seed)
{
    const struct position *position = &pane->position;
    int column = viewport_column(position->viewport, position->cursor.at);
    int row = pane_row_index(pane);
    if (column < 0 || column >= pane->layout.lanes.width ||
        (row >= 0 && (row < position->top || row >= pane_end_row(pane))))
        cr_assert_fail("seed %d: the cursor is at row %d, column %d", seed, row, column);
}

Test(actions, the_cursor_stays_on_screen_whatever_is_pressed)
{
    lines files = split_lines(output_of("ls $SOURCE/tests/traces/*/*.{paje,trace,ept}"));
    for (int seed = 0; seed < 60; seed++) {
        random_seed(seed);
        const struct sample *sample = sample_make(100);
        const struct trace *trace =
            (size_t)seed < files.count ? load_file(files.at[seed]) : sample->trace;
        struct theme theme = theme_make(seed % 3 * 128, (enum glyph_set)(seed / 3 % 3), seed % 2);
        struct screen *screen = screen_open_with(trace, 80, 24, theme);
        for (int step = 0; step < 400; step++) {
            struct filter_error err;
            if (random_below(40) == 0)
                app_resize(screen->app, 30 + random_below(100), 8 + random_below(40));
            if (random_below(40) == 0 && screen->app->prompt.kind == PROMPT_NONE)
                pane_set_filter(screen_pane(screen), filter_make(sample).text, &err);
            dispatch_event(screen->app, random_event(screen->app));
            press(screen, "");
            expect_cursor_on_screen(screen_pane(screen), seed);
        }
    }
}
