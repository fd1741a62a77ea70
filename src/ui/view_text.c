/* The text is a list of terms such as "window:0,5000", whose values are whole numbers. */
#include "ui/view_text.h"

#include "ui/panels/panel.h"
#include "ui/state/pair.h"
#include "workspace/command_line.h"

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
    PANEL,
    VIEW_TERMS
};

static const struct {
    const char *name;
    int values;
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
    [PANEL] = {.name = "panel", .values = 1},
};

struct view_part {
    enum view_term term;
    int64_t values[MOST_VALUES];
};

static void add_part(struct buffer *out, struct view_part part)
{
    buffer_printf(out, "%s%s", out->length > 0 ? " " : "", terms[part.term].name);
    for (int i = 0; i < terms[part.term].values; i++)
        buffer_printf(out, "%c%lld", i == 0 ? ':' : ',', (long long)part.values[i]);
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
        add_part(out, (struct view_part){term, {first, last}});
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
           (struct view_part){SORT,
                              {arrangement->sorted_by, arrangement->sorted_span.from,
                               arrangement->sorted_span.to}});
    add_if(out, pane->details_open, (struct view_part){.term = DETAILS});
    add_if(out, pane_is_zoomed(pane), (struct view_part){WINDOW, {window.from, window.to}});
    add_part(out, (struct view_part){CURSOR, {cursor.container, cursor.at}});
    add_if(out, cursor.kind == ROW_LEVEL || cursor.kind == ROW_VARIABLE,
           (struct view_part){ROW, {pane_row_index(pane)}});
    add_if(out, state_exists(cursor.state),
           (struct view_part){STATE, {cursor.state.level, cursor.state.index}});
    add_if(out, cursor.link != NO_ID, (struct view_part){LINK, {cursor.link}});
    add_if(out, pane->position.top > 0, (struct view_part){TOP, {pane->position.top}});
    for (enum range_end end = 0; end < RANGE_ENDS; end++)
        add_if(out, pane->marked[end], (struct view_part){MARK, {end, pane->marks[end]}});
    add_if(out, pane->arrows != ARROWS_AUTO, (struct view_part){ARROWS, {pane->arrows}});
    add_if(out, pane->shows_path, (struct view_part){.term = PATH});
    if (pane->pair)
        add_part(out, (struct view_part){TIE, {pane->pair->tie}});
    add_if(out, pane->panel != TIME_LINE, (struct view_part){PANEL, {(int64_t)pane->panel}});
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
    return part->term < VIEW_TERMS && word.length == 0;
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
    if (part.term == SORT && v[0] >= SHOW_MPI && v[0] < SHOWS && v[1] <= v[2] &&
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
    pane->panel = part.term == PANEL && is_below(v[0], panel_count()) ? (size_t)v[0] : pane->panel;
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
         rest.length > 0 && take_part(&rest, &part);)
        look(pane, part);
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
        command_line_add(&app->clipboard, &pane->document->run->source, pane->filtered.filter);
    write_view(&view, is_pair ? first : pane);
    buffer_add_text(&app->clipboard, app->theme.trace_palette ? " --palette trace" : "");
    if (pane->show != SHOW_AUTO)
        buffer_printf(&app->clipboard, " --show %s", show_word(pane->show));
    buffer_printf(&app->clipboard, " --view '%s'", buffer_text(&view));
    pane_note(pane, "Copied%s: %s", pane->pair && !is_pair ? ", for this run alone" : "",
              buffer_text(&app->clipboard));
    buffer_free(&view);
}
