/* What was odd in the file: for each kind a heading, then its first problems. */
#include "ui/control/jump.h"
#include "ui/control/navigate.h"
#include "ui/panels/panel.h"

#include <assert.h>
#include <ctype.h>

/* Of one kind. More would only bury the kinds below it. */
enum { MOST_LISTED_PROBLEMS = 200 };

/* The columns hold "line 1,234,567" or more of a file's name, "rank-1023" and "1.000 ms". */
enum {
    INDENT = 2,
    NARROWEST_PLACE = 13,
    WIDEST_PLACE = 30,
    PLACES_IN_WIDTH = 6,
    LANE_WIDTH = 11,
    TIME_WIDTH = 10
};

struct problem_line {
    enum anomaly_kind kind;
    const struct problem *problem; /* NULL in a heading */
};

struct problems_state {
    unsigned generation; /* of the document, when the lines were listed */
    ARRAY(struct problem_line) lines;
    int current, top;                  /* the current line is never a heading */
    struct key_value_list explanation; /* the current problem in full */
};

static void release(void *own)
{
    struct problems_state *state = own;
    ARRAY_FREE(state->lines);
    key_value_list_free(&state->explanation);
}

static void add_kind(struct problems_state *state, const struct trace *trace,
                     enum anomaly_kind kind)
{
    size_t end = state->lines.count + 1 + MOST_LISTED_PROBLEMS;
    if (trace->anomalies[kind].count > 0)
        ARRAY_PUSH(state->lines, (struct problem_line){.kind = kind});
    ARRAY_EACH (problem, trace->problems)
        if (problem->kind == kind && state->lines.count < end)
            ARRAY_PUSH(state->lines, (struct problem_line){.kind = kind, .problem = problem});
}

static bool update(struct pane *pane)
{
    struct problems_state *state = panel_state(pane);
    if (state->generation == pane->document->generation)
        return true;
    release(state);
    *state = (struct problems_state){.generation = pane->document->generation, .current = 1};
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++)
        add_kind(state, pane->trace, kind);
    return true;
}

/* NULL if the trace has none. */
static const struct problem *current_problem(const struct problems_state *state)
{
    if (state->lines.count == 0)
        return NULL;
    assert(state->current < (int)state->lines.count && state->lines.at[state->current].problem);
    return state->lines.at[state->current].problem;
}

static void move(struct pane *pane, int lines)
{
    struct problems_state *state = panel_state(pane);
    if (state->lines.count == 0)
        return;
    state->current = CLAMP(state->current + lines, 1, (int)state->lines.count - 1);
    if (!state->lines.at[state->current].problem)
        state->current += lines < 0 ? -1 : 1;
}

static bool pick(struct pane *pane, int item)
{
    struct problems_state *state = panel_state(pane);
    return item < (int)state->lines.count && state->lines.at[item].problem &&
           panel_pick(&state->current, item);
}

static void go_to_problem(struct pane *pane, int unused)
{
    (void)unused;
    const struct problem *problem = current_problem(panel_state(pane));
    if (!problem)
        return;
    if (problem->container == NO_ID) {
        pane_warn(pane, "This one has no place on the time line.");
        return;
    }
    jump_uncover(pane, problem->container, problem->at);
    pane->panel = TIME_LINE;
    navigate_remember(pane);
    pane->arrangement.fit_all = false;
    pane_rearrange(pane);
    jump_to_instant(pane, problem->container, problem->at);
    struct number_text place = origin_place(problem->origin);
    pane_note(pane, "%c%s: %s", toupper((unsigned char)place.text[0]), place.text + 1,
              problem->text);
}

static void add_place(struct buffer *out, const struct trace *trace, const struct problem *problem)
{
    if (trace->files.count - (trace->first_input > 0) > 1)
        origin_add(out, basename(trace_file_name(trace, problem->origin.file)), problem->origin);
    else
        buffer_add_text(out, origin_place(problem->origin).text);
}

static void explain(struct key_value_list *explanation, const struct pane *pane,
                    const struct problem *problem)
{
    struct grid ruler = theme_ruler(pane->theme);
    struct box list = layout_list(&pane->layout);
    struct buffer place = {0};
    int y = list.y + list.height + 1;
    add_place(&place, pane->trace, problem);
    explanation->column_width = list.width;
    key_value_list_add(explanation, "", "%s: %s", buffer_text(&place), problem->text);
    key_value_list_lay_out(explanation, &ruler,
                           (struct box){1, y, list.width - 2, pane->layout.height - y});
    buffer_free(&place);
}

