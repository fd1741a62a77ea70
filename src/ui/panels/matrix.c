/* Who sends how much to whom, as a heat map of senders by receivers. Of two runs it shows the
 * change. */
#include "ui/control/narrow.h"
#include "ui/panels/matrix_state.h"

#include <math.h>

/* A map with more rows than this is read as a picture, so its cells stay nearly square. */
enum { MANY_ROWS = 20, SQUARE_CELL_ASPECT = 3 };

static void drop_maps(struct matrix_state *state)
{
    for (int run = RUN_A; run < RUNS; run++) {
        memory_free(state->maps[run].cells);
        state->maps[run].cells = NULL;
    }
}

static void release(void *own)
{
    struct matrix_state *state = own;
    drop_maps(state);
    for (int run = RUN_A; run < RUNS; run++)
        matrix_free(&state->matrices[run]);
}

double matrix_panel_amount(const struct matrix_state *state, int cell)
{
    double amounts[RUNS] = {0};
    double messages = 0;
    for (int run = state->compares ? RUN_A : RUN_B; run < RUNS; run++) {
        const struct pair *pair = &state->maps[run].cells[cell];
        amounts[run] = pair->messages == 0 && state->measure < MEASURE_TRANSFER
                           ? 0
                           : pair_amount(pair, state->measure);
        messages += pair->messages;
    }
    return messages > 0 ? amounts[RUN_B] - amounts[RUN_A] : NAN;
}

static void find_hottest(struct matrix_state *state)
{
    state->most = 0;
    for (int cell = state->size * state->size; cell-- > 0;) {
        if (!(fabs(matrix_panel_amount(state, cell)) >= state->most))
            continue;
        state->most = fabs(matrix_panel_amount(state, cell));
        state->sender = state->has_chosen_pair ? state->sender : cell / state->size;
        state->receiver = state->has_chosen_pair ? state->receiver : cell % state->size;
    }
}

/* A pair starts with the waiting, since a fix seldom changes the messages. */
static enum measure measure_of(const struct matrix_state *state)
{
    return (enum measure)(((state->compares ? MEASURE_WAITING : 0) + state->measures_passed) %
                          MEASURES);
}

/* False if the user stops the work. */
static bool need_matrices(struct matrix_state *state, struct pane *pane)
{
    const struct comparison *comparison = pane->pair ? pair_need_comparison(pane->pair) : NULL;
    if (pane->pair ? !comparison : !analysis_cache_need_window(pane))
        return false;
    unsigned generation = pane->pair ? pane->pair->generation : pane->analyses.window_generation;
    if (state->generation == generation)
        return true;
    release(state);
    struct watch watch = watch_start(pane->document->progress, "Adding up", comparison ? RUNS : 1);
    for (int run = RUN_A; comparison && run < RUNS; run++, watch.part++)
        state->matrices[run] =
            matrix_make(comparison->runs[run]->waits, comparison->runs[run]->selection, &watch);
    if (!comparison)
        state->matrices[RUN_B] =
            matrix_make(pane->document->run->analysis.waits, pane->analyses.window, &watch);
    state->matrix =
        &state->matrices[state->matrices[RUN_A].lanes.count > state->matrices[RUN_B].lanes.count
                             ? RUN_A
                             : RUN_B];
    state->generation = watch.is_stopped ? 0 : generation;
    return analysis_cache_unless_stopped(pane, !watch.is_stopped);
}

/* The part of the body that is left for the cells. */
static struct box map_area(const struct layout *layout)
{
    struct box body = layout_body(layout);
    return (struct box){LABELS_WIDTH, body.y + TITLE_LINES, body.width - LABELS_WIDTH - SCALE_WIDTH,
                        body.height - TITLE_LINES};
}

static bool update(struct pane *pane)
{
    struct matrix_state *state = panel_state(pane);
    struct box area = map_area(&pane->layout);
    int largest_size = MIN(area.height, area.width / NARROWEST_CELL);
    state->compares = pane->pair != NULL;
    state->measure = measure_of(state);
    if (!need_matrices(state, pane))
        return false;
    if (!state->maps[RUN_B].cells || state->largest_size != largest_size) {
        drop_maps(state);
        for (int run = RUN_A; state->compares && run < RUNS; run++)
            state->maps[run] =
                matrix_bin_beside(&state->matrices[run], state->matrix, largest_size);
        if (!state->compares)
            state->maps[RUN_B] = matrix_bin(state->matrix, largest_size);
        state->size = state->maps[RUN_B].size;
        state->largest_size = largest_size;
    }
    find_hottest(state);
    return true;
}

static void move_by(struct matrix_state *state, int lines, int columns)
{
    state->sender = CLAMP(state->sender + lines, 0, state->size - 1);
    state->receiver = CLAMP(state->receiver + columns, 0, state->size - 1);
    state->has_chosen_pair |= lines != 0 || columns != 0;
}

