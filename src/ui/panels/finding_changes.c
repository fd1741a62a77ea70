/* What changed from one run to the other, and which faults went away, stayed or are new. */
#include "base/quantity.h"
#include "ui/control/jump.h"
#include "ui/panels/panel.h"
#include "ui/state/app.h"

#include <math.h>

/* A fault is its fate, its gains in both runs, and its text. */
enum { FATE_WIDTH = 8, GAINS_WIDTH = 12, WIDEST_TEXT = 110 };

struct finding_changes_state {
    const struct comparison *comparison;
    struct buffer summary;
    int current, top;
    struct box summary_box, items;
    bool has_figures;
};

static void release(void *own)
{
    buffer_free(&((struct finding_changes_state *)own)->summary);
}

static bool update(struct pane *pane)
{
    struct finding_changes_state *state = panel_state(pane);
    state->comparison = pair_need_comparison(pane->pair);
    return state->comparison != NULL;
}

static void move(struct pane *pane, int lines)
{
    struct finding_changes_state *state = panel_state(pane);
    state->current = CLAMP(state->current + lines, 0, (int)state->comparison->faults.count - 1);
}

static bool pick(struct pane *pane, int item)
{
    struct finding_changes_state *state = panel_state(pane);
    return panel_pick(&state->current, item);
}

static const struct finding *current_finding(struct pane **pane)
{
    const struct finding_changes_state *state = panel_state(*pane);
    if (state->comparison->faults.count == 0)
        return NULL;
    const struct fault_change *fault = &state->comparison->faults.at[state->current];
    *pane = (*pane)->pair->panes[fault_change_run(fault)];
    return fault->findings[fault_change_run(fault)];
}

static void go_to_worst(struct app *app, int unused)
{
    (void)unused;
    struct pane *pane = app_pane(app);
    const struct finding *finding = current_finding(&pane);
    if (!finding)
        return;
    app_pane(app)->panel = TIME_LINE;
    app_focus(app, (size_t)pair_run_of(pane));
    app_settle_panes(app);
    jump_and_zoom(pane, finding->worst, finding->surroundings);
    pane_note(pane, "The worst instance. d returns to the findings, u goes back.");
}

static const char *text_of(const struct comparison *comparison, int item)
{
    const struct fault_change *fault = &comparison->faults.at[item];
    return buffer_text(&fault->findings[fault_change_run(fault)]->text);
}

static int text_width(struct box items)
{
    return MIN(items.width - FATE_WIDTH - GAINS_WIDTH, WIDEST_TEXT);
}

static void prepare(struct pane *pane)
{
    enum { LINES_FOR_FAULTS = 7 };
    struct finding_changes_state *state = panel_state(pane);
    const struct comparison *comparison = state->comparison;
    struct grid ruler = theme_ruler(pane->theme);
    struct box body = layout_body(&pane->layout);
    struct box *summary = &state->summary_box;
    buffer_clear(&state->summary);
    comparison_add_text(&state->summary, comparison, "A", "B");
    *summary = (struct box){1, body.y, MIN(body.width - 2, WIDEST_TEXT), 0};
    summary->height = MIN(grid_text_height(&ruler, buffer_text(&state->summary), summary->width),
                          body.height - 2);
    state->has_figures = comparison->ranks.count > 0 &&
                         body.height - summary->height >= FACTORS + 2 + LINES_FOR_FAULTS;
    int y = summary->y + summary->height + (state->has_figures ? FACTORS + 2 : 0) + 1;
    state->items = (struct box){1, y, body.width - 2, body.y + body.height + 1 - y};
    state->top = state->current;
    for (int lines = 0, item = state->current; comparison->faults.count > 0 && item >= 0; item--) {
        lines += grid_text_height(&ruler, text_of(comparison, item), text_width(state->items)) + 1;
        state->top = lines <= state->items.height + 1 ? item : state->top;
    }
}

