/* How long each iteration takes, as a chart and a list. */
#include "ui/control/iterations.h"
#include "analysis/iteration_table.h"
#include "base/quantity.h"
#include "ui/paint/painters.h"
#include "ui/panels/panel.h"

enum { SCALE_WIDTH = 10, TALLEST_CHART = 12, PARTS_OF_BODY = 3 };

struct iterations_state {
    unsigned generation;
    iteration_rows rows; /* in the order of the run */
    uint32_t *order;     /* of the list, as places among those */
    time_ns longest;
    bool slowest_first;
    int current, top;
};

static void release(void *own)
{
    struct iterations_state *state = own;
    ARRAY_FREE(state->rows);
    memory_free(state->order);
}

static int compare_lengths(const void *left, const void *right, void *rows)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = COMPARE(span_length(((const struct iteration_row *)rows)[b].span),
                        span_length(((const struct iteration_row *)rows)[a].span));
    return order != 0 ? order : COMPARE(a, b);
}

static void put_in_order(struct iterations_state *state)
{
    for (uint32_t place = 0; place < state->rows.count; place++)
        state->order[place] = place;
    if (state->slowest_first && state->rows.count > 1)
        qsort_r(state->order, state->rows.count, sizeof *state->order, compare_lengths,
                state->rows.at);
}

/* It opens on the iteration that the cursor is in. */
static bool update(struct pane *pane)
{
    struct iterations_state *state = panel_state(pane);
    if (!analysis_cache_need_diagnosis(pane))
        return false;
    if (state->generation == pane->analyses.diagnosis_generation)
        return true;
    release(state);
    *state = (struct iterations_state){.generation = pane->analyses.diagnosis_generation,
                                       .rows = iteration_table(pane->document->run->analysis.waits,
                                                               pane->analyses.diagnosis->selection),
                                       .longest = 1};
    state->order = NEW(uint32_t, state->rows.count);
    ARRAY_EACH (row, state->rows) {
        state->longest = MAX(state->longest, span_length(row->span));
        state->current = row->span.from <= pane->position.cursor.at ? (int)(row - state->rows.at)
                                                                    : state->current;
    }
    put_in_order(state);
    return true;
}

static void move(struct pane *pane, int lines)
{
    struct iterations_state *state = panel_state(pane);
    state->current = CLAMP(state->current + lines, 0, (int)state->rows.count - 1);
}

static bool pick(struct pane *pane, int item)
{
    struct iterations_state *state = panel_state(pane);
    return panel_pick(&state->current, item);
}

static void sort(struct pane *pane, int unused)
{
    (void)unused;
    struct iterations_state *state = panel_state(pane);
    state->current =
        state->slowest_first && state->rows.count > 0 ? (int)state->order[state->current] : 0;
    state->slowest_first = !state->slowest_first;
    put_in_order(state);
}

static void zoom(struct pane *pane, int unused)
{
    (void)unused;
    const struct iterations_state *state = panel_state(pane);
    if (state->rows.count > 0)
        iterations_zoom_to(pane, state->rows.at[state->order[state->current]].number,
                           &(struct error){0});
}

static struct box chart_box(const struct layout *layout)
{
    struct box body = layout_body(layout);
    return (struct box){SCALE_WIDTH, body.y, body.width - SCALE_WIDTH - 1,
                        MIN(body.height / PARTS_OF_BODY, TALLEST_CHART)};
}

/* Below the chart, its axis and the headings. */
static struct box list_box(const struct layout *layout)
{
    int y = chart_box(layout).y + chart_box(layout).height + 2;
    return (struct box){1, y, layout->width - 2, layout->detail - y};
}

static void prepare(struct pane *pane)
{
    struct iterations_state *state = panel_state(pane);
    int height = list_box(&pane->layout).height;
    if (state->current < state->top - 1 || state->current > state->top + height)
        state->top = state->current - height / 2;
    state->top = list_scrolled(state->top, state->current, (int)state->rows.count, height);
}