/* Scrolls as far as is needed to show the current line, and its heading if that is just above. */
static void prepare(struct pane *pane)
{
    struct problems_state *state = panel_state(pane);
    int height = layout_list(&pane->layout).height;
    state->top = list_scrolled(MIN(state->top, state->current - 1), state->current,
                               (int)state->lines.count, height);
    key_value_list_free(&state->explanation);
    if (current_problem(state))
        explain(&state->explanation, pane, current_problem(state));
}

static void paint_heading(struct surface *surface, struct box line, enum anomaly_kind kind)
{
    uint64_t count = surface->trace->anomalies[kind].count;
    grid_write(surface->grid, &line,
               surface_text(surface, "%s× ", decimal_format_count(count).text),
               surface->theme->accent);
    grid_write_short(surface->grid, &line, surface->trace->anomalies[kind].description,
                     surface->theme->title);
    if (count > MOST_LISTED_PROBLEMS)
        grid_write_short(surface->grid, &line,
                         surface_text(surface, " (the first %d)", MOST_LISTED_PROBLEMS),
                         surface->theme->quiet);
}

/* The next column starts `width` further on, however long the text was. */
static int time_width(const struct trace *trace)
{
    return MAX(TIME_WIDTH, (int)strlen(trace_format_instant(trace, trace->span.to).text) + 1);
}

static void write_column(struct surface *surface, struct box *line, const char *text, int width,
                         struct pen pen)
{
    width = MIN(width, line->width);
    struct box room = {line->x, line->y, width - 1, 1};
    if (grid_text_width(surface->grid, text) > room.width)
        grid_write(surface->grid, &room, "…", pen);
    grid_write(surface->grid, &room, grid_text_tail(surface->grid, text, room.width), pen);
    line->x += width;
    line->width -= width;
}

static void paint_problem(struct surface *surface, struct box line, const struct problem *problem,
                          bool current)
{
    struct pen pen = current ? surface_highlight(surface, line.y, 1) : PLAIN_PEN;
    bool placed = problem->container != NO_ID;
    buffer_clear(&surface->text);
    add_place(&surface->text, surface->trace, problem);
    write_column(surface, &line, "", INDENT, pen);
    write_column(surface, &line, buffer_text(&surface->text),
                 CLAMP(surface->layout->width / PLACES_IN_WIDTH, NARROWEST_PLACE, WIDEST_PLACE),
                 current ? pen : surface->theme->quiet);
    write_column(surface, &line,
                 placed && problem->container != ROOT
                     ? trace_container(surface->trace, problem->container)->name
                     : "",
                 LANE_WIDTH, pen);
    write_column(surface, &line,
                 placed ? trace_format_instant(surface->trace, problem->at).text : "",
                 time_width(surface->trace), pen);
    if (problem->detail)
        grid_write_short(surface->grid, &line, problem->detail, pen);
}

static void paint(struct surface *surface, const void *own)
{
    const struct problems_state *state = own;
    struct box area = layout_list(surface->layout);
    if (state->lines.count == 0) {
        struct box first = surface_line(surface, area.y);
        grid_write_short(surface->grid, &first, "Nothing was odd in this trace.", PLAIN_PEN);
        return;
    }
    for (int item = state->top; item < MIN(state->top + area.height, (int)state->lines.count);
         item++) {
        struct problem_line line = state->lines.at[item];
        int y = area.y + item - state->top;
        surface_add_target(surface, (struct box){0, y, area.width, 1}, item);
        if (line.problem)
            paint_problem(surface, surface_line(surface, y), line.problem, item == state->current);
        else
            paint_heading(surface, surface_line(surface, y), line.kind);
    }
    surface_rule(surface, area.y + area.height, "");
    key_value_list_paint(surface->grid, &state->explanation, 0);
}

// clang-format off
static const struct action actions[] = {
    {.keys = {K_ENTER}, .help = "Go there on the time line", .run = go_to_problem,
     .hint = {.text = "go there"}},
};
// clang-format on

const struct panel problems_panel = {
    .title = "Problems",
    .scope = SCOPE_FILE,
    .key = 'p',
    .actions = ACTION_TABLE(actions),
    .state_size = sizeof(struct problems_state),
    .release = release,
    .update = update,
    .prepare = prepare,
    .paint = paint,
    .move = move,
    .pick = pick,
};
