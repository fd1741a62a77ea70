/* The diagnosis: its figures, and below them the findings and assumptions, which scroll. */
#include "base/quantity.h"
#include "ui/control/jump.h"
#include "ui/paint/painters.h"
#include "ui/panels/panel.h"

#include <math.h>

/* A gauge is a title, a percentage and a bar. A finding is its gain, then its text. */
enum { TITLE_WIDTH = 18, PERCENT_WIDTH = 4, WIDEST_BAR = 30, COST_WIDTH = 15 };
enum { BAR_OFFSET = TITLE_WIDTH + PERCENT_WIDTH + 1, GAUGE_GAP = 2 };

/* Longer lines of prose are hard to read. */
enum { WIDEST_TEXT = 110 };

/* A short body keeps its lines for the findings. A taller one adds the figures, then a blank line
 * above them, then one below. */
enum { HEIGHT_FOR_FIGURES = 10, HEIGHT_FOR_LINE_ABOVE = 16, HEIGHT_FOR_LINE_BELOW = 22 };

/* The items are the findings, then the assumptions, so that those can be scrolled to as well. */
struct findings_state {
    int current;

    /* The frame. */
    bool has_figures;
    int figures_y, rule_y;
    struct box summary, items;
    int top; /* the first item on screen */
};

static int item_count(const struct diagnosis *d)
{
    return (int)(d->findings.count + d->assumptions.count);
}

static bool is_finding(const struct diagnosis *d, int item)
{
    return item < (int)d->findings.count;
}

/* NULL for an assumption. */
static const struct finding *finding_of(const struct diagnosis *d, int item)
{
    return is_finding(d, item) ? &d->findings.at[item] : NULL;
}

static const char *item_text(const struct diagnosis *d, int item)
{
    int findings = (int)d->findings.count;
    return item < findings ? buffer_text(&d->findings.at[item].text)
                           : d->assumptions.at[item - findings];
}

static bool update(struct pane *pane)
{
    struct findings_state *state = panel_state(pane);
    if (!analysis_cache_need_diagnosis(pane))
        return false;
    state->current = CLAMP(state->current, 0, item_count(pane->analyses.diagnosis) - 1);
    return true;
}

static void move(struct pane *pane, int lines)
{
    struct findings_state *state = panel_state(pane);
    state->current = CLAMP(state->current + lines, 0, item_count(pane->analyses.diagnosis) - 1);
}

static bool pick(struct pane *pane, int item)
{
    struct findings_state *state = panel_state(pane);
    return panel_pick(&state->current, item);
}

static void go_to_worst(struct pane *pane, int unused)
{
    (void)unused;
    const struct findings_state *state = panel_state(pane);
    const struct finding *finding = finding_of(pane->analyses.diagnosis, state->current);
    if (!finding)
        return;
    bool is_wait = finding->kind == FINDING_LATE_RECEIVES ||
                   finding->kind == FINDING_CHAIN; /* the jump may drop the diagnosis */
    jump_and_zoom(pane, finding->worst, finding->surroundings);
    pane_note(pane, is_wait ? "The worst instance. w follows it to its cause, u goes back."
                            : "The worst instance. d returns to the findings, u goes back.");
}

static const struct finding *current_finding(struct pane **pane)
{
    const struct findings_state *state = panel_state(*pane);
    return finding_of((*pane)->analyses.diagnosis, state->current);
}

static int known_factors(const struct diagnosis *d)
{
    int count = 0;
    while (count < FACTORS && !isnan(d->efficiency[count]))
        count++;
    return count;
}

/* Whether the gauges of waiting fit beside those of efficiency. */
static bool has_two_columns(const struct layout *layout)
{
    return layout->width - 2 >= 2 * (BAR_OFFSET + GAUGE_GAP + 1);
}

static int text_width(struct box items)
{
    return MIN(items.width - COST_WIDTH, WIDEST_TEXT);
}

