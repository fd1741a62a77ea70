#include "ui/paint/painters.h"

#include "ui/control/actions.h"
#include "ui/paint/sheet.h"

static void add_keys(struct sheet *sheet, struct frame *frame)
{
    struct action_list actions = actions_all();
    ARRAY_EACH (action, actions) {
        if (action->section)
            sheet_add_heading(sheet, "%s", action->section);
        buffer_clear(&frame->text);
        action_add_keys(&frame->text, action, " ");
        sheet_add(sheet, buffer_text(&frame->text), "%s", action->help);
    }
    sheet_add_heading(sheet, "Mouse");
    sheet_add(sheet, "click", "Select; on the top strip, go there");
    sheet_add(sheet, "drag", "Mark a range");
    sheet_add(sheet, "wheel", "Zoom; over the names, scroll");
}

static void add_filter_terms(struct sheet *sheet)
{
    sheet_add_heading(sheet, "Filter terms (all must hold; ! negates one)");
    sheet_add(sheet, "rank:0-3,7", "Those ranks");
    sheet_add(sheet, "send|recv", "States that the pattern finds");
    sheet_add(sheet, "container:x", "Matching lanes and all below them");
    sheet_add(sheet, "dur>1ms", "States by duration");
    sheet_add(sheet, "tag:7", "Messages by tag");
    sheet_add(sheet, "size>=64KiB", "Messages by size");
    sheet_add(sheet, "peer:3", "Messages to or from a rank");
    sheet_add(sheet, "from:1s", "With to:2s, a window of time");
}

static void add_symbols(struct sheet *sheet, struct frame *frame)
{
    const struct glyphs *g = frame->theme->glyphs;
    sheet_add_heading(sheet, "Reading the chart");
    sheet_add(sheet, frame_text(frame, "%lc %lc %lc", g->sent, g->up, g->down),
              "A message is sent; it is received");
    sheet_add(sheet, frame_text(frame, "%lc %lc %lc", g->stub_sent, g->stub_up, g->stub_down),
              "Its other end is not on screen");
    sheet_add(sheet, frame_text(frame, "%lc", g->tick), "A state shorter than a column");
    sheet_add(sheet, frame_text(frame, "%lc", g->eighths[3]), "In a bar: the next largest state");
    sheet_add(sheet, frame_text(frame, "%lc", g->gap), "Time outside any selected state");
    sheet_add(sheet, frame_text(frame, "%lc", g->event), "An event");
    sheet_add(sheet, "in MPI", "The whole run, with the window in [ ]");
    sheet_add(sheet, "traffic", "Sends and receives on the lanes shown");
}

void paint_help(struct frame *frame)
{
    const struct layout *layout = frame->layout;
    struct sheet sheet = {
        .label_width = 12, .column_width = 52, .label_pen = frame->theme->key, .spaced = true};
    add_keys(&sheet, frame);
    add_filter_terms(&sheet);
    add_symbols(&sheet, frame);
    bool scrolls =
        sheet_paint(frame, &sheet, (struct box){1, 1, layout->width - 2, layout->height - 2});
    sheet_free(&sheet);

    struct box title = frame_line(frame, 0);
    struct box foot = frame_line(frame, layout->hints);
    grid_fill(frame->grid, (struct box){0, 0, layout->width, 1}, ' ', frame->theme->header);
    grid_write(frame->grid, &title, "ranklane help", frame->theme->header_strong);
    grid_write_short(frame->grid, &foot,
                     scrolls ? "Space, Down and Up scroll; any other key goes back"
                             : "Any key goes back",
                     frame->theme->quiet);
}
