#include "ui/paint/painters.h"

#include "ui/control/actions.h"
#include "ui/paint/wording.h"
#include "ui/screen/event.h"

/* Writes the hints up to a rank, those for help first and for quitting last. False if they were
 * cut. */
static bool write_hints(struct surface *surface, struct box line, int highest_rank)
{
    struct action_list actions = actions_all();
    bool fits = true;
    for (int turn = 0; turn <= highest_rank; turn++) {
        int rank = turn == 0 ? 0 : turn == highest_rank ? 1 : turn + 1;
        ARRAY_EACH (action, actions) {
            if (!action->hint || action->hint_rank != rank)
                continue;
            buffer_clear(&surface->text);
            event_add_key_name(&surface->text, action->keys[0]);
            buffer_add_byte(&surface->text, ' ');
            fits &= !*grid_write(surface->grid, &line, buffer_text(&surface->text),
                                 surface->theme->key);
            fits &= !*grid_write(surface->grid, &line, action->hint, surface->theme->quiet);
            grid_write(surface->grid, &line, action->hint[0] ? "  " : "", PLAIN_PEN);
        }
    }
    return fits;
}

static void write_panel_hints(struct surface *surface, struct box line)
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
    for (struct slice rest = slice_of(hints[surface->view->panel]); rest.length > 0;) {
        struct slice words = slice_take_until(&rest, '|');
        if ((int)words.length > line.width)
            return;
        struct slice key = slice_take_until(&words, ' ');
        if (slice_is(key, "R") && !surface->trace->is_replay)
            continue;
        grid_write(surface->grid, &line, surface_text(surface, "%.*s ", SLICE_QUOTED(key)),
                   surface->theme->key);
        grid_write(surface->grid, &line, surface_text(surface, "%.*s  ", SLICE_QUOTED(words)),
                   surface->theme->quiet);
    }
}

void paint_hints(struct surface *surface)
{
    const struct view *view = surface->view;
    struct box line = surface_line(surface, surface->layout->hints);
    if (view->note.length > 0) {
        surface_message(surface, line.y, buffer_text(&view->note),
                        view->note_is_error ? surface->theme->error : surface->theme->title);
        return;
    }
    if (view->panel != PANEL_TIME_LINE) {
        write_panel_hints(surface, line);
        return;
    }
    struct span range;
    if (view_range(view, &range)) {
        surface_text(surface, "Range ");
        wording_add_span(&surface->text, range);
        grid_write(surface->grid, &line, buffer_text(&surface->text), surface->theme->title);
        grid_write_short(surface->grid, &line, "  z zooms, e exports, Esc clears",
                         surface->theme->quiet);
        return;
    }
    int rank = 1;
    struct action_list actions = actions_all();
    ARRAY_EACH (action, actions)
        rank = MAX(rank, action->hint_rank);
    while (rank > 1 && !write_hints(surface, (struct box){0, -1, line.width, 1}, rank))
        rank--;
    write_hints(surface, line, rank);
}
