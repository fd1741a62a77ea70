/* A report of a scaling study. */
#include "export/html/page.h"
#include "export/svg/svg.h"

#include <math.h>

static void add_heading(struct page *page, const struct study *study, enum study_section section)
{
    page_markup(page, "<h2>%s</h2>\n<div class=\"wide\"><table><tr><th>%s</th>",
                section_titles[section], study_size_title(study));
    for (size_t run = 0; run < study->runs.count; run++)
        page_markup(page, "<th class=\"figure\">%s</th>", study_run_label(study, run).text);
    page_markup(page, "%s</tr>\n",
                section >= SECTION_ACCOUNT ? "<th class=\"figure\">excess</th>" : "");
}

static void add_row(struct page *page, const struct study *study, const struct study_row *row)
{
    bool is_limit = row == study->limit.line || row == study->limit.site;
    page_markup(page, "<tr%s><td style=\"width:38%%;padding-left:%.1frem\">",
                is_limit ? " style=\"font-weight:bold\"" : "",
                0.5 + 0.4 * (double)strspn(row->title, " "));
    page_name(page, row->title);
    page_markup(page, "</td>");
    for (size_t run = 0; run < study->runs.count; run++)
        page_markup(page, "<td class=\"figure\"%s>%s</td>",
                    study_is_poor(row, run) ? " style=\"background:#fbd9d3\"" : "",
                    study_format(row, run).text);
    if (row->section >= SECTION_ACCOUNT)
        page_markup(page, "<td class=\"figure\">%s</td>",
                    isnan(row->excess) ? "?"
                                       : quantity_format_change(QUANTITY_TIME, row->excess).text);
    page_markup(page, "</tr>\n");
}

void page_study(struct page *page, const struct study *study)
{
    struct buffer svg = {0};
    page_begin(page, "A scaling study");
    page_markup(page, "<p class=\"quiet\">The runs are ");
    ARRAY_EACH (run, study->runs) {
        page_name(page, run->name);
        page_markup(page, "%s", run == &ARRAY_LAST(study->runs) ? "." : ", ");
    }
    page_markup(page, "</p>\n<div class=\"answer\"><p>");
    page_text(page, buffer_text(&study->verdict));
    svg_add_study(&svg, study, 0);
    page_markup(page, "</p></div>\n<div class=\"wide\">%s</div>\n",
                strstr(buffer_text(&svg), "<svg"));
    ARRAY_EACH (row, study->rows) {
        if (row == study->rows.at || row->section != row[-1].section)
            add_heading(page, study, row->section);
        add_row(page, study, row);
        if (row == &ARRAY_LAST(study->rows) || row->section != row[1].section)
            page_markup(page, "</table></div>\n");
    }
    page_markup(page, "<p class=\"quiet\">" STUDY_EXCESS_MEANING "</p>\n");
    page_end(page);
    buffer_free(&svg);
}