/* The earliest item to start from that leaves the current one whole on screen. */
static int first_item(const struct findings_state *state, const struct diagnosis *d,
                      const struct grid *ruler)
{
    int first = state->current;
    for (int lines = -1; item_count(d) > 0 && first >= 0; first--) {
        bool has_blank_line = is_finding(d, first) || first == state->current;
        lines +=
            grid_text_height(ruler, item_text(d, first), text_width(state->items)) + has_blank_line;
        if (lines > state->items.height)
            break;
    }
    return MIN(first + 1, state->current);
}

static void prepare(struct pane *pane)
{
    struct findings_state *state = panel_state(pane);
    const struct diagnosis *d = pane->analyses.diagnosis;
    struct grid ruler = theme_ruler(pane->theme);
    struct box body = layout_body(&pane->layout);
    int end = body.y + body.height;
    int y = state->figures_y = body.y + (body.height >= HEIGHT_FOR_LINE_ABOVE);
    state->has_figures = known_factors(d) > 0 && body.height >= HEIGHT_FOR_FIGURES;
    if (state->has_figures) {
        y += MAX(known_factors(d), has_two_columns(&pane->layout) ? 1 + MPI_WAIT_KINDS : 0);
        y += body.height >= HEIGHT_FOR_LINE_BELOW;
        state->rule_y = y++;
    }
    state->summary = (struct box){1, y, MIN(body.width - 2, WIDEST_TEXT), end - y};
    if (d->verdict.length > 0)
        y += 1 + grid_text_height(&ruler, buffer_text(&d->verdict), state->summary.width);
    state->items = (struct box){1, y, body.width - 2, end - y};
    state->top = first_item(state, d, &ruler);
}

static void paint_gauge(struct surface *surface, struct box line, const char *title, double share,
                        struct pen pen)
{
    grid_write_short(surface->grid, &(struct box){line.x, line.y, TITLE_WIDTH, 1}, title, pen);
    grid_write_right(surface->grid, &(struct box){line.x + TITLE_WIDTH, line.y, PERCENT_WIDTH, 1},
                     isnan(share) ? "?" : decimal_format_percent(share).text, pen);
    struct box bar = {line.x + BAR_OFFSET, line.y,
                      MIN(line.width - BAR_OFFSET - GAUGE_GAP, WIDEST_BAR), 1};
    grid_fill(surface->grid, bar, surface->theme->glyphs->gap, surface->theme->faint);
    bar.width = (int)lround(fmin(fmax(share, 0), 1) * bar.width);
    grid_fill(surface->grid, bar, surface->grid->ascii ? '#' : U'■', surface->theme->chart);
}

static void paint_waiting(struct surface *surface, const struct diagnosis *d, struct box line)
{
    double all = 0;
    struct box top = line;
    for (enum wait_kind kind = 0; kind < MPI_WAIT_KINDS; kind++) {
        line.y++;
        all += d->waited[kind];
        paint_gauge(surface, line, surface_text(surface, "  %s", wait_kind_title(kind)),
                    diagnosis_share(d, diagnosis_waited(d, kind)), PLAIN_PEN);
    }
    paint_gauge(surface, top, "Waiting", diagnosis_share(d, all), surface->theme->title);
}

static void paint_figures(struct surface *surface, const struct diagnosis *d, int y)
{
    struct box line = surface_line(surface, y);
    int room = has_two_columns(surface->layout) ? line.width / 2 + 1 : line.width;
    line.width = MIN(room, BAR_OFFSET + WIDEST_BAR + 2 * GAUGE_GAP);
    for (int factor = 0; factor < known_factors(d); factor++)
        paint_gauge(surface, (struct box){line.x, y + factor, line.width, 1},
                    factor_names[factor].title, d->efficiency[factor],
                    factor == PARALLEL ? surface->theme->title : PLAIN_PEN);
    line.x += line.width;
    if (has_two_columns(surface->layout))
        paint_waiting(surface, d, line);
}

