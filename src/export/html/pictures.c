/* The pictures of a report. All but the time line stretch to the width of the page. */
#include "export/html/page.h"

#include "analysis/compare/comparison.h"
#include "analysis/heat/activity.h"
#include "export/svg/svg.h"
#include "palette/value_color.h"

#include <math.h>

enum { MOST_COLUMNS = 120, MOST_NAMED_RANKS = 8 };

/* It leaves the rest of 2 MB to the texts. */
enum { LARGEST_TIME_LINE = 1000000 };

static void add_key(struct page *page, uint32_t rgb)
{
    page_markup(page, "<i class=\"key\" style=\"background:#%06x\"></i>", rgb);
}

void page_account(struct page *page, const struct account *account, double longest)
{
    const double least_share = 0.0005;
    page_markup(page, "<div class=\"together\"><div class=\"stack\" style=\"width:%.1f%%\">",
                100 * account_focus_length(account) / fmax(longest, 1));
    for (enum account_line line = 0; line < LINE_START_UP; line++)
        page_markup(page, "<i style=\"width:%.2f%%;background:#%06x\"></i>",
                    100 * account_share(account, line), color_to_rgb(account_colors[line]));
    page_markup(page, "</div>\n<table>\n");
    for (enum account_line line = 0; line < LINES; line++) {
        if (account_share(account, line) < least_share)
            continue;
        page_markup(page, "<tr><td>");
        add_key(page, line < LINE_START_UP ? color_to_rgb(account_colors[line])
                                           : color_to_rgb(CUBE_WHITE));
        page_markup(page, "%s</td>", line_names[line].title);
        if (line < LINE_START_UP)
            page_figure(page, QUANTITY_SHARE, account_share(account, line));
        else
            page_markup(page, "<td></td>");
        page_figure(page, QUANTITY_TIME, account->lines[line]);
        page_markup(page, "<td class=\"quiet meaning\">%s</td></tr>\n", line_names[line].meaning);
    }
    page_markup(page, "</table></div>\n");
}

static void add_rank_axis(struct page *page, const struct evidence *evidence)
{
    size_t count = evidence->ranks.count;
    page_markup(page, "<div class=\"axis%s\">", count <= MOST_NAMED_RANKS ? " each" : "");
    for (size_t i = 0; i < count; i += count <= MOST_NAMED_RANKS ? 1 : count - 1) {
        if (evidence->ranks.at[i].rank == NO_RANK)
            page_markup(page, "<span></span>");
        else
            page_markup(page, "<span>%s%d</span>",
                        count <= 2 || count > MOST_NAMED_RANKS ? "rank " : "",
                        evidence->ranks.at[i].rank);
        if (i == 0 && count > MOST_COLUMNS)
            page_markup(page, "<span>each bar is the largest of several</span>");
    }
    page_markup(page, "</div>");
}

static void add_ranks(struct page *page, const struct trace *trace, const struct finding *finding)
{
    const struct evidence *evidence = &finding->evidence;
    const struct rank_evidence *worst = evidence_rank(evidence, 0, 1);
    size_t columns = MIN(evidence->ranks.count, (size_t)MOST_COLUMNS);
    double scale = 100 / fmax(worst->time, 1);
    page_markup(page, "<figure><figcaption><b>%s</b><br>", finding_names[finding->kind].measure);
    page_text(page, trace_lane_label(trace, worst->container));
    page_markup(page, " has %s. The line is the mean, %s.</figcaption><div class=\"columns%s\">",
                quantity_format(QUANTITY_TIME, fmax(worst->time, 0)).text,
                quantity_format(QUANTITY_TIME, evidence->mean).text,
                2 * columns <= MOST_COLUMNS ? " apart" : "");
    for (size_t column = 0; column < columns; column++) {
        const struct rank_evidence *rank = evidence_rank(evidence, column, columns);
        page_markup(page, "<i%s style=\"height:%.1f%%\"></i>",
                    finding_blames(finding, rank->container) ? " class=\"worst\"" : "",
                    fmax(rank->time, 0) * scale);
    }
    page_markup(page, "<b class=\"mean\" style=\"bottom:%.1f%%\"></b></div>",
                evidence->mean * scale);
    add_rank_axis(page, evidence);
    page_markup(page, "</figure>\n");
}

static void add_time_axis(struct page *page, struct span span)
{
    page_markup(page, "<div class=\"axis\"><span>%s</span><span>%s</span></div>",
                time_format_instant(span.from, span_length(span)).text,
                time_format_instant(span.to, span_length(span)).text);
}