static void move(struct pane *pane, int lines)
{
    move_by(panel_state(pane), lines, 0);
}

static void move_across(struct pane *pane, int columns)
{
    move_by(panel_state(pane), 0, columns);
}

static bool pick(struct pane *pane, int item)
{
    struct matrix_state *state = panel_state(pane);
    int size = MAX(state->size, 1);
    bool again = item == state->sender * size + state->receiver;
    move_by(state, item / size - state->sender, item % size - state->receiver);
    return again;
}

static void next_measure(struct pane *pane, int unused)
{
    (void)unused;
    struct matrix_state *state = panel_state(pane);
    state->measures_passed = (state->measures_passed + 1) % MEASURES;
}

/* "0-3,7". False if some lane has no rank. */
static bool add_ranks(struct buffer *list, const struct matrix_state *state,
                      struct index_range lanes)
{
    for (size_t first = lanes.first, last = first; first < lanes.last; first = ++last) {
        while (last + 1 < lanes.last && (int64_t)matrix_panel_lane(state, last + 1)->rank -
                                                matrix_panel_lane(state, last)->rank ==
                                            1)
            last++;
        if (matrix_panel_lane(state, first)->rank == NO_RANK)
            return false;
        buffer_printf(list, "%s%d", list->length > 0 ? "," : "",
                      matrix_panel_lane(state, first)->rank);
        if (last > first)
            buffer_printf(list, "-%d", matrix_panel_lane(state, last)->rank);
    }
    return true;
}

static void add_names(struct buffer *list, const struct matrix_state *state,
                      struct index_range lanes)
{
    for (size_t place = lanes.first; place < lanes.last; place++) {
        buffer_add_text(list, list->length > 0 ? "|^" : "^");
        filter_add_literal(list, matrix_panel_lane(state, place)->label);
        buffer_add_byte(list, '$');
    }
}

static void filter_to_pair(struct pane *pane, int unused)
{
    (void)unused;
    const struct matrix_state *state = panel_state(pane);
    if (state->size == 0)
        return;
    struct index_range first = matrix_panel_lanes(state, MIN(state->sender, state->receiver));
    struct index_range second = matrix_panel_lanes(state, MAX(state->sender, state->receiver));
    second.first = MAX(second.first, first.last);
    struct buffer list = {0};
    struct buffer terms = {0};
    if (add_ranks(&list, state, first) && add_ranks(&list, state, second)) {
        filter_add_term(&terms, "rank", buffer_text(&list));
        filter_add_term(&terms, "peer", buffer_text(&list));
    } else {
        buffer_clear(&list);
        add_names(&list, state, first);
        add_names(&list, state, second);
        filter_add_term(&terms, "container", buffer_text(&list));
    }
    narrow_filter(pane, buffer_text(&terms));
    buffer_free(&list);
    buffer_free(&terms);
}

static void prepare(struct pane *pane)
{
    struct matrix_state *state = panel_state(pane);
    struct box cell = map_area(&pane->layout);
    int size = MAX(state->size, 1);
    cell.height = CLAMP(cell.height / size, 1, TALLEST_CELL);
    cell.width = MIN(cell.width / size, WIDEST_CELL);
    if (size > MANY_ROWS)
        cell.width = MIN(cell.width, SQUARE_CELL_ASPECT * cell.height);
    state->first_cell = cell;
}

static const char *choice(const void *state, uint32_t key)
{
    return key == 'b' ? measure_name(measure_of(state)) : NULL;
}

// clang-format off
static const struct action actions[] = {
    {.keys = {K_ENTER}, .help = "Filter to the pair", .run = filter_to_pair,
     .hint = {.text = "filter to pair"}},
    {.keys = {'b'}, .help = "Next measure, such as bytes", .run = next_measure,
     .hint = {.text = "other measure"}},
    {.keys = {K_LEFT, 'h'}, .help = "Pick a receiver", .run = move_across, .argument = -1},
    {.keys = {K_RIGHT, 'l'}, .is_counterpart = true, .run = move_across, .argument = 1},
};
// clang-format on

#define MATRIX_PANEL                                                                               \
    .title = "Matrix", .actions = ACTION_TABLE(actions),                                           \
    .state_size = sizeof(struct matrix_state), .release = release, .update = update,               \
    .prepare = prepare, .paint = matrix_panel_paint, .move = move, .pick = pick, .choice = choice

const struct panel matrix_panel = {MATRIX_PANEL, .scope = SCOPE_WINDOW, .applies = panel_is_alone};
const struct panel matrix_changes_panel = {MATRIX_PANEL, .scope = SCOPE_FILTER,
                                           .applies = panel_is_paired};
