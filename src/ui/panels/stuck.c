/* Who waits for whom in a job that is stuck. Ranks that stand at the same place share a row. */
#include "analysis/stuck/standstill.h"
#include "ui/control/jump.h"
#include "ui/paint/painters.h"
#include "ui/panels/source.h"

/* A row is its ranks, a bar of their number, and their call. Its second line says why they wait. */
enum { ROW_LINES = 2, WIDEST_RANKS = 22, BAR_WIDTH = 8, WIDEST_TEXT = 140 };

struct stuck_state {
    unsigned generation; /* of the document that the rows are from */
    ARRAY(struct place_words) rows;
    struct standstill standstill;
    const struct listing *listing; /* of the picked row, or NULL */
    int current, top;
    struct box story, list, excerpt;
};

static bool is_stuck(const struct pane *pane)
{
    const struct diagnosis *diagnosis = pane->document->run->analysis.diagnosis;
    return !pane->pair && diagnosis && diagnosis_is_stuck(diagnosis);
}

static const struct finding *finding_of(const struct pane *pane)
{
    return pane->document->run->analysis.diagnosis->findings.at;
}

static void release(void *own)
{
    struct stuck_state *state = own;
    ARRAY_EACH (row, state->rows)
        place_words_free(row);
    ARRAY_FREE(state->rows);
    standstill_free(&state->standstill);
}

static size_t size_of(const struct standstill *standstill, const struct place_words *row)
{
    return standstill->places.at[row->speaker->place].count;
}

static int compare_rows(const void *left, const void *right, void *standstill)
{
    const struct place_words *a = left;
    const struct place_words *b = right;
    int order = COMPARE(b->is_cause, a->is_cause);
    order = order != 0 ? order : COMPARE(size_of(standstill, a), size_of(standstill, b));
    return order != 0 ? order : COMPARE(a->speaker->rank, b->speaker->rank);
}

static struct site current_site(struct pane *pane)
{
    const struct stuck_state *state = panel_state(pane);
    return site_of(pane->trace, state->rows.at[state->current].speaker->call);
}

static bool update(struct pane *pane)
{
    struct stuck_state *state = panel_state(pane);
    if (state->generation != pane->document->generation) {
        release(state);
        *state = (struct stuck_state){.generation = pane->document->generation,
                                      .standstill =
                                          standstill_find(pane->document->run->analysis.facts)};
        for (size_t place = 0; place < state->standstill.places.count; place++)
            ARRAY_PUSH(state->rows, standstill_describe_place(&state->standstill, place));
        if (state->rows.count > 1)
            qsort_r(state->rows.at, state->rows.count, sizeof *state->rows.at, compare_rows,
                    &state->standstill);
    }
    state->listing = state->rows.count > 0 ? source_view_need(pane, current_site(pane)) : NULL;
    return state->rows.count > 0;
}

static void move(struct pane *pane, int lines)
{
    struct stuck_state *state = panel_state(pane);
    state->current = CLAMP(state->current + lines, 0, (int)state->rows.count - 1);
}

static bool pick(struct pane *pane, int item)
{
    return panel_pick(&((struct stuck_state *)panel_state(pane))->current, item);
}

/* It shows the last calls before the silence, and a little of that. */
static void go_to_call(struct pane *pane, int unused)
{
    enum { CALLS_BEFORE = 4 };
    (void)unused;
    const struct stuck_state *state = panel_state(pane);
    const struct standing *rank = state->rows.at[state->current].speaker;
    struct state_ref earlier = {rank->call.level,
                                rank->call.index - MIN(rank->call.index, (uint32_t)CALLS_BEFORE)};
    struct span span = {trace_state_span(pane->trace, earlier).from, rank->silence.from};
    span.to = span.from < span.to ? MIN(span.to + span_length(span) / 2, rank->silence.to)
                                  : rank->silence.to;
    jump_and_zoom(
        pane, (struct trace_location){rank->container, {rank->silence.from, span.to}, rank->call},
        span);
}

static void prepare(struct pane *pane)
{
    struct stuck_state *state = panel_state(pane);
    struct grid ruler = theme_ruler(pane->theme);
    struct box body = layout_body(&pane->layout);
    int width = MIN(body.width - 2, WIDEST_TEXT);
    int count = (int)state->rows.count;
    int end = body.y + body.height;
    state->story =
        (struct box){1, body.y, width,
                     MIN(grid_text_height(&ruler, buffer_text(&finding_of(pane)->text), width),
                         body.height / 3)};
    int y = body.y + state->story.height + 1;
    int shown =
        CLAMP((end - y - (state->listing ? 2 * FEWEST_EXCERPT_LINES : 0)) / ROW_LINES, 1, count);
    state->list = (struct box){1, y, body.width - 2, shown * ROW_LINES};
    y += state->list.height + 1;
    state->excerpt = (struct box){0, y, body.width, end - y};
    state->top = list_scrolled(state->top, state->current, count, shown);
}

