/* `compare` with three traces or more. They are read one after the other, and only the largest run
 * is kept, for the viewer. */
#include "base/text.h"
#include "cli/commands.h"
#include "cli/compare_options.h"
#include "cli/progress_line.h"
#include "cli/save.h"
#include "report/study_report.h"
#include "ui/panels/panel.h"

struct studied {
    struct study study;
    struct job largest; /* it borrows the options of the command */
    size_t largest_size;
    ARRAY(char *) inputs;
};

static enum status add_run(struct studied *s, const struct job *command, size_t index,
                           struct compare_settings *settings)
{
    struct job job = {.options = command->options};
    struct buffer name = {0};
    job.options.source.paths.at += index;
    job.options.source.paths.count = 1;
    text_add_clean(&name, slice_of(path_display_name(job.options.source.paths.at[0])));
    enum status status = job_load(&job, &compare_command, settings);
    if (status == STATUS_DONE) {
        if (!compare_wants_viewer(settings))
            job_warn(&job);
        struct diagnosis *diagnosis = job_diagnose(&job);
        ARRAY_PUSH(s->study.runs, measure_run(diagnosis, buffer_text(&name)));
        diagnosis_free(diagnosis);
        for (size_t i = 0; i < trace_inputs(job.trace).count; i++)
            ARRAY_PUSH(s->inputs, memory_string(trace_inputs(job.trace).at[i]));
    }
    if (status == STATUS_DONE && compare_wants_viewer(settings) &&
        ARRAY_LAST(s->study.runs).threads >= s->largest_size) {
        s->largest_size = ARRAY_LAST(s->study.runs).threads;
        job_let_go(&s->largest);
        s->largest = job;
    } else {
        job_let_go(&job);
    }
    buffer_free(&name);
    return status;
}

static void open_study(struct app *app, void *study)
{
    extern const struct panel scaling_panel;
    app_pane(app)->document->study = study;
    panel_open(app_pane(app), &scaling_panel);
}

/* What is written must not replace a file of any run. */
static enum status write_study(const struct studied *s, struct compare_settings *settings)
{
    struct export_request request = settings->figure;
    struct paths inputs = {(const char *const *)s->inputs.at, s->inputs.count};
    struct buffer text = {0};
    request.destination.inputs = inputs;
    request.options.figure.study = &s->study;
    enum status status = request.destination.path
                             ? save_file(NULL, &request, &(struct export_result){0})
                             : STATUS_DONE;
    if (status != STATUS_DONE || (request.destination.path && !settings->json))
        return status;
    (settings->json ? study_report_write_json : study_report_write_text)(&text, &s->study);
    status = print_text(inputs, &text);
    buffer_free(&text);
    return status;
}

enum status compare_study(struct job *job, struct compare_settings *settings)
{
    struct studied s = {.study.problem = (enum problem_size)settings->problem};
    enum status status = STATUS_DONE;
    for (size_t i = 0; i < job->options.source.paths.count && status == STATUS_DONE; i++)
        status = add_run(&s, job, i, settings);
    if (status == STATUS_DONE) {
        study_finish(&s.study);
        status =
            compare_wants_viewer(settings)
                ? compare_show(&s.largest, settings, (struct view_opening){open_study, &s.study})
                : write_study(&s, settings);
    }
    job_let_go(&s.largest);
    study_free(&s.study);
    ARRAY_EACH (input, s.inputs)
        memory_free(*input);
    ARRAY_FREE(s.inputs);
    return status;
}
