/* The text is a list of terms such as "window:0,5000" or "panel:profile". */
#include "ui/view_text.h"

#include "ui/keymap.h"
#include "ui/panels/source.h"
#include "ui/state/pair.h"
#include "workspace/command_line.h"

#include <ctype.h>

enum { MOST_VALUES = 3 };

enum view_term {
    FOLD,
    EXPAND,
    VARIABLES,
    FIT,
    SORT,
    DETAILS,
    WINDOW,
    CURSOR,
    ROW,
    STATE,
    LINK,
    TOP,
    MARK,
    ARROWS,
    PATH,
    TIE,
    COUNTER,
    PANEL,
    GROUPING,
    ORDER,
    VIEW_TERMS
};

static const struct {
    const char *name;
    int values;
    bool has_word; /* in place of whole numbers */
    uint32_t key;  /* that goes through such words in a panel */
} terms[VIEW_TERMS] = {
    [FOLD] = {.name = "fold", .values = 2},
    [EXPAND] = {.name = "expand", .values = 2},
    [VARIABLES] = {.name = "variables"},
    [FIT] = {.name = "fit"},
    [SORT] = {.name = "sort", .values = 3},
    [DETAILS] = {.name = "details"},
    [WINDOW] = {.name = "window", .values = 2},
    [CURSOR] = {.name = "cursor", .values = 2},
    [ROW] = {.name = "row", .values = 1},
    [STATE] = {.name = "state", .values = 2},
    [LINK] = {.name = "link", .values = 1},
    [TOP] = {.name = "top", .values = 1},
    [MARK] = {.name = "mark", .values = 2},
    [ARROWS] = {.name = "arrows", .values = 1},
    [PATH] = {.name = "path"},
    [TIE] = {.name = "tie", .values = 1},
    [COUNTER] = {.name = "counter", .values = 1},
    [PANEL] = {.name = "panel", .has_word = true},
    [GROUPING] = {.name = "by", .has_word = true, .key = 'b'},
    [ORDER] = {.name = "order", .has_word = true, .key = 's'},
};

struct view_part {
    enum view_term term;
    int64_t values[MOST_VALUES];
    struct slice word;
};

static void add_part(struct buffer *out, struct view_part part)
{
    buffer_printf(out, "%s%s", out->length > 0 ? " " : "", terms[part.term].name);
    for (int i = 0; i < terms[part.term].values; i++)
        buffer_printf(out, "%c%lld", i == 0 ? ':' : ',', (long long)part.values[i]);
    buffer_add_text(out, terms[part.term].has_word ? ":" : "");
    for (size_t i = 0; i < part.word.length; i++)
        buffer_add_byte(out, (char)tolower((unsigned char)part.word.at[i]));
}

/* Of the open panel. NULL if it has made no such choice. */
static const char *choice_of(const struct pane *pane, enum view_term term)
{
    return panels[pane->panel]->choice && pane->panel < pane->panel_slots.count
               ? panels[pane->panel]->choice(pane->panel_slots.at[pane->panel].state,
                                             terms[term].key)
               : NULL;
}

/* The source is not stored, but the panel that it was opened from. */
static void add_panel(struct buffer *out, struct pane *pane)
{
    size_t open = pane->panel;
    pane->panel = panel_is_open(pane, &source_panel) ? pane->source.came_from : open;
    if (pane->panel != TIME_LINE)
        add_part(out,
                 (struct view_part){.term = PANEL, .word = slice_of(panels[pane->panel]->title)});
    for (enum view_term term = GROUPING; term <= ORDER; term++)
        if (choice_of(pane, term))
            add_part(out,
                     (struct view_part){.term = term, .word = slice_of(choice_of(pane, term))});
    pane->panel = open;
}

static void add_if(struct buffer *out, bool holds, struct view_part part)
{
    if (holds)
        add_part(out, part);
}

/* As runs of containers, each with its first and last. */
static void add_marks(struct buffer *out, const struct pane *pane, enum view_term term,
                      uint8_t mark)
{
    for (uint32_t first = 0, last = 0; first < trace_container_count(pane->trace); first = ++last) {
        if (!(pane->arrangement.marks[first] & mark))
            continue;
        while (last + 1 < trace_container_count(pane->trace) &&
               pane->arrangement.marks[last + 1] & mark)
            last++;
        add_part(out, (struct view_part){.term = term, .values = {first, last}});
    }
}

