#include "support/sample.h"
#include "support/screen.h"
#include "ui/control/actions.h"
#include "ui/control/dispatch.h"

SUITE(actions);

Test(actions, no_key_is_bound_twice)
{
    struct action_list actions = actions_all();
    ARRAY_EACH (action, actions)
        for (size_t i = 0; i < MOST_KEYS && action->keys[i] != 0; i++)
            cr_assert_eq(actions_find(action->keys[i]), action, "key %u", action->keys[i]);
}

Test(actions, the_manual_and_the_first_help_page_list_every_key)
{
    struct action_list actions = actions_all();
    struct screen *screen = screen_open(load_records(1, ""), 80, 24);
    struct buffer table = {0};
    struct buffer keys = {0};
    struct buffer help = {0};
    press(screen, "?");
    buffer_add_text(&table, "| | Keys | Action |\n|---|---|---|\n");
    ARRAY_EACH (action, actions) {
        if (!action->help)
            continue;
        action_describe(action, &keys, &help);
        buffer_printf(&table, "| %s | `%s` | %s |\n", action->section ? action->section : "",
                      buffer_text(&keys), buffer_text(&help));
        expect_has(screen_text(screen), format("%-11s%s", buffer_text(&keys), buffer_text(&help)));
    }
    cr_assert(strstr(read_file(SOURCE_DIR "/docs/viewer.md"), format("%s\n", buffer_text(&table))),
              "docs/viewer.md should hold this table:\n%s", buffer_text(&table));
    buffer_free(&table);
    buffer_free(&keys);
    buffer_free(&help);
}

static struct input_event random_event(const struct view *view)
{
    struct action_list actions = actions_all();
    uint32_t key = actions.at[random_below((int64_t)actions.count)].keys[0];
    if (random_below(5) == 0)
        key = MOUSE_PRESS + (uint32_t)random_below(MOUSE_WHEEL_DOWN - MOUSE_PRESS + 1);
    if (view->prompt.kind != PROMPT_NONE && random_below(3) == 0)
        key = random_below(2) ? K_ENTER : K_ESCAPE;
    return (struct input_event){key == 'q' ? '+' : key, random_below(view->width),
                                random_below(view->height)};
}

static void expect_cursor_on_screen(const struct view *view, int seed)
{
    const struct position *position = &view->position;
    int column = viewport_column(position->viewport, position->cursor.at);
    int row = view_row_index(view);
    if (column < 0 || column >= view->layout.lanes.width ||
        (row >= 0 && (row < position->top || row >= view_end_row(view))))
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
                view_resize(screen->view, 30 + random_below(100), 8 + random_below(40));
            if (random_below(40) == 0 && screen->view->prompt.kind == PROMPT_NONE)
                view_set_filter(screen->view, filter_make(sample).text, &err);
            dispatch_event(screen->view, random_event(screen->view));
            press(screen, "");
            expect_cursor_on_screen(screen->view, seed);
        }
    }
}