static struct number_text share_text(double share)
{
    return isnan(share) ? (struct number_text){"-"} : decimal_format_percent(share);
}

#define FIGURES "%-18s%6s%6s"

static void paint_figures(struct surface *surface, const struct comparison *comparison, int y)
{
    struct box line = surface_line(surface, y);
    grid_write(surface->grid, &line, surface_text(surface, FIGURES, "", "A", "B"),
               surface->theme->title);
    for (int factor = 0; factor < FACTORS; factor++) {
        line = surface_line(surface, y + 1 + factor);
        grid_write(surface->grid, &line,
                   surface_text(surface, FIGURES, factor_names[factor].title,
                                share_text(comparison->runs[RUN_A]->efficiency[factor]).text,
                                share_text(comparison->runs[RUN_B]->efficiency[factor]).text),
                   factor == PARALLEL ? surface->theme->title : PLAIN_PEN);
    }
}

static struct number_text gain_text(const struct comparison *comparison,
                                    const struct fault_change *fault, int run)
{
    return fault->findings[run] && isnan(fault->gains[run])
               ? (struct number_text){"?"}
               : share_text(fault->gains[run] /
                            account_focus_length(&comparison->runs[run]->account));
}

/* Returns the lines that it takes. */
static int paint_fault(struct surface *surface, const struct finding_changes_state *state, int item,
                       struct box area)
{
    const struct comparison *comparison = state->comparison;
    const struct fault_change *fault = &comparison->faults.at[item];
    int lines = grid_text_height(surface->grid, text_of(comparison, item), text_width(area));
    struct box words = {area.x + FATE_WIDTH + GAINS_WIDTH, area.y, text_width(area),
                        MIN(lines, area.height)};
    struct pen pen = item == state->current      ? surface_highlight(surface, area.y, words.height)
                     : fault->fate == FAULT_GONE ? surface->theme->quiet
                                                 : PLAIN_PEN;
    surface_add_target(surface, (struct box){0, area.y, surface->layout->width, words.height},
                       item);
    grid_write_paragraph(surface->grid, words, text_of(comparison, item), pen);
    pen.style |= BOLD;
    grid_write(surface->grid, &area,
               surface_text(surface, "%-7s%4s → %s", fate_name(fault->fate),
                            gain_text(comparison, fault, RUN_A).text,
                            gain_text(comparison, fault, RUN_B).text),
               pen);
    return lines;
}

static void paint(struct surface *surface, const void *own)
{
    const struct finding_changes_state *state = own;
    const struct comparison *comparison = state->comparison;
    struct box area = state->items;
    grid_write_paragraph(surface->grid, state->summary_box, buffer_text(&state->summary),
                         surface->theme->title);
    if (state->has_figures)
        paint_figures(surface, comparison, state->summary_box.y + state->summary_box.height + 1);
    surface_rule(surface, area.y - 1,
                 comparison->faults.count > 0 ? "Findings, with what a fix would gain in A → in B"
                                              : "Neither run has a finding");
    for (int item = state->top; item < (int)comparison->faults.count && area.height > 0; item++) {
        int lines = paint_fault(surface, state, item, area) + 1;
        area.y += lines;
        area.height -= lines;
    }
}

// clang-format off
static const struct action actions[] = {
    {.keys = {K_ENTER}, .help = "Zoom to the worst instance", .run_in_app = go_to_worst,
     .hint = {.text = "worst instance"}},
    {.keys = {'P'}, .hint = {.text = "predict"}},
};
// clang-format on

const struct panel finding_changes_panel = {
    .title = "Findings",
    .scope = SCOPE_FILTER,
    .key = 'd',
    .actions = ACTION_TABLE(actions),
    .applies = panel_is_paired,
    .state_size = sizeof(struct finding_changes_state),
    .release = release,
    .update = update,
    .prepare = prepare,
    .paint = paint,
    .move = move,
    .pick = pick,
    .finding = current_finding,
};
