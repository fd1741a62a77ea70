/* One page that the owner of a code can read without ranklane. It has no script, and loads nothing.
 */
#include "export/html/page.h"

#include "analysis/compare/comparison.h"
#include "base/folder.h"
#include "base/text.h"

enum { MOST_ASSUMPTIONS = 20 };

static struct reported_run report_on(const struct selection *selection,
                                     const struct figure_options *options)
{
    struct reported_run run = {.selection = selection,
                               .diagnosis =
                                   diagnosis_new(options->waits, selection, (struct progress){0}),
                               .source = options->source};
    char *path = memory_string(path_display_name(run.source->paths.at[0]));
    path_trim_slashes(path);
    text_add_clean(&run.name, slice_of(basename(path)));
    memory_free(path);
    run.own_focus =
        selection_within(selection, run.diagnosis->account.focus, &(struct filter_error){0});
    run.focus = run.own_focus ? run.own_focus : selection;
    return run;
}

static void add_subtitle(struct page *page, const struct reported_run *run, const char *lead)
{
    const struct diagnosis *d = run->diagnosis;
    uint32_t iterations = d->waits->facts->iterations.count;
    buffer_clear(&page->scratch);
    run_add_title(&page->scratch, d->waits->trace, buffer_text(&run->name), span_length(d->span));
    if (iterations > 0)
        buffer_printf(&page->scratch, ", with %s",
                      decimal_format_amount(iterations, "iteration").text);
    if (run->selection->text[0] != '\0')
        buffer_printf(&page->scratch, ", under the filter %s", run->selection->text);
    page_markup(page, "<p class=\"quiet\">%s", lead);
    page_text(page, buffer_text(&page->scratch));
    page_markup(page, "</p>\n");
}

static void add_answer(struct page *page, const struct diagnosis *d)
{
    page_markup(page, "<div class=\"answer\"><p><b>");
    page_text(page, buffer_text(&d->verdict));
    page_markup(page, "</b></p>\n<p>");
    page_text(page, d->findings.count > 0 ? buffer_text(&d->findings.at[0].text) : "");
    page_markup(page, "</p></div>\n");
}

static void add_run(struct page *page, const struct reported_run *run)
{
    const struct diagnosis *d = run->diagnosis;
    add_answer(page, d);
    if (d->has_account && !diagnosis_is_stuck(d)) {
        page_markup(page,
                    "<h2>Where the time went</h2>\n<p class=\"quiet\">Shares are of the %s that "
                    "the run took without its start-up and shut-down.</p>\n",
                    time_format(span_length(d->account.focus)).text);
        page_account(page, &d->account, account_focus_length(&d->account));
        page_efficiency(page, run, 1);
    }
    page_markup(page, "%s",
                d->findings.count > 0 ? "<h2>Findings, with what a fix would gain</h2>\n" : "");
    ARRAY_EACH (finding, d->findings)
        page_finding(page, run, finding, "The");
    page_time_line(page, run, 1);
    if (d->has_account)
        page_activity(page, run);
    page_profile(page, run);
}

static void add_assumptions(struct page *page, const struct diagnosis *d, const char *whose)
{
    for (size_t i = 0; i < MIN(d->assumptions.count, (size_t)MOST_ASSUMPTIONS); i++) {
        if (i == 0)
            page_markup(page, "<h2>What had to be assumed%s</h2>\n", whose);
        page_markup(page, "<p class=\"quiet\">");
        page_text(page, d->assumptions.at[i]);
        page_markup(page, "</p>\n");
    }
}

static struct export_result write_html(const struct selection *selection,
                                       struct export_options options, struct output *output)
{
    struct page page = {.out = &output->text, .options = options};
    struct reported_run runs[RUNS] = {0};
    if (options.figure.study) {
        page_study(&page, options.figure.study);
        return (struct export_result){0};
    }
    runs[RUN_A] = report_on(selection, &options.figure);
    size_t count = options.figure.second ? RUNS : 1;
    if (count == RUNS)
        runs[RUN_B] = report_on(options.figure.second, options.figure.second_options);
    char *title = count == RUNS ? text_printf("%s against %s", buffer_text(&runs[RUN_B].name),
                                              buffer_text(&runs[RUN_A].name))
                                : text_printf("A report on %s", buffer_text(&runs->name));
    page_begin(&page, title);
    for (size_t run = 0; run < count; run++)
        add_subtitle(&page, &runs[run], count == 1 ? "" : run == RUN_A ? "A is " : "B is ");
    (count == RUNS ? page_pair : add_run)(&page, runs);
    for (size_t run = 0; run < count; run++)
        add_assumptions(&page, runs[run].diagnosis,
                        count == 1     ? ""
                        : run == RUN_A ? " of A"
                                       : " of B");
    page_commands(&page, runs, count);
    page_end(&page);
    for (size_t run = 0; run < count; run++) {
        selection_free(runs[run].own_focus);
        diagnosis_free(runs[run].diagnosis);
        buffer_free(&runs[run].name);
    }
    memory_free(title);
    return (struct export_result){0};
}

const struct export_format html_export = {
    .name = "html",
    .extensions = {".html", ".htm"},
    .title = "HTML report",
    .is_figure = true,
    .is_report = true,
    .write = write_html,
};
