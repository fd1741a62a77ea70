#include "ui/paint/painters.h"

#include "ui/control/actions.h"
#include "ui/paint/sheet.h"

static void add_keys(struct sheet *sheet, struct frame *frame)
{
    struct action_list actions = actions_all();
    struct buffer help = {0};
    ARRAY_EACH (action, actions) {
        if (action->section)
            sheet_add_heading(sheet, "%s", action->section);
        if (action->help) {
            action_describe(action, &frame->text, &help);
            sheet_add(sheet, buffer_text(&frame->text), "%s", buffer_text(&help));
        }
    }
    buffer_free(&help);
    sheet_add_heading(sheet, "Mouse");
    sheet_add(sheet, "click drag", "Select, mark a range");
    sheet_add(sheet, "wheel", "Zoom; on the names, scroll");
}

static void add_filter_terms(struct sheet *sheet)
{
    sheet_add_heading(sheet, "Filter terms, which must all hold");
    sheet_add(sheet, "rank:0-3,7", "Those ranks");
    sheet_add(sheet, "send|recv", "States, by pattern");
    sheet_add(sheet, "container:", "Lanes and all below them");
    sheet_add(sheet, "dur>1ms", "States by duration");
    sheet_add(sheet, "tag:7", "Messages by tag");
    sheet_add(sheet, "size>4KiB", "Messages by size");
    sheet_add(sheet, "peer:3", "Messages to or from a rank");
    sheet_add(sheet, "from:1s", "With to:2s, a time window");
    sheet_add(sheet, "!wait", "The opposite of any term");
}

static void add_symbols(struct sheet *sheet, struct frame *frame)
{
    const struct glyphs *g = frame->theme->glyphs;
    sheet_add_heading(sheet, "Reading the chart");
    sheet_add(sheet, frame_text(frame, "%lc %lc %lc", g->sent, g->up, g->down),
              "Message sent, received");
    sheet_add(sheet, frame_text(frame, "%lc %lc %lc", g->stub_sent, g->stub_up, g->stub_down),
              "The other end is not shown");
    sheet_add(sheet, frame_text(frame, "%lc", g->inferred), "Sent; paired by repair");
    sheet_add(sheet, frame_text(frame, "%lc%lc", g->hatch, g->hatch), "Waiting for another rank");
    sheet_add(sheet, frame_text(frame, "%lc", g->tick), "A state within one column");
    sheet_add(sheet, frame_text(frame, "%lc", g->eighths[3]), "In a bar: the second state");
    sheet_add(sheet, frame_text(frame, "%lc", g->gap), "No state, or filtered out");
    sheet_add(sheet, frame_text(frame, "%lc", g->event), "An event");
    sheet_add(sheet, frame_text(frame, "%lc", g->stuck), "A call that never returns");
    sheet_add(sheet, "in MPI", "The whole run; the window is in [ ]");
    sheet_add(
        sheet, "traffic",
        "Sends and receives on the lanes shown, also drawn above each while arrows are hidden");
}

void paint_help(struct frame *frame)
{
    const struct layout *layout = frame->layout;
    struct sheet sheet = {
        .label_width = 11, .column_width = 38, .label_pen = frame->theme->key, .spaced = true};
    add_keys(&sheet, frame);
    add_filter_terms(&sheet);
    add_symbols(&sheet, frame);
    int pages =
        sheet_paint(frame, &sheet, (struct box){1, 1, layout->width - 2, layout->height - 2});
    sheet_free(&sheet);

    struct box title = frame_line(frame, 0);
    struct box foot = frame_line(frame, layout->hints);
    grid_fill(frame->grid, (struct box){0, 0, layout->width, 1}, ' ', frame->theme->header);
    grid_write(frame->grid, &title, "ranklane help", frame->theme->header_strong);
    if (pages > 1)
        grid_write_right(frame->grid, &title,
                         frame_text(frame, "page %d of %d", frame->view->page + 1, pages),
                         frame->theme->header);
    grid_write_short(frame->grid, &foot,
                     pages > 1 ? "Down and Up turn the page; any other key goes back"
                               : "Any key goes back",
                     frame->theme->quiet);
}