static void write_view(struct buffer *out, const struct pane *pane)
{
    const struct arrangement *arrangement = &pane->arrangement;
    struct cursor cursor = pane->position.cursor;
    struct span window = viewport_span(pane->position.viewport);
    add_marks(out, pane, FOLD, MARK_FOLDED);
    add_marks(out, pane, EXPAND, MARK_EXPANDED);
    add_if(out, arrangement->variables && trace_variable_count(pane->trace) > 0,
           (struct view_part){.term = VARIABLES});
    add_if(out, arrangement->fit_all, (struct view_part){.term = FIT});
    add_if(out, arrangement->scores,
           (struct view_part){.term = SORT,
                              .values = {arrangement->sorted_by, arrangement->sorted_span.from,
                                         arrangement->sorted_span.to}});
    add_if(out, pane->details_open, (struct view_part){.term = DETAILS});
    add_if(out, pane_is_zoomed(pane),
           (struct view_part){.term = WINDOW, .values = {window.from, window.to}});
    add_part(out, (struct view_part){.term = CURSOR, .values = {cursor.container, cursor.at}});
    add_if(out, cursor.kind == ROW_LEVEL || cursor.kind == ROW_VARIABLE,
           (struct view_part){.term = ROW, .values = {pane_row_index(pane)}});
    add_if(out, state_exists(cursor.state),
           (struct view_part){.term = STATE, .values = {cursor.state.level, cursor.state.index}});
    add_if(out, cursor.link != NO_ID, (struct view_part){.term = LINK, .values = {cursor.link}});
    add_if(out, pane->position.top > 0,
           (struct view_part){.term = TOP, .values = {pane->position.top}});
    for (enum range_end end = 0; end < RANGE_ENDS; end++)
        add_if(out, pane->marked[end],
               (struct view_part){.term = MARK, .values = {end, pane->marks[end]}});
    add_if(out, pane->arrows != ARROWS_AUTO,
           (struct view_part){.term = ARROWS, .values = {pane->arrows}});
    add_if(out, pane->shows_path, (struct view_part){.term = PATH});
    if (pane->pair)
        add_part(out, (struct view_part){.term = TIE, .values = {pane->pair->tie}});
    add_if(out, pane->counter > 0, (struct view_part){.term = COUNTER, .values = {pane->counter}});
}

/* Takes one term off the text. */
static bool take_part(struct slice *text, struct view_part *part)
{
    struct slice word = slice_take_until(text, ' ');
    struct slice name = slice_take_until(&word, ':');
    *text = slice_trimmed(*text);
    *part = (struct view_part){0};
    while (part->term < VIEW_TERMS && !slice_is(name, terms[part->term].name))
        part->term++;
    for (int i = 0; part->term < VIEW_TERMS && i < terms[part->term].values; i++) {
        struct slice number = slice_take_until(&word, ',');
        int64_t sign = slice_skip(&number, "-") ? -1 : 1;
        if (!decimal_take_digits(&number, &part->values[i]) || number.length > 0 ||
            part->values[i] > TIME_MAX)
            return false;
        part->values[i] *= sign;
    }
    part->word = word;
    return part->term < VIEW_TERMS && (word.length > 0) == terms[part->term].has_word;
}

bool view_text_check(const char *text, struct error *err)
{
    struct view_part part;
    for (struct slice rest = slice_trimmed(slice_of(text)); rest.length > 0;) {
        const char *at = rest.at;
        if (!take_part(&rest, &part))
            return error_set(err, "'%.*s' is not a term that y writes", (int)strcspn(at, " "), at);
    }
    return true;
}

static bool is_below(int64_t value, size_t count)
{
    return value >= 0 && (uint64_t)value < count;
}

static void arrange(struct pane *pane, struct view_part part)
{
    const int64_t *v = part.values;
    for (int64_t id = MAX(v[0], 0);
         part.term <= EXPAND && id <= v[1] && id < trace_container_count(pane->trace); id++)
        pane->arrangement.marks[id] |= part.term == FOLD ? MARK_FOLDED : MARK_EXPANDED;
    pane->arrangement.variables |= part.term == VARIABLES;
    pane->arrangement.fit_all |= part.term == FIT;
    pane->details_open |= part.term == DETAILS;
    if (part.term == TIE && pane->pair && is_below(v[0], TIES))
        pane->pair->tie = (enum tie)v[0];
    if (part.term == SORT && v[0] >= SHOW_MPI && v[0] <= SHOW_BLAME && v[1] <= v[2] &&
        analysis_cache_need_waits(pane))
        pane_sort(pane, (enum show)v[0], (struct span){v[1], v[2]});
}

static void place_cursor(struct pane *pane, struct view_part part)
{
    const struct trace *trace = pane->trace;
    struct cursor *cursor = &pane->position.cursor;
    const int64_t *v = part.values;
    if (part.term == CURSOR && is_below(v[0], trace_container_count(trace)))
        *cursor = (struct cursor){v[1], (uint32_t)v[0], ROW_LANE, NO_ID, NO_STATE, NO_ID};
    if (part.term == ROW && is_below(v[0], pane->rows.list.count))
        pane_move_to_row(pane, (int)v[0]);
    if (part.term == STATE && is_below(v[0], trace_level_count(trace)) &&
        is_below(v[1], level_count(trace_level(trace, (uint32_t)v[0]))) &&
        trace_level_container(trace, (uint32_t)v[0]) == cursor->container)
        cursor->state = (struct state_ref){(uint32_t)v[0], (uint32_t)v[1]};
    if (part.term == LINK && is_below(v[0], trace_link_count(trace)))
        cursor->link = (uint32_t)v[0];
}

