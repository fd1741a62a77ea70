#include "ui/paint/painters.h"

#include "ui/control/actions.h"
#include "ui/paint/key_value_list.h"

static void add_keys(struct key_value_list *list, struct surface *surface)
{
    struct action_list actions = actions_all();
    struct buffer help = {0};
    ARRAY_EACH (action, actions) {
        if (action->section)
            key_value_list_add_heading(list, "%s", action->section);
        if (action->help) {
            action_describe(action, &surface->text, &help);
            key_value_list_add(list, buffer_text(&surface->text), "%s", buffer_text(&help));
        }
    }
    buffer_free(&help);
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
    key_value_list_add(list, "!wait", "The opposite of any term");
}

static void add_symbols(struct key_value_list *list, struct surface *surface)
{
    const struct glyphs *g = surface->theme->glyphs;
    key_value_list_add_heading(list, "Reading the chart");
    key_value_list_add(list, surface_text(surface, "%lc %lc %lc", g->sent, g->up, g->down),
                       "Message sent, received");
    key_value_list_add(list,
                       surface_text(surface, "%lc %lc %lc", g->stub_sent, g->stub_up, g->stub_down),
                       "The other end is not shown");
    key_value_list_add(list, surface_text(surface, "%lc", g->inferred), "Sent; paired by repair");
    key_value_list_add(list, surface_text(surface, "%lc%lc", g->hatch, g->hatch),
                       "Waiting for another rank");
    key_value_list_add(list, surface_text(surface, "%lc", g->tick), "A state within one column");
    key_value_list_add(list, surface_text(surface, "%lc", g->eighths[3]),
                       "In a bar: the second state");
    key_value_list_add(list, surface_text(surface, "%lc", g->gap), "No state, or filtered out");
    key_value_list_add(list, surface_text(surface, "%lc", g->event), "An event");
    key_value_list_add(list, surface_text(surface, "%lc", g->stuck), "A call that never returns");
    key_value_list_add(list, "in MPI", "The whole run; the window is in [ ]");
    key_value_list_add(
        list, "traffic",
        "Sends and receives on the lanes shown, also drawn above each while arrows are hidden");
}

void paint_help(struct surface *surface)
{
    const struct layout *layout = surface->layout;
    struct key_value_list list = {
        .label_width = 11, .column_width = 38, .label_pen = surface->theme->key, .spaced = true};
    add_keys(&list, surface);
    add_filter_terms(&list);
    add_symbols(&list, surface);
    int pages = key_value_list_paint(surface, &list,
                                     (struct box){1, 1, layout->width - 2, layout->height - 2});
    key_value_list_free(&list);

    struct box title = surface_line(surface, 0);
    struct box foot = surface_line(surface, layout->hints);
    grid_fill(surface->grid, (struct box){0, 0, layout->width, 1}, ' ', surface->theme->header);
    grid_write(surface->grid, &title, "ranklane help", surface->theme->header_strong);
    if (pages > 1)
        grid_write_right(surface->grid, &title,
                         surface_text(surface, "page %d of %d", surface->view->page + 1, pages),
                         surface->theme->header);
    grid_write_short(surface->grid, &foot,
                     pages > 1 ? "Down and Up turn the page; any other key goes back"
                               : "Any key goes back",
                     surface->theme->quiet);
}
