#include "ui/help.h"

#include "ui/keymap.h"

/* It holds "Left Right" and a blank. */
enum { KEYS_WIDTH = 11 };

/* On a lower screen, the time line's keys fit on one page only without blank lines. */
enum { LINES_FOR_SPACING = 26 };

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

void help_handle(struct app *app, struct input_event event)
{
    app->help_page = MAX(0, app->help_page + page_step(event.key));
    app->help_open = page_step(event.key) != 0 || event_is_mouse(event);
}

static void add_mouse(struct key_value_list *list)
{
    key_value_list_add_heading(list, "Mouse");
    key_value_list_add(list, "click drag", "Select, mark a range");
    key_value_list_add(list, "wheel", "Zoom; on the names, scroll");
}

static void add_filter_terms(struct key_value_list *list)
{
    key_value_list_add_heading(list, "Filter terms, which must all hold");
    key_value_list_add(list, "rank:0-3,7", "Those ranks");
    key_value_list_add(list, "send|recv", "States, by pattern");
    key_value_list_add(list, "container:", "Lanes and all below them");
    key_value_list_add(list, "dur>1ms", "States by duration");
    key_value_list_add(list, "tag:7", "Messages by tag");
    key_value_list_add(list, "size>4KiB", "Messages by size");
    key_value_list_add(list, "peer:3", "Messages to or from a rank");
    key_value_list_add(list, "from:1s", "With to:2s, a time window");
    key_value_list_add(list, "iter:3-5", "Those iterations");
    key_value_list_add(list, "!wait", "The opposite of any term");
}

static void add_symbols(struct key_value_list *list, const struct glyphs *g)
{
    const struct {
        uint32_t glyphs[sizeof "o ^ v"];
        const char *meaning;
    } symbols[] = {
        {.glyphs = {g->sent, ' ', g->up, ' ', g->down}, .meaning = "Message sent, received"},
        {.glyphs = {g->stub_sent, ' ', g->stub_up, ' ', g->stub_down},
         .meaning = "The other end is not shown"},
        {.glyphs = {g->inferred}, .meaning = "Sent; paired by repair"},
        {.glyphs = {g->hatch, g->hatch}, .meaning = "Waiting for another rank"},
        {.glyphs = {g->tick}, .meaning = "A state within one column"},
        {.glyphs = {g->eighths[3]}, .meaning = "Short states' share of a cell"},
        {.glyphs = {'!'}, .meaning = "At fault in the first finding"},
        {.glyphs = {g->gap}, .meaning = "No state, or filtered out"},
        {.glyphs = {g->event}, .meaning = "An event"},
        {.glyphs = {g->stuck}, .meaning = "A call that never returns"},
    };
    key_value_list_add_heading(list, "Reading the chart");
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        struct buffer label = {0};
        for (const uint32_t *glyph = symbols[i].glyphs; *glyph; glyph++)
            buffer_printf(&label, "%lc", *glyph);
        key_value_list_add(list, buffer_text(&label), "%s", symbols[i].meaning);
        buffer_free(&label);
    }
    key_value_list_add(list, "run", "Where the window lies in it");
}

void help_prepare(struct app *app)
{
    struct key_value_list *list = &app->help;
    struct grid ruler = theme_ruler(&app->theme);
    key_value_list_free(list);
    *list = (struct key_value_list){.label_width = KEYS_WIDTH,
                                    .column_width = HALF_SCREEN_COLUMN,
                                    .label_pen = app->theme.key,
                                    .heading_pen = app->theme.title,
                                    .spaced = app->height >= LINES_FOR_SPACING};
    keymap_describe_time_line(list);
    add_mouse(list);
    add_filter_terms(list);
    add_symbols(list, app->theme.glyphs);
    keymap_describe_panels(list);
    key_value_list_lay_out(list, &ruler, (struct box){1, 1, app->width - 2, app->height - 2});
    app->help_page = MIN(app->help_page, list->pages - 1);
}

void help_paint(struct surface *surface, const struct app *app)
{
    const struct theme *theme = surface->theme;
    int pages = app->help.pages;
    struct box title = surface_line(surface, 0);
    struct box foot = surface_line(surface, app->height - 1);
    key_value_list_paint(surface->grid, &app->help, app->help_page);
    grid_fill(surface->grid, (struct box){0, 0, app->width, 1}, ' ', theme->header);
    grid_write(surface->grid, &title, "ranklane help", theme->header_strong);
    if (pages > 1)
        grid_write_right(surface->grid, &title,
                         surface_text(surface, "page %d of %d", app->help_page + 1, pages),
                         theme->header);
    grid_write_short(surface->grid, &foot,
                     pages > 1 ? "Down and Up turn the page; any other key goes back"
                               : "Any key goes back",
                     theme->quiet);
}