/* Returns the lines that the item takes, even if the area has fewer. */
static int paint_item(struct surface *surface, const struct diagnosis *d, int item, bool is_current,
                      struct box area)
{
    const struct finding *finding = finding_of(d, item);
    int lines = grid_text_height(surface->grid, item_text(d, item), text_width(area));
    struct box words = {area.x + COST_WIDTH, area.y, text_width(area), MIN(lines, area.height)};
    struct pen pen = is_current && (finding || item > 0)
                         ? surface_highlight(surface, area.y, words.height)
                     : finding ? PLAIN_PEN
                               : surface->theme->quiet;
    surface_add_target(surface, (struct box){0, area.y, surface->layout->width, words.height},
                       item);
    grid_write_paragraph(surface->grid, words, item_text(d, item), pen);
    if (finding && isnan(finding->gain) && !isnan(finding->gain_range[0]))
        surface_text(
            surface, "%8s %4s", "up to",
            decimal_format_percent(diagnosis_gain_share(d, finding, finding->gain_range[1])).text);
    else if (finding && isnan(finding->gain))
        surface_text(surface, "%13s", finding->kind == FINDING_STUCK ? "stuck" : "gain unknown");
    else if (finding)
        surface_text(surface, "%8s %4s", quantity_format(QUANTITY_TIME, finding->gain).text,
                     decimal_format_percent(diagnosis_gain_share(d, finding, finding->gain)).text);
    else
        surface_text(surface, "%13s", item == (int)d->findings.count ? "Assumptions" : "");
    pen.style |= BOLD;
    grid_write(surface->grid, &area, buffer_text(&surface->text), pen);
    return lines;
}

/* Returns whether there is more below. */
static bool paint_items(struct surface *surface, const struct findings_state *state,
                        const struct diagnosis *d)
{
    struct box area = state->items;
    int item = state->top;
    for (; item < item_count(d) && area.height > 0; item++) {
        int lines =
            paint_item(surface, d, item, item == state->current, area) + is_finding(d, item);
        area.y += lines;
        area.height -= lines;
    }
    return item < item_count(d) || area.height < -1;
}

static void paint(struct surface *surface, const void *own)
{
    const struct findings_state *state = own;
    const struct diagnosis *d = surface->pane->analyses.diagnosis;
    if (state->has_figures) {
        paint_figures(surface, d, state->figures_y);
        surface_rule(surface, state->rule_y,
                     d->findings.count > 0 ? "Findings, with what a fix would gain" : "Findings");
    }
    grid_write_paragraph(surface->grid, state->summary, buffer_text(&d->verdict),
                         surface->theme->title);
    struct box foot = surface_line(surface, surface->layout->detail);
    if (paint_items(surface, state, d) &&
        grid_write_right(surface->grid, &foot, "more below", surface->theme->quiet))
        foot.width -= 2;
    if (d->on_path.count > 0)
        paint_path_shares(surface, foot, &d->on_path, d->span);
}

static bool can_rerun(const struct pane *pane)
{
    return trace_can_be_replayed(pane->trace);
}

// clang-format off
static const struct action actions[] = {
    {.keys = {K_ENTER}, .help = "Zoom to the worst instance", .run = go_to_worst,
     .hint = {.text = "worst instance"}},
    {.keys = {'P'}, .hint = {.text = "predict"}},
    {.keys = {'R'}, .hint = {.text = "rerun", .applies = can_rerun}},
    {.keys = {'A'}, .hint = {.text = "algorithms", .applies = can_rerun}},
};
// clang-format on

const struct panel findings_panel = {
    .title = "Findings",
    .scope = SCOPE_FILTER,
    .key = 'd',
    .hint = {.text = "diagnose", .rank = 4},
    .actions = ACTION_TABLE(actions),
    .applies = panel_is_alone,
    .state_size = sizeof(struct findings_state),
    .update = update,
    .prepare = prepare,
    .paint = paint,
    .move = move,
    .pick = pick,
    .finding = current_finding,
};
