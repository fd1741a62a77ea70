/* A report of two runs: what changed, and which faults went away, stayed or are new. */
#include "export/html/page.h"

#include "analysis/compare/change_table.h"

#include <math.h>

enum { MOST_ROWS = 15, LESS_RGB = 0x0087d7, MORE_RGB = 0xd75f00 };

/* It frees the rows. */
static void add_changes(struct page *page, const char *title, change_rows rows)
{
    double largest = 1;
    ARRAY_EACH (row, rows)
        largest = fmax(largest, fabs(change_of(row)));
    page_markup(page,
                "<h3>%s</h3>\n<div class=\"wide\"><table><tr><th></th><th "
                "class=\"figure\">A</th><th class=\"figure\">B</th>"
                "<th class=\"figure\">change</th><th></th></tr>\n",
                title);
    for (const struct change_row *row = rows.at;
         row && row < rows.at + MIN(rows.count, (size_t)MOST_ROWS); row++) {
        page_markup(page, "<tr><td>");
        page_name(page, row->name);
        page_markup(page, "</td>");
        for (int run = RUN_A; run < RUNS; run++)
            page_figure(page, QUANTITY_TIME, row->values[run]);
        page_markup(page, "<td class=\"figure\"><b>%s</b></td>",
                    isnan(change_of(row))
                        ? "?"
                        : quantity_format_change(QUANTITY_TIME, change_of(row)).text);
        page_bar(page, fabs(change_of(row)) / largest, change_of(row) < 0 ? LESS_RGB : MORE_RGB);
        page_markup(page, "</tr>\n");
    }
    page_markup(page, "</table></div>\n");
    change_rows_free(&rows);
}

static void add_faults(struct page *page, const struct reported_run *runs,
                       const struct comparison *comparison)
{
    static const char *const labels[] = {[FAULT_GONE] = "Gone in B: the",
                                         [FAULT_NEW] = "New in B: the",
                                         [FAULT_STAYS] = "In both: the",
                                         [FAULT_UNKNOWN] =
                                             "In one, and the other cannot tell: the"};
    page_markup(page, "%s", comparison->faults.count > 0 ? "<h2>Findings</h2>\n" : "");
    ARRAY_EACH (fault, comparison->faults)
        page_finding(page, &runs[fault_change_run(fault)], fault->findings[fault_change_run(fault)],
                     labels[fault->fate]);
}

void page_pair(struct page *page, const struct reported_run *runs)
{
    struct comparison *comparison =
        comparison_new(runs[RUN_A].diagnosis, runs[RUN_B].diagnosis, (struct progress){0});
    buffer_clear(&page->scratch);
    comparison_add_text(&page->scratch, comparison, "A", "B");
    page_markup(page, "<div class=\"answer\"><p>");
    page_text(page, buffer_text(&page->scratch));
    page_markup(page, "</p></div>\n<h2>Where the time went</h2>\n");
    for (int run = RUN_A; run < RUNS; run++) {
        page_markup(page, "<h3>%c, in %s</h3>\n", 'A' + run,
                    time_format(span_length(runs[run].diagnosis->account.focus)).text);
        if (runs[run].diagnosis->has_account)
            page_account(page, &runs[run].diagnosis->account,
                         fmax(account_focus_length(&runs[RUN_A].diagnosis->account),
                              account_focus_length(&runs[RUN_B].diagnosis->account)));
    }
    page_efficiency(page, runs, RUNS);
    add_faults(page, runs, comparison);
    page_time_line(page, runs, RUNS);
    page_markup(page, "<h2>Profile</h2>\n");
    add_changes(page, "The mean rank's time", changes_by_operation(comparison));
    add_changes(page, "The ranks whose computing changed most", changes_by_rank(comparison, false));
    comparison_free(comparison);
}
