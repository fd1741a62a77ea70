#include "ui/hints.h"

#include "ui/keymap.h"
#include "ui/prepare/wording.h"

#include <assert.h>

enum { HINT_GAP = 2 };

struct shown_hint {
    uint32_t key, counterpart; /* the latter is 0 unless it is named too */
    const char *text;
    int rank;
};

typedef ARRAY(struct shown_hint) hint_list;

/* Keeps the list in order of rank. */
static void insert_hint(hint_list *hints, struct shown_hint hint)
{
    size_t place = hints->count;
    ARRAY_PUSH(*hints, hint);
    for (; place > 0 && hints->at[place - 1].rank > hint.rank; place--)
        hints->at[place] = hints->at[place - 1];
    hints->at[place] = hint;
}

/* It frees the keymap. */
static void add_hints(hint_list *hints, keymap keys, const struct pane *pane)
{
    for (size_t row = 0; row < keys.count; row++) {
        struct hint hint = keys.at[row].hint;
        if (!hint.text || (hint.applies && !hint.applies(pane)))
            continue;
        assert(!hint.names_counterpart ||
               (row + 1 < keys.count && keys.at[row + 1].is_counterpart));
        insert_hint(hints, (struct shown_hint){
                               .key = keys.at[row].keys[0],
                               .counterpart = hint.names_counterpart ? keys.at[row + 1].keys[0] : 0,
                               .text = hint.text,
                               .rank = hint.rank});
    }
    ARRAY_FREE(keys);
}

/* With a blank after each. */
static const char *key_names(struct surface *surface, const struct shown_hint *hint)
{
    buffer_clear(&surface->text);
    event_add_key_name(&surface->text, hint->key);
    buffer_add_byte(&surface->text, ' ');
    if (hint->counterpart != 0) {
        event_add_key_name(&surface->text, hint->counterpart);
        buffer_add_byte(&surface->text, ' ');
    }
    return buffer_text(&surface->text);
}

static int hint_width(struct surface *surface, const struct shown_hint *hint)
{
    return grid_text_width(surface->grid, key_names(surface, hint)) +
           grid_text_width(surface->grid, hint->text);
}

static void write_hint(struct surface *surface, struct box *line, const struct shown_hint *hint,
                       struct pen gap_pen)
{
    grid_write(surface->grid, line, key_names(surface, hint), surface->theme->key);
    grid_write(surface->grid, line, hint->text, surface->theme->quiet);
    grid_write(surface->grid, line, surface_text(surface, "%*s", HINT_GAP, ""), gap_pen);
}

/* Writes hints from the first until one would not leave `reserved` columns. */
static void write_while_fitting(struct surface *surface, struct box *line, const hint_list *hints,
                                int reserved, struct pen gap_pen)
{
    ARRAY_EACH (hint, *hints) {
        if (hint_width(surface, hint) + reserved > line->width)
            return;
        write_hint(surface, line, hint, gap_pen);
    }
}

/* The last hint says how to quit, which a newcomer must see however narrow the screen is. */
static void write_time_line_hints(struct surface *surface, struct box line)
{
    hint_list hints = {0};
    add_hints(&hints, keymap_of_panel(TIME_LINE), surface->pane);
    add_hints(&hints, keymap_common(), surface->pane);
    assert(hints.count > 0);
    struct shown_hint last = hints.at[--hints.count];
    write_while_fitting(surface, &line, &hints, HINT_GAP + hint_width(surface, &last), PLAIN_PEN);
    write_hint(surface, &line, &last, PLAIN_PEN);
    ARRAY_FREE(hints);
}

static void write_panel_hints(struct surface *surface, struct box line)
{
    hint_list hints = {0};
    add_hints(&hints, keymap_of_panel(surface->pane->panel), surface->pane);
    write_while_fitting(surface, &line, &hints, 0, surface->theme->quiet);
    ARRAY_FREE(hints);
}

static void write_range(struct surface *surface, struct box line, struct span range)
{
    surface_text(surface, "Range ");
    wording_add_span(&surface->text, range);
    grid_write(surface->grid, &line, buffer_text(&surface->text), surface->theme->title);
    grid_write_short(surface->grid, &line, "  z zooms, e exports, Esc clears",
                     surface->theme->quiet);
}

void hints_paint(struct surface *surface)
{
    const struct pane *pane = surface->pane;
    struct box line = surface_line(surface, surface->grid->height - 1);
    struct span range;
    if (pane->note.length > 0)
        surface_message(surface, line.y, buffer_text(&pane->note),
                        pane->note_is_error ? surface->theme->error : surface->theme->title);
    else if (pane->panel != TIME_LINE)
        write_panel_hints(surface, line);
    else if (pane_range(pane, &range))
        write_range(surface, line, range);
    else
        write_time_line_hints(surface, line);
}