void page_evidence(struct page *page, const struct trace *trace, const struct finding *finding)
{
    const struct evidence *evidence = &finding->evidence;
    double top = evidence_course_top(evidence, MOST_COLUMNS);
    page_markup(page, "<div class=\"pictures\">\n");
    add_ranks(page, trace, finding);
    page_markup(page,
                "<figure><figcaption><b>%s</b><br>The top of the chart is %.0f%% of the "
                "time.</figcaption><div class=\"columns\">",
                evidence_course_title(evidence), 100 * top);
    for (int part = 0; part < MOST_COLUMNS; part++)
        page_markup(page, "<i style=\"height:%.1f%%\"></i>",
                    100 * evidence_course(evidence, part, MOST_COLUMNS) / top);
    page_markup(page, "</div>");
    add_time_axis(page, evidence->span);
    page_markup(page, "</figure>\n</div>\n");
}

/* One that is too large is drawn again with half as many rows, and without its arrows. */
void page_time_line(struct page *page, const struct reported_run *runs, size_t count)
{
    struct export_options options = page->options;
    struct buffer svg = {0};
    options.figure.second = count > 1 ? runs[RUN_B].focus : NULL;
    for (size_t strips = 128; strips > 0 && (svg.length == 0 || svg.length > LARGEST_TIME_LINE);
         strips /= 2) {
        buffer_clear(&svg);
        options.figure.most_strips = strips;
        svg_add(&svg, runs->focus, options);
        options.figure.arrows = FIGURE_ARROWS_NONE;
        options.figure.width = 0;
    }
    page_markup(page, "<h2>Time line</h2>\n<div class=\"wide\">%s</div>\n",
                svg.length <= LARGEST_TIME_LINE ? strstr(buffer_text(&svg), "<svg")
                                                : "It is too large to draw.");
    buffer_free(&svg);
}

static void add_band(struct page *page, const struct activity *activity, size_t band, uint32_t rgb)
{
    page_markup(page, "<path fill=\"#%06x\" d=\"M0 1", rgb);
    for (size_t x = 0; x < activity->width; x++) {
        double top = 0;
        for (size_t below = 0; below <= band; below++)
            top += activity->shares[x * MOST_BANDS + below];
        page_markup(page, "V%.3f h1", 1 - top);
    }
    page_markup(page, "V1z\"/>\n");
}

static uint32_t rgb_of(const struct band *band, const color *colors)
{
    return color_to_rgb((color)(band->value != NO_ID ? colors[band->value]
                                : band->is_call      ? OTHER_CALLS
                                                     : OTHER_COMPUTING));
}

void page_activity(struct page *page, const struct reported_run *run)
{
    const double least_share = 0.005;
    struct span focus = run->diagnosis->account.focus;
    struct span columns[MOST_COLUMNS];
    struct time_by_value *times = time_by_value_new(run->focus);
    color *colors = value_colors(run->focus->trace, ALL_COLORS, page->options.trace_palette);
    for (size_t x = 0; x < MOST_COLUMNS; x++)
        columns[x] = iterations_widen(&run->diagnosis->waits->facts->iterations,
                                      span_parts(focus, x, x + 1, MOST_COLUMNS));
    struct activity activity = activity_make(run->focus, times, columns, MOST_COLUMNS);
    page_markup(
        page,
        "<figure><figcaption><b>What the ranks do</b>, as shares of %s of them.</figcaption>\n"
        "<svg class=\"activity\" viewBox=\"0 0 %d 1\" preserveAspectRatio=\"none\" "
        "shape-rendering=\"crispEdges\">\n",
        activity.measured < activity.lanes ? decimal_format_count(activity.measured).text : "all",
        MOST_COLUMNS);
    for (size_t band = activity.band_count; band-- > 0;)
        add_band(page, &activity, band, rgb_of(&activity.bands[band], colors));
    page_markup(page, "</svg>");
    add_time_axis(page, focus);
    page_markup(page, "<div class=\"keys\">");
    for (const struct band *band = activity.bands; band < activity.bands + activity.band_count;
         band++) {
        if (band->share < least_share)
            continue;
        buffer_clear(&page->scratch);
        activity_add_name(&page->scratch, band, run->focus);
        page_markup(page, "<span>");
        add_key(page, rgb_of(band, colors));
        page_name(page, buffer_text(&page->scratch));
        page_markup(page, " %.0f%%</span> ", 100 * band->share);
    }
    page_markup(page, "</div></figure>\n");
    activity_free(&activity);
    memory_free(colors);
    time_by_value_free(times);
}
