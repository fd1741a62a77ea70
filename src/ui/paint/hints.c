#include "ui/paint/painters.h"

#include "ui/control/actions.h"
#include "ui/paint/wording.h"
#include "ui/screen/event.h"

/* Writes the hints up to a rank, those for help first and for quitting last. False if they were
 * cut. */
static bool write_hints(struct frame *frame, struct box line, int highest_rank)
{
    struct action_list actions = actions_all();
    bool fits = true;
    for (int turn = 0; turn <= highest_rank; turn++) {
        int rank = turn == 0 ? 0 : turn == highest_rank ? 1 : turn + 1;
        ARRAY_EACH (action, actions) {
            if (!action->hint || action->hint_rank != rank)
                continue;
            buffer_clear(&frame->text);
            event_add_key_name(&frame->text, action->keys[0]);
            buffer_add_byte(&frame->text, ' ');
            fits &= !*grid_write(frame->grid, &line, buffer_text(&frame->text), frame->theme->key);
            fits &= !*grid_write(frame->grid, &line, action->hint, frame->theme->quiet);
            grid_write(frame->grid, &line, action->hint[0] ? "  " : "", PLAIN_PEN);
        }
    }
    return fits;
}

static void write_panel_hints(struct frame *frame, struct box line)
{
    /* Each is a key, a blank and its words. */
    static const char *const hints[PANELS] = {
        [PANEL_PROFILE] = "? help|Enter filter|z longest|s sort|b by op or rank|Tab next|Esc "
                          "back|f filter|q quit",
        [PANEL_MATRIX] = "? help|Enter filter to pair|b messages, bytes, waiting|Tab next|Esc "
                         "back|f filter|q quit",
        [PANEL_FINDINGS] =
            "? help|Enter go to the worst instance|R rerun|Tab next|Esc back|f filter|q quit",
        [PANEL_PROBLEMS] = "? help|Enter go there|Tab next|Esc back|q quit",
    };
    for (struct slice rest = slice_of(hints[frame->view->panel]); rest.length > 0;) {
        struct slice words = slice_take_until(&rest, '|');
        if ((int)words.length > line.width)
            return;
        struct slice key = slice_take_until(&words, ' ');
        if (slice_is(key, "R") && !frame->trace->is_replay)
            continue;
        grid_write(frame->grid, &line, frame_text(frame, "%.*s ", SLICE_QUOTED(key)),
                   frame->theme->key);
        grid_write(frame->grid, &line, frame_text(frame, "%.*s  ", SLICE_QUOTED(words)),
                   frame->theme->quiet);
    }
}

void paint_hints(struct frame *frame)
{
    const struct view *view = frame->view;
    struct box line = frame_line(frame, frame->layout->hints);
    if (view->note.length > 0) {
        frame_message(frame, line.y, buffer_text(&view->note),
                      view->note_is_error ? frame->theme->error : frame->theme->title);
        return;
    }
    if (view->panel != PANEL_TIME_LINE) {
        write_panel_hints(frame, line);
        return;
    }
    struct span range;
    if (view_range(view, &range)) {
        frame_text(frame, "Range ");
        wording_add_span(&frame->text, range);
        grid_write(frame->grid, &line, buffer_text(&frame->text), frame->theme->title);
        grid_write_short(frame->grid, &line, "  z zooms, e exports, Esc clears",
                         frame->theme->quiet);
        return;
    }
    int rank = 1;
    struct action_list actions = actions_all();
    ARRAY_EACH (action, actions)
        rank = MAX(rank, action->hint_rank);
    while (rank > 1 && !write_hints(frame, (struct box){0, -1, line.width, 1}, rank))
        rank--;
    write_hints(frame, line, rank);
}