static void paint_row(struct surface *surface, const struct stuck_state *state, int item, int y,
                      int names)
{
    const struct place_words *row = &state->rows.at[item];
    struct swatch swatch =
        row->speaker->stance == STANCE_COMPUTING
            ? palette_computing(surface->theme)
            : surface->document->swatches[trace_state_value(surface->trace, row->speaker->call)];
    struct pen pen = item == state->current ? surface_highlight(surface, y, ROW_LINES) : PLAIN_PEN;
    struct pen strong = {pen.ink, pen.paper, pen.style | BOLD};
    bool is_at_fault = row->is_cause;
    int bar = (int)ceil_divide(BAR_WIDTH * (int64_t)size_of(&state->standstill, row),
                               (int64_t)state->standstill.ranks.count);
    int x = 2 + names + 1 + BAR_WIDTH + 1;
    struct box line = {x, y, MIN(state->list.width + 1 - x, WIDEST_TEXT), 1};
    surface_add_target(surface, (struct box){0, y, surface->layout->width, ROW_LINES}, item);
    grid_put(surface->grid, 1, y, is_at_fault ? '!' : ' ',
             is_at_fault ? surface->theme->fault : pen);
    grid_write_short(surface->grid, &(struct box){2, y, names, 1}, buffer_text(&row->who),
                     is_at_fault ? surface->theme->fault : strong);
    grid_fill(surface->grid, (struct box){2 + names + 1, y, bar, 1}, swatch.fill, swatch.pen);
    grid_write_short(surface->grid, &line, buffer_text(&row->where), strong);
    grid_write_short(
        surface->grid, &line,
        surface_text(surface, ", for %s", time_format(span_length(row->speaker->silence)).text),
        pen);
    x = CLAMP(state->list.width - 2 - grid_text_width(surface->grid, buffer_text(&row->why)), 2, x);
    line = (struct box){x, y + 1, state->list.width + 1 - x, 1};
    grid_write_short(surface->grid, &line, surface_text(surface, "→ %s", buffer_text(&row->why)),
                     pen);
}

/* As in "main → solve → Recv". The outer functions go first where there is no room. */
static void write_stack(struct surface *surface, struct state_ref state)
{
    struct box line = surface_line(surface, surface->layout->detail);
    struct buffer stack = {0};
    for (; state_exists(state) && grid_text_width(surface->grid, buffer_text(&stack)) < line.width;
         state = trace_state_parent(surface->trace, state)) {
        buffer_clear(&surface->text);
        add_brief_name(&surface->text, call_name(surface->trace, state));
        buffer_printf(&surface->text, "%s%s", stack.length > 0 ? " → " : "", buffer_text(&stack));
        buffer_clear(&stack);
        buffer_add(&stack, buffer_slice(&surface->text));
    }
    grid_write(surface->grid, &line, grid_text_tail(surface->grid, buffer_text(&stack), line.width),
               PLAIN_PEN);
    buffer_free(&stack);
}

static void paint(struct surface *surface, const void *own)
{
    const struct stuck_state *state = own;
    int end = MIN(state->top + state->list.height / ROW_LINES, (int)state->rows.count);
    struct state_ref call = state->rows.at[state->current].speaker->call;
    int names = 0;
    ARRAY_EACH (row, state->rows)
        names = MAX(names, (int)MIN(row->who.length,
                                    (size_t)MAX(WIDEST_RANKS, surface->layout->width / 4)));
    grid_write_paragraph(surface->grid, state->story, buffer_text(&finding_of(surface->pane)->text),
                         surface->theme->title);
    surface_rule(surface, state->list.y - 1,
                 surface_text(surface, "Where the ranks stand, in %s",
                              decimal_format_amount(state->rows.count, "place").text));
    for (int item = state->top; item < end; item++)
        paint_row(surface, state, item, state->list.y + (item - state->top) * ROW_LINES, names);
    if (state->listing)
        paint_excerpt(surface, state->listing, site_of(surface->trace, call), state->excerpt);
    write_stack(surface, call);
}

// clang-format off
static const struct action actions[] = {
    {.keys = {'V'}, .hint = {.text = "source", .applies = source_is_known}},
    {.keys = {K_ENTER}, .help = "Zoom to their last calls", .run = go_to_call,
     .hint = {.text = "last calls"}},
};
// clang-format on

const struct panel stuck_panel = {
    .title = "Stuck",
    .scope = SCOPE_FILE,
    .actions = ACTION_TABLE(actions),
    .applies = is_stuck,
    .state_size = sizeof(struct stuck_state),
    .release = release,
    .update = update,
    .prepare = prepare,
    .paint = paint,
    .move = move,
    .pick = pick,
    .site = current_site,
};