static void look(struct pane *pane, struct view_part part)
{
    const int64_t *v = part.values;
    struct span span = span_clip((struct span){v[0], v[1] - 1}, pane->filtered.extent);
    if (part.term == WINDOW && v[0] < v[1] && span_length(span) > 0)
        pane_set_viewport(pane,
                          viewport_fit((struct span){v[0], v[1] - 1}, pane->layout.lanes.width));
    place_cursor(pane, part);
    if (part.term == TOP && is_below(v[0], pane->rows.list.count))
        pane->position.top = (int)v[0];
    if (part.term == MARK && is_below(v[0], RANGE_ENDS)) {
        pane->marked[v[0]] = true;
        pane->marks[v[0]] = CLAMP(v[1], pane->trace->span.from, pane->trace->span.to);
    }
    pane->arrows =
        part.term == ARROWS && is_below(v[0], ARROW_MODES) ? (enum arrow_mode)v[0] : pane->arrows;
    pane->shows_path |= part.term == PATH;
    pane->counter = part.term == COUNTER && is_below(v[0], NO_ID) ? (uint32_t)v[0] : pane->counter;
}

/* By its title, or by its place in the table. Whether a job is stuck is not known before the
 * analysis. */
static void open_panel(struct pane *pane, struct slice word)
{
    document_advance(pane->document, -1);
    for (size_t panel = panel_count(); panel-- > 0;)
        if (panel_applies(panel, pane) &&
            (slice_is(word, panels[panel]->title) ||
             slice_is(word, decimal_format((int64_t)panel, 0, 0).text)))
            pane->panel = panel;
}

/* It presses the panel's key until the word comes up. */
static void choose(struct pane *pane, struct view_part part)
{
    enum { MOST_CHOICES = 20 };
    panel_update(pane);
    panel_state(pane);
    keymap keys = keymap_of_panel(pane->panel);
    const struct action *action = keymap_find(&keys, terms[part.term].key);
    for (int i = 0; action && panels[pane->panel]->choice && i < MOST_CHOICES; i++) {
        if (choice_of(pane, part.term) && slice_is(part.word, choice_of(pane, part.term)))
            break;
        action->run(pane, action->argument);
    }
    ARRAY_FREE(keys);
}

void view_text_apply(struct pane *pane, const char *text)
{
    struct view_part part;
    memset(pane->arrangement.marks, 0, trace_container_count(pane->trace));
    pane->arrangement.variables = pane->arrangement.fit_all = false;
    for (struct slice rest = slice_trimmed(slice_of(text));
         rest.length > 0 && take_part(&rest, &part);)
        arrange(pane, part);
    pane_lay_out(pane, false);
    pane->position.top = 0;
    for (struct slice rest = slice_trimmed(slice_of(text));
         rest.length > 0 && take_part(&rest, &part);) {
        if (part.term == PANEL)
            open_panel(pane, part.word);
        else if (terms[part.term].has_word)
            choose(pane, part);
        else
            look(pane, part);
    }
    pane_reveal_cursor(pane);
}

void view_text_copy_command(struct app *app, int unused)
{
    (void)unused;
    struct pane *pane = app_pane(app);
    struct buffer view = {0};
    buffer_clear(&app->clipboard);
    const struct pane *first = pane->pair ? pane->pair->panes[RUN_A] : pane;
    bool is_pair =
        pane->pair &&
        command_line_add_pair(&app->clipboard, &first->document->run->source,
                              &pair_other(first)->document->run->source, first->filtered.filter);
    if (!is_pair)
        command_line_add(&app->clipboard, "", &pane->document->run->source, pane->filtered.filter);
    write_view(&view, is_pair ? first : pane);
    add_panel(&view, pane);
    ARRAY_EACH (folder, app->folders)
        command_line_add_path(&app->clipboard, " --source", *folder);
    buffer_add_text(&app->clipboard, app->theme.trace_palette ? " --palette trace" : "");
    if (pane->show != SHOW_AUTO)
        buffer_printf(&app->clipboard, " --show %s", show_word(pane->show));
    buffer_printf(&app->clipboard, " --view '%s'", buffer_text(&view));
    pane_note(pane, "Copied%s: %s", pane->pair && !is_pair ? ", for this run alone" : "",
              buffer_text(&app->clipboard));
    buffer_free(&view);
}
