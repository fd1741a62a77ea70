#include "ui/paint/painters.h"

/* What a long filter leaves for the name of the file. */
enum { SHORTEST_NAME = 12 };

/* The parts that matter least appear only where the line has this much room, so that the file's
 * name, the filter and a replay's platform are not cut for them. */
enum {
    ROOM_FOR_BADGE = 50,
    ROOM_FOR_BADGE_KEY = 61,
    ROOM_FOR_COUNT = 60,
    ROOM_FOR_COUNT_AND_PLATFORM = 100
};

static const char *loading_word(struct surface *surface)
{
    const struct feed_status *loading = &surface->document->loading;
    if (backlog_word(&surface->pane->backlog))
        return surface_text(surface, " %s ", backlog_word(&surface->pane->backlog));
    if (surface->pane->has_drafts)
        return " draft ";
    if (!surface->document->feed)
        return surface->trace->partial ? " partial " : "";
    if (loading->phase == FEED_FOLLOWING)
        return " following ";
    double fraction = loading->meter.update.fraction;
    return fraction > 0 ? surface_text(surface, " loading %d%% ", (int)(100 * MIN(fraction, 0.99)))
                        : " loading ";
}

static void write_badge(struct surface *surface, struct box *line)
{
    uint64_t count = trace_anomaly_count(surface->trace);
    const char *word = loading_word(surface);
    if (*word && grid_write_right(surface->grid, line, word, surface->theme->badge))
        line->width--;
    if (count == 0)
        return;
    const struct anomaly *anomalies = surface->trace->anomalies;
    struct number_text warnings = decimal_format_amount(count, "warning");
    const char *worst = anomalies[ANOMALY_DAMAGED].count > 0           ? "damaged"
                        : anomalies[ANOMALY_DEADLOCK].count > 0        ? "deadlock"
                        : !*word && !trace_is_complete(surface->trace) ? "unfinished"
                                                                       : warnings.text;
    grid_write_right(
        surface->grid, line,
        surface_text(surface, " %s%s ", worst,
                     surface->pane->panel == TIME_LINE && line->width >= ROOM_FOR_BADGE_KEY ? ": p"
                                                                                            : ""),
        surface->theme->badge);
    line->width--;
}

static void write_selection(struct surface *surface, struct box *line)
{
    const char *filter = surface->filtered->filter;
    struct number_text all = decimal_format_amount(surface->trace->state_count, "state");
    if (filter[0] == '\0') {
        if (surface->trace->state_count > 0 && !surface->pane->pair &&
            line->width >=
                (surface->trace->platform ? ROOM_FOR_COUNT_AND_PLATFORM : ROOM_FOR_COUNT))
            grid_write_right(surface->grid, line, all.text, surface->theme->header);
        return;
    }
    const char *count =
        surface_text(surface, " · %s of %s",
                     decimal_format_count(surface->filtered->counts.states).text, all.text);
    if (line->width - grid_text_width(surface->grid, count) >= 2 * SHORTEST_NAME)
        grid_write_right(surface->grid, line, count, surface->theme->header);
    int width = MIN(grid_text_width(surface->grid, filter), line->width - SHORTEST_NAME - 2);
    line->width -= width;
    grid_write_short(surface->grid, &(struct box){line->x + line->width, line->y, width, 1}, filter,
                     surface->theme->header_filter);
}

/* Its details, in brackets, go first when room is short. */
static void write_platform(struct surface *surface, struct box *line, const char *opening)
{
    const char *platform = surface->trace->platform;
    if (grid_text_width(surface->grid, surface_text(surface, "%s %s", opening, platform)) >
        line->width)
        surface_text(surface, "%s %s", opening, surface->trace->platform_name);
    if (line->width > (int)strlen(opening) + 4)
        grid_write_short(surface->grid, line, buffer_text(&surface->text), surface->theme->header);
}

static const char *timing_word(const struct trace *trace)
{
    return trace->predicted ? " predicted" : trace->platform ? " simulated" : "";
}