/* A column of several iterations shows the longest, so that a single stall is seen. */
static void paint_chart(struct surface *surface, const struct iterations_state *state)
{
    enum { WIDEST_COLUMN = 4 };
    struct box chart = chart_box(surface->layout);
    size_t count = state->rows.count;
    size_t width = MIN((size_t)chart.width, count * WIDEST_COLUMN);
    for (size_t x = 0; x < width; x++) {
        struct index_range places = {x * count / width,
                                     MAX((x + 1) * count / width, x * count / width + 1)};
        time_ns longest = 0;
        for (size_t place = places.first; place < places.last; place++)
            longest = MAX(longest, span_length(state->rows.at[place].span));
        bool is_current = state->order[state->current] >= places.first &&
                          state->order[state->current] < places.last;
        surface_gauge(surface, (struct box){chart.x + (int)x, chart.y, 1, chart.height},
                      (double)longest / (double)state->longest,
                      is_current ? surface->theme->accent : surface->theme->chart);
    }
    struct box axis = {chart.x, chart.y + chart.height, (int)width, 1};
    grid_write_right(surface->grid, &(struct box){0, chart.y, SCALE_WIDTH - 1, 1},
                     time_format(state->longest).text, surface->theme->quiet);
    grid_write(surface->grid, &axis, surface_text(surface, "%u", state->rows.at[0].number),
               surface->theme->quiet);
    grid_write_right(surface->grid, &axis,
                     surface_text(surface, " %u", ARRAY_LAST(state->rows).number),
                     surface->theme->quiet);
}

#define COLUMNS "%9s %*s %10s %10s  %s"

static void paint_list(struct surface *surface, const struct iterations_state *state)
{
    struct box list = list_box(surface->layout);
    int start_width = MAX(
        10, (int)strlen(time_format_instant(surface->trace->span.to, state->longest / 100).text));
    grid_write(surface->grid, &(struct box){list.x, list.y - 1, list.width, 1},
               surface_text(surface, COLUMNS, "iteration", start_width, "start", "duration",
                            "waiting", "slowest rank"),
               surface->theme->title);
    for (int i = state->top; i < MIN(state->top + list.height, (int)state->rows.count); i++) {
        const struct iteration_row *row = &state->rows.at[state->order[i]];
        struct box line = {list.x, list.y + i - state->top, list.width, 1};
        struct pen pen = i == state->current ? surface_highlight(surface, line.y, 1) : PLAIN_PEN;
        surface_add_target(surface, line, i);
        grid_write_short(
            surface->grid, &line,
            surface_text(surface, COLUMNS, decimal_format(row->number, 0, 0).text, start_width,
                         time_format_instant(row->span.from, span_length(row->span)).text,
                         time_format(span_length(row->span)).text,
                         quantity_format(QUANTITY_TIME, row->waiting).text,
                         row->slowest == NO_ID ? ""
                                               : trace_lane_label(surface->trace, row->slowest)),
            pen);
    }
}

static void paint(struct surface *surface, const void *own)
{
    const struct iterations_state *state = own;
    struct box foot = surface_line(surface, surface->layout->detail);
    if (state->rows.count == 0) {
        surface_write_centred(surface, surface->layout->height / 2,
                              "No iterations were found here.", surface->theme->title);
        return;
    }
    paint_chart(surface, state);
    paint_list(surface, state);
    grid_write_short(surface->grid, &foot,
                     surface_text(surface, "%s%s. Waiting is that of all ranks together.",
                                  decimal_format_amount(state->rows.count, "iteration").text,
                                  state->slowest_first ? ", the slowest first" : ""),
                     surface->theme->quiet);
}

static const char *choice(const void *own, uint32_t key)
{
    const struct iterations_state *state = own;
    return key == 's' && state->slowest_first ? "duration" : NULL;
}

// clang-format off
static const struct action actions[] = {
    {.keys = {K_ENTER}, .help = "Zoom to the iteration", .run = zoom, .hint = {.text = "zoom"}},
    {.keys = {'s'}, .help = "Slowest first, or in order", .run = sort, .hint = {.text = "sort"}},
};
// clang-format on

const struct panel iterations_panel = {
    .title = "Iterations",
    .scope = SCOPE_FILTER,
    .actions = ACTION_TABLE(actions),
    .applies = panel_is_alone,
    .state_size = sizeof(struct iterations_state),
    .release = release,
    .update = update,
    .prepare = prepare,
    .paint = paint,
    .move = move,
    .pick = pick,
    .choice = choice,
};
