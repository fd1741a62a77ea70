/* The diagnosis: its account, its findings and assumptions, and the picked finding's evidence. */
#include "ui/control/jump.h"
#include "ui/control/prompt.h"
#include "ui/paint/painters.h"
#include "ui/panels/source.h"

#include <math.h>

/* A finding is its gain, then its text. Longer lines of prose are hard to read. */
enum { GAIN_WIDTH = 15, WIDEST_TEXT = 140 };

enum { ACCOUNT_LINES = 2, SHORTEST_EVIDENCE = 5, TALLEST_EVIDENCE = 12 };

/* In a lower body, only the picked item has more than a line, and no lines are left blank. */
enum { ROOMY_HEIGHT = 34 };

/* The items are the findings, then the assumptions, so that those can be scrolled to as well. */
struct findings_state {
    int current;
    const struct listing *listing; /* of the picked finding, or NULL */

    /* The frame. A part that has no room has no height. */
    struct box verdict, account, items, evidence, excerpt, efficiency;
    bool is_roomy;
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
    const struct finding *finding = finding_of(pane->analyses.diagnosis, state->current);
    state->listing = finding ? source_view_need(pane, finding->site) : NULL;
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

static int text_width(const struct findings_state *state)
{
    return MIN(state->items.width - GAIN_WIDTH, WIDEST_TEXT);
}

static int item_height(const struct findings_state *state, const struct diagnosis *d,
                       const struct grid *ruler, int item)
{
    return state->is_roomy || item == state->current || d->findings.count == 0
               ? grid_text_height(ruler, item_text(d, item), text_width(state))
               : 1;
}

/* Moves so many lines from the top of the rest into a box of their own, if it has them. */
static struct box take_lines(struct box *rest, int lines)
{
    struct box part = {rest->x, rest->y, rest->width, lines <= rest->height ? MAX(lines, 0) : 0};
    rest->y += part.height;
    rest->height -= part.height;
    return part;
}

/* The picked item is whole. The others get what the pictures leave, or a part of the rest. */
static void place_items(struct findings_state *state, const struct diagnosis *d,
                        const struct grid *ruler, struct box *rest)
{
    int all = 0;
    state->items = (struct box){1, rest->y, rest->width - 2, 0};
    for (int item = 0; item < item_count(d); item++)
        all += state->is_roomy || is_finding(d, item) || !is_finding(d, state->current)
                   ? item_height(state, d, ruler, item)
                   : 0;
    int own = item_count(d) > 0 ? item_height(state, d, ruler, state->current) : 0;
    int most = MAX(own, is_finding(d, state->current)
                            ? MAX(rest->height / 2, rest->height - 2 * TALLEST_EVIDENCE)
                            : rest->height - EFFICIENCY_LINES);
    state->items.height = take_lines(rest, MIN(MIN(all, most), rest->height)).height;
    for (state->top = state->current; state->top > 0; state->top--)
        if ((own += item_height(state, d, ruler, state->top - 1)) > state->items.height)
            break;
}

/* The evidence comes first, then the source, and then the gauges. Lines that are left go to the
 * first two. */
static void place_pictures(struct findings_state *state, const struct diagnosis *d,
                           struct box *rest)
{
    const struct finding *finding = finding_of(d, state->current);
    bool has_lines = state->listing && state->listing->lines.count > 0;
    int ranks = finding ? (int)MIN(finding->evidence.ranks.count, (size_t)TALLEST_EVIDENCE) : 0;
    int excerpt = has_lines ? FEWEST_EXCERPT_LINES : state->listing ? 2 : 0;
    int evidence = ranks == 0 ? 0
                              : MAX(MIN(MIN(ranks + 2, TALLEST_EVIDENCE), rest->height - excerpt),
                                    SHORTEST_EVIDENCE);
    int spare = rest->height - evidence - excerpt;
    int gauges = !isnan(d->efficiency[PARALLEL]) &&
                         spare >= EFFICIENCY_LINES + (has_lines ? 2 * FEWEST_EXCERPT_LINES : 0)
                     ? EFFICIENCY_LINES
                     : 0;
    spare = MAX(spare - gauges, 0);
    evidence +=
        ranks == 0 ? 0 : MIN(has_lines ? spare / 3 : spare, 2 * TALLEST_EVIDENCE - evidence);
    state->evidence = take_lines(rest, evidence);
    state->excerpt = take_lines(rest, has_lines ? rest->height - gauges : excerpt);
    state->efficiency = take_lines(rest, gauges);
}

static void prepare(struct pane *pane)
{
    struct findings_state *state = panel_state(pane);
    const struct diagnosis *d = pane->analyses.diagnosis;
    struct grid ruler = theme_ruler(pane->theme);
    struct box rest = layout_body(&pane->layout);
    state->is_roomy = rest.height >= ROOMY_HEIGHT;
    take_lines(&rest, state->is_roomy);
    state->verdict = take_lines(&rest, MIN(grid_text_height(&ruler, buffer_text(&d->verdict),
                                                            MIN(rest.width - 2, WIDEST_TEXT)),
                                           rest.height));
    state->account = take_lines(&rest, d->has_account && !diagnosis_is_stuck(d) &&
                                               rest.height > 4 * ACCOUNT_LINES
                                           ? ACCOUNT_LINES + state->is_roomy
                                           : 0);
    take_lines(&rest, item_count(d) > 0); /* for a rule */
    place_items(state, d, &ruler, &rest);
    take_lines(&rest, state->is_roomy);
    place_pictures(state, d, &rest);
}

static const char *gain_text(struct surface *surface, const struct diagnosis *d, int item)
{
    const struct finding *finding = finding_of(d, item);
    if (!finding)
        return surface_text(surface, "%13s", item == (int)d->findings.count ? "Assumptions" : "");
    if (isnan(finding->gain) && isnan(finding->gain_range[0]))
        return surface_text(surface, "%13s",
                            finding->kind == FINDING_STUCK ? "stuck" : "gain unknown");
    double gain = isnan(finding->gain) ? finding->gain_range[1] : finding->gain;
    return surface_text(surface, "%8s %4s",
                        isnan(finding->gain) ? "up to" : quantity_format(QUANTITY_TIME, gain).text,
                        decimal_format_percent(diagnosis_gain_share(d, finding, gain)).text);
}

/* Returns how many items lie below those that it shows. */
static int paint_items(struct surface *surface, const struct findings_state *state,
                       const struct diagnosis *d)
{
    struct box rest = state->items;
    int item = state->top;
    for (; item < item_count(d) && rest.height > 0; item++) {
        struct box area =
            take_lines(&rest, MIN(item_height(state, d, surface->grid, item), rest.height));
        struct box words = {area.x + GAIN_WIDTH, area.y, text_width(state), area.height};
        struct pen pen = item == state->current && (item > 0 || is_finding(d, item))
                             ? surface_highlight(surface, area.y, area.height)
                         : is_finding(d, item) ? PLAIN_PEN
                                               : surface->theme->quiet;
        surface_add_target(surface, (struct box){0, area.y, surface->layout->width, area.height},
                           item);
        if (area.height == 1)
            grid_write_short(surface->grid, &words, item_text(d, item), pen);
        else
            grid_write_paragraph(surface->grid, words, item_text(d, item), pen);
        pen.style |= item == state->current ? 0 : BOLD; /* bold black is grey on some terminals */
        grid_write(surface->grid, &area, gain_text(surface, d, item), pen);
    }
    return item_count(d) - item;
}

static void paint(struct surface *surface, const void *own)
{
    const struct findings_state *state = own;
    const struct diagnosis *d = surface->pane->analyses.diagnosis;
    const struct finding *finding = finding_of(d, state->current);
    struct box rule = surface_line(surface, state->items.y - 1);
    grid_write_paragraph(surface->grid,
                         (struct box){1, state->verdict.y,
                                      MIN(state->verdict.width - 2, WIDEST_TEXT),
                                      state->verdict.height},
                         buffer_text(&d->verdict), surface->theme->title);
    if (state->account.height > 0)
        paint_account(surface, &d->account, state->account.y);
    if (state->items.height > 0) {
        surface_rule(surface, rule.y,
                     d->findings.count > 0 ? "Findings, with what a fix would gain" : "");
        int below = paint_items(surface, state, d);
        grid_write_right(surface->grid, &rule,
                         below > 0 ? surface_text(surface, " %d more below ", below) : "",
                         surface->theme->quiet);
    }
    if (state->evidence.height > 0)
        paint_evidence(surface, finding, state->evidence);
    if (state->listing)
        paint_excerpt(surface, state->listing, finding->site, state->excerpt);
    if (state->efficiency.height > 0)
        paint_efficiency(surface, d, state->efficiency.y);
    if (d->on_path.count > 0)
        paint_path_shares(surface, surface_line(surface, surface->layout->detail), &d->on_path,
                          d->span);
}

static bool can_rerun(const struct pane *pane)
{
    return run_can_be_simulated(pane->document->run);
}

// clang-format off
static const struct action actions[] = {
    {.keys = {'V'}, .hint = {.text = "source", .applies = source_is_known}},
    {.keys = {K_ENTER}, .help = "Zoom to the worst instance", .run = go_to_worst,
     .hint = {.text = "worst instance"}},
    {.keys = {'P'}, .hint = {.text = "predict"}},
    {.keys = {'e'}, .help = "Save a report", .run_in_app = prompt_open, .argument = PROMPT_EXPORT,
     .hint = {.text = "report"}},
    {.keys = {'R'}, .hint = {.text = "rerun", .applies = can_rerun}},
    {.keys = {'A'}, .hint = {.text = "algorithms", .applies = can_rerun}},
};
// clang-format on

const struct panel findings_panel = {
    .title = "Findings",
    .scope = SCOPE_FILTER,
    .key = 'd',
    .hint = {.text = "diagnose", .rank = 3},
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