static void write_identity(struct surface *surface, struct box *line)
{
    struct span span = surface->trace->span;
    struct number_text size =
        surface->document->rank_count > 0
            ? decimal_format_amount(surface->document->rank_count, "rank")
            : decimal_format_amount(trace_container_count(surface->trace) - 1, "container");
    surface_text(surface, "%s · %s · %s", surface->trace->subset ? " · subset" : "", size.text,
                 time_format(span_length(span)).text);

    buffer_add_text(&surface->text, timing_word(surface->trace));
    if (!surface->pane->pair && surface->filtered->filter[0] == '\0' &&
        line->width >= ROOM_FOR_COUNT && pane_find_focus(surface->pane, &span))
        buffer_printf(&surface->text, " · focus %s", time_format(span_length(span)).text);
    const char *facts = buffer_text(&surface->text);
    int facts_width = grid_text_width(surface->grid, facts);
    int name_width = MIN(grid_text_width(surface->grid, buffer_text(&surface->document->name)),
                         2 * SHORTEST_NAME);
    int kept = line->width - facts_width >= name_width ? facts_width : 0;
    line->width -= kept;
    grid_write_short(surface->grid, line, buffer_text(&surface->document->name),
                     surface->theme->header_strong);
    line->width += kept;
    if (kept > 0)
        grid_write(surface->grid, line, facts, surface->theme->header);
    if (surface->trace->predicted)
        grid_write_short(surface->grid, line,
                         surface_text(surface, "%s for %s", kept > 0 ? "" : " predicted",
                                      surface->trace->predicted),
                         surface->theme->header);
    else if (surface->trace->platform)
        write_platform(surface, line, kept > 0 ? " on" : " simulated on");
}

/* The letter of the pane that has the keys is lit. */
static void write_run(struct surface *surface, struct box *line)
{
    static const char *const ties[TIES] = {
        [TIE_TIME] = "", [TIE_ITERATION] = " tied by iteration", [TIE_NONE] = " not tied"};
    int run = pair_run_of(surface->pane);
    line->x--;
    grid_write(surface->grid, line,
               surface_text(surface, "%c%c ", surface->has_focus ? '>' : ' ', 'A' + run),
               surface->has_focus ? surface->theme->cursor : surface->theme->header_strong);
    line->x++;
    if (run == RUN_A)
        grid_write_right(surface->grid, line, ties[surface->pane->pair->tie],
                         surface->theme->header_filter);
}

/* Over a panel that compares them. */
static void write_both_runs(struct surface *surface, struct box line)
{
    for (int run = RUN_A; run < RUNS; run++) {
        const struct pane *pane = surface->pane->pair->panes[run];
        struct box half = {line.x + run * line.width / RUNS, line.y, line.width / RUNS - 1, 1};
        grid_write(surface->grid, &half, surface_text(surface, "%c ", 'A' + run),
                   surface->theme->header_filter);
        surface_text(surface, " · %s%s", time_format(span_length(pane->trace->span)).text,
                     timing_word(pane->trace));
        int kept = half.width >= 2 * SHORTEST_NAME
                       ? grid_text_width(surface->grid, buffer_text(&surface->text))
                       : 0;
        half.width -= kept;
        grid_write_short(surface->grid, &half, buffer_text(&pane->document->name),
                         surface->theme->header_strong);
        half.width = kept;
        grid_write(surface->grid, &half, buffer_text(&surface->text), surface->theme->header);
    }
}

void paint_header(struct surface *surface)
{
    int y = surface->layout->header;
    struct box line = surface_line(surface, y);
    grid_fill(surface->grid, (struct box){0, y, surface->layout->width, 1}, ' ',
              surface->theme->header);
    if (surface->pane->pair && surface->pane->panel != TIME_LINE) {
        write_selection(surface, &line);
        write_both_runs(surface, line);
        return;
    }
    if (surface->pane->pair)
        write_run(surface, &line);
    if (line.width >= ROOM_FOR_BADGE || surface->filtered->filter[0] == '\0')
        write_badge(surface, &line);
    write_selection(surface, &line);
    line.width -= 2;
    write_identity(surface, &line);
}
