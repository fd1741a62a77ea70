#include "ui/control/save.h"

#include "compress/codec.h"

/* The viewer opens on the focus, but a trace without its Init would only be a subset. A report is
 * of what the findings are of. */
static bool saves_whole_run(const struct app *app, const struct pane *pane)
{
    const struct export_format *format = app->prompt.export.format;
    return (format->is_report || (!format->is_figure && pane_shows_focus(pane))) &&
           !pane_range(pane, &(struct span){0});
}

void save_describe(struct app *app)
{
    struct pane *pane = app_pane(app);
    struct prompt *prompt = &app->prompt;
    struct span window = pane->filtered.extent;
    export_format_for(buffer_text(&prompt->editor.text), &prompt->export.format);
    const char *what = saves_whole_run(app, pane) ? "the whole run" : pane_window(pane, &window);
    buffer_clear(&prompt->advice);
    buffer_add_text(&prompt->advice, prompt->export.format->title);
    if (prompt->export.format->holds_one_table)
        buffer_printf(&prompt->advice, " of %s", csv_table_name(prompt->export.options.table));
    buffer_printf(&prompt->advice, " · %s (%s)%s · Tab: other format", what,
                  time_format(window.to - window.from).text,
                  pane->filtered.filter[0] ? ", filtered" : "");
}

static void suggest(struct app *app, struct slice stem, const char *suffix)
{
    struct buffer name = {0};
    buffer_printf(&name, "%.*s%s%s", (int)stem.length, stem.at, suffix,
                  app->prompt.export.format->extensions[0]);
    editor_set(&app->prompt.editor, buffer_text(&name));
    buffer_free(&name);
    save_describe(app);
}

void save_begin(struct app *app)
{
    struct pane *pane = app_pane(app);
    app->prompt.export = (struct export_request){.format = export_formats[0]};
    if (pane->panel != TIME_LINE)
        export_format_for("report.html", &app->prompt.export.format);
    const char *name = strcmp(document_path(pane->document), "-") == 0
                           ? "trace"
                           : basename(document_path(pane->document));
    suggest(app, (struct slice){name, strcspn(name, ".")},
            pane->panel == TIME_LINE ? "-subset" : "-report");
}

static uint64_t rows_in(const struct counts *counts, enum csv_table table)
{
    const uint64_t rows[CSV_TABLES] = {[CSV_STATES] = counts->states,
                                       [CSV_LINKS] = counts->links,
                                       [CSV_VARIABLES] = counts->variables,
                                       [CSV_EVENTS] = counts->events};
    return rows[table];
}

static const struct export_format *format_after(const struct export_format *format)
{
    size_t i = 0;
    while (export_formats[i] != format)
        i++;
    return export_formats[i + 1] ? export_formats[i + 1] : export_formats[0];
}

void save_next_format(struct app *app)
{
    struct pane *pane = app_pane(app);
    struct export_request *request = &app->prompt.export;
    struct counts counts = pane->filtered.counts;
    counts.links = pane->filtered.links->link_count;
    enum csv_table *table = &request->options.table;
    if (request->format->holds_one_table)
        do
            *table = (*table + 1) % CSV_TABLES;
        while (*table != CSV_STATES &&
               (*table == CSV_WAITS ? !pane->filtered.has_ranks : rows_in(&counts, *table) == 0));
    if (!request->format->holds_one_table || *table == CSV_STATES)
        *request = (struct export_request){.format = format_after(request->format)};
    suggest(app, path_stem(buffer_text(&app->prompt.editor.text)), "");
}

static struct selection *select_export(struct app *app, const struct pane *pane)
{
    struct span limits = {TIME_MIN, TIME_MAX};
    if (!saves_whole_run(app, pane))
        pane_time_limits(pane, &limits);
    return selection_within(pane->filtered.selection, limits, &app->prompt.error);
}

static void report(struct app *app, const struct counts *counts, const char *loss)
{
    struct pane *pane = app_pane(app);
    const struct export_request *request = &app->prompt.export;
    const char *name = buffer_text(&app->prompt.editor.text);
    if (request->format->is_report)
        pane_note(pane, "Wrote a report to %s", name);
    else if (request->format->holds_one_table && request->options.table == CSV_WAITS)
        pane_note(pane, "Wrote the waits to %s", name);
    else if (request->format->holds_one_table)
        pane_note(pane, "Wrote %s to %s",
                  decimal_format_amount(rows_in(counts, request->options.table), "row").text, name);
    else if (request->format->is_figure)
        pane_note(pane, "Wrote a figure of %s to %s",
                  decimal_format_amount(counts->states, "state").text, name);
    else
        pane_note(pane, "Wrote %s and %s to %s%s%s",
                  decimal_format_amount(counts->states, "state").text,
                  decimal_format_amount(counts->links, "link").text, name, loss ? ". " : "",
                  loss ? loss : "");
}

