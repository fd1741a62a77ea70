/* The tables of a report, and the commands that repeat it. */
#include "export/html/page.h"

#include "analysis/compare/comparison.h"
#include "analysis/profile.h"
#include "palette/value_color.h"
#include "workspace/command_line.h"

#include <math.h>
#include <stdio.h>

enum { MOST_ROWS = 15, MOST_PATHS = 40, DEEPEST_INDENT = 12 };

/* A row with less of the time is left out. */
static const double least_share = 0.01;

void page_efficiency(struct page *page, const struct reported_run *runs, size_t count)
{
    page_markup(
        page, "<h3>Efficiency</h3>\n<table>%s\n",
        count > 1
            ? "<tr><th></th><th class=\"figure\">A</th><th class=\"figure\">B</th><th></th></tr>"
            : "");
    for (enum factor factor = 0; factor < FACTORS; factor++) {
        const char *title = factor_names[factor].title;
        page_markup(page, "<tr><td style=\"padding-left:%.1frem\">%s</td>",
                    0.5 + 0.4 * (double)strspn(title, " "), title);
        for (size_t run = 0; run < count; run++)
            page_figure(page, QUANTITY_SHARE, runs[run].diagnosis->efficiency[factor]);
        page_markup(page, "<td class=\"quiet meaning\">%s</td></tr>\n",
                    factor_names[factor].meaning);
    }
    page_markup(page, "</table>\n");
}

static double share_of(const struct profile *profile, const struct profile_row *row)
{
    return profile->groups.axis == PROFILE_BY_PATH ? row->inclusive : row->share;
}

static void add_row(struct page *page, const struct profile *profile, const struct profile_row *row,
                    const color *colors)
{
    const struct profile_group *group = profile_row_group(profile, row);
    buffer_clear(&page->scratch);
    add_brief_name(&page->scratch, value_title(trace_value(profile->groups.trace, group->value)));
    buffer_add_text(&page->scratch, site_is_known(group->site) ? " at " : "");
    site_add_text(&page->scratch, group->site, SITE_BRIEF);
    page_markup(page, "<tr><td style=\"padding-left:%.1frem\">",
                0.5 + 0.6 * MIN(row->depth, (uint32_t)DEEPEST_INDENT));
    page_name(page, buffer_text(&page->scratch));
    page_markup(page, "</td>");
    page_bar(page, share_of(profile, row), color_to_rgb(colors[group->value]));
    page_figure(page, QUANTITY_SHARE, share_of(profile, row));
    page_figure(page, QUANTITY_TIME,
                profile->groups.axis == PROFILE_BY_PATH ? row->total : row->own);
    page_figure(page, QUANTITY_TIME, row->waiting);
    page_markup(page, "</tr>\n");
}

static void add_table(struct page *page, const struct reported_run *run, enum profile_axis axis,
                      const char *title)
{
    struct watch watch = watch_start((struct progress){0}, "Adding up", 1);
    struct profile profile = profile_make(run->diagnosis->waits, run->focus, axis, &watch);
    color *colors = value_colors(run->focus->trace, ALL_COLORS, page->options.trace_palette);
    size_t rows = 0;
    ARRAY_EACH (row, profile.rows) {
        if (share_of(&profile, row) < least_share ||
            rows++ >= (axis == PROFILE_BY_PATH ? MOST_PATHS : MOST_ROWS))
            continue;
        if (rows == 1)
            page_markup(
                page,
                "<h3>%s</h3>\n<div class=\"wide\"><table><tr><th></th><th class=\"bar\"></th><th "
                "class=\"figure\">share</th>"
                "<th class=\"figure\">time</th><th class=\"figure\">waiting</th></tr>\n",
                title);
        add_row(page, &profile, row, colors);
    }
    page_markup(page, "%s", rows > 0 ? "</table></div>\n" : "");
    memory_free(colors);
    profile_free(&profile);
}

void page_profile(struct page *page, const struct reported_run *run)
{
    const struct trace *trace = run->focus->trace;
    page_markup(page, "<h2>Profile</h2>\n<p class=\"quiet\">Times are of all ranks together. Rows "
                      "of less than 1%% are left out.</p>\n");
    add_table(page, run, PROFILE_BY_OPERATION, "Functions and calls, without what they call");
    if (trace_has_functions(trace) || trace_site_count(trace) > 0)
        add_table(page, run, PROFILE_BY_SITE, "MPI calls, by where they are made");
    if (trace_has_functions(trace))
        add_table(page, run, PROFILE_BY_PATH, "The call tree");
}

static void add_command(struct page *page, const char *purpose)
{
    page_markup(page, "<p>%s</p><pre>", purpose);
    page_text(page, buffer_text(&page->scratch));
    page_markup(page, "</pre>\n");
    buffer_clear(&page->scratch);
}

static void add_commands_of(struct page *page, const struct reported_run *run)
{
    command_line_add(&page->scratch, "", run->source, run->selection->text);
    add_command(page, "Explore the run:");
    command_line_add(&page->scratch, " diagnose", run->source, run->selection->text);
    add_command(page, "Print this diagnosis:");
    ARRAY_EACH (finding, run->diagnosis->findings) {
        if (isnan(finding->gain))
            continue;
        char purpose[100];
        snprintf(purpose, sizeof purpose,
                 "See the run as it would be without the %s:", finding_names[finding->kind].noun);
        command_line_add(&page->scratch, "", run->source, "");
        ARRAY_EACH (change, finding->what_ifs)
            command_line_add_option(&page->scratch, "--what-if", *change);
        add_command(page, purpose);
    }
}

void page_commands(struct page *page, const struct reported_run *runs, size_t count)
{
    page_markup(page, "<h2>To repeat this</h2>\n");
    buffer_clear(&page->scratch);
    if (count > 1 && command_line_add_pair(&page->scratch, runs[RUN_A].source, runs[RUN_B].source,
                                           runs->selection->text))
        add_command(page, "Compare the two runs:");
    else
        for (size_t run = 0; run < count; run++)
            add_commands_of(page, &runs[run]);
}