/* A figure shows what the screen does. */
static struct figure_options figure_of(const struct pane *pane)
{
    return (struct figure_options){.show = heat_view_measure(pane),
                                   .counter = pane->counter,
                                   .arrows = pane->arrows == ARROWS_ALL    ? FIGURE_ARROWS_ALL
                                             : pane->arrows == ARROWS_AUTO ? FIGURE_ARROWS_AUTO
                                                                           : FIGURE_ARROWS_NONE,
                                   .shows_path = pane->shows_path,
                                   .scores = pane->arrangement.scores,
                                   .source = &pane->document->run->source,
                                   .waits = pane->document->run->analysis.waits};
}

/* A figure shows both runs of a pair. */
static bool write_pair(struct app *app)
{
    struct export_request *request = &app->prompt.export;
    struct selection *selections[RUNS] = {0};
    struct figure_options figures[RUNS];
    struct buffer titles[RUNS] = {0};
    bool saved = true;
    for (int run = RUN_A; saved && run < RUNS; run++) {
        const struct pane *pane = app->pair.panes[run];
        saved = (document_need(pane->document, RUN_WAITS) ||
                 error_set(&app->prompt.error.error, "stopped")) &&
                (selections[run] = select_export(app, pane));
        run_add_title(&titles[run], pane->trace, buffer_text(&pane->document->name),
                      span_length(pane->trace->span));
        figures[run] = figure_of(pane);
        figures[run].title = buffer_text(&titles[run]);
    }
    if (saved) {
        request->options = (struct export_options){.figure = figures[RUN_A],
                                                   .trace_palette = app->theme.trace_palette};
        request->options.figure.second = selections[RUN_B];
        request->options.figure.second_options = &figures[RUN_B];
        saved = export_save(selections[RUN_A], request, &(struct export_result){0},
                            &app->prompt.error.error);
        request->options = (struct export_options){0};
    }
    if (saved)
        pane_note(app_pane(app), "Wrote a %s of both runs to %s",
                  request->format->is_report ? "report" : "figure",
                  buffer_text(&app->prompt.editor.text));
    for (int run = RUN_A; run < RUNS; run++) {
        selection_free(selections[run]);
        buffer_free(&titles[run]);
    }
    return saved;
}

static bool write_selection(struct app *app)
{
    struct document *document = app_pane(app)->document;
    if (export_needs_waits(&app->prompt.export) && !document_need(document, RUN_WAITS))
        return error_set(&app->prompt.error.error, "stopped");
    struct selection *selection = select_export(app, app_pane(app));
    if (!selection)
        return false;
    struct error *err = &app->prompt.error.error;
    struct counts counts = counts_of(selection);
    struct export_result result = {0};
    app->prompt.export.options.trace_palette = app->theme.trace_palette;
    app->prompt.export.options.figure = figure_of(app_pane(app));
    bool saved = counts_is_empty(&counts)
                     ? error_set(err, "there is nothing to export in this selection")
                     : export_save(selection, &app->prompt.export, &result, err);
    if (saved)
        report(app, &counts, result.loss);
    selection_free(selection);
    return saved;
}

static bool refuse_name(struct error *err)
{
    struct buffer extensions = {0};
    export_list_extensions(&extensions);
    error_set(err, "give a file name that ends in %s", buffer_text(&extensions));
    buffer_free(&extensions);
    return false;
}

bool save_run(struct app *app, bool replace)
{
    struct prompt *prompt = &app->prompt;
    char *path = prompt_typed_path(prompt);
    ARRAY(const char *) inputs = {0};
    ARRAY_EACH (document, app->documents)
        for (size_t i = 0; i < trace_inputs((*document)->trace).count; i++)
            ARRAY_PUSH(inputs, trace_inputs((*document)->trace).at[i]);
    prompt->export.destination =
        (struct destination){path, PATHS_OF(inputs), replace, app->progress};
    bool named = strcmp(path, "-") != 0 && export_format_for(path, &prompt->export.format);
    prompt->confirming = named && !replace && output_would_replace(&prompt->export.destination);
    if (!named)
        prompt->failed = !refuse_name(&prompt->error.error);
    else if (!prompt->confirming)
        prompt->failed =
            !(app_pane(app)->pair && prompt->export.format->is_figure ? write_pair
                                                                      : write_selection)(app);
    ARRAY_FREE(inputs);
    memory_free(path);
    return !prompt->failed && !prompt->confirming;
}
