#include "cli/commands.h"
#include "cli/job.h"
#include "cli/progress_line.h"
#include "cli/reload.h"
#include "report/diagnosis_report.h"

static void write_diagnosis(const struct job *job, const void *json, struct output *output)
{
    struct error err;
    time_ns instant =
        job->trace->is_replay ? reload_instant_time(job, progress_line_start(), &err) : -1;
    if (job->trace->is_replay && instant < 0)
        report_warning("no run on an instant network: %s", err.message);
    struct waits *waits = job_find_waits(job);
    struct diagnosis *diagnosis = diagnosis_new(waits, job->selection, instant);
    (*(const bool *)json ? diagnosis_report_write_json : diagnosis_report_write_text)(&output->text,
                                                                                      diagnosis);
    diagnosis_free(diagnosis);
    waits_free(waits);
}

static enum status run(struct job *job, void *json)
{
    job_warn(job);
    return job_print(job, json, write_diagnosis);
}

const struct command diagnose_command = {
    .name = "diagnose",
    .summary = "say who kept whom waiting",
    .doc = "Say who kept whom waiting: efficiency, waits, the critical path, and findings that "
           "name the rank at fault.",
    .argp = &options_json_argp,
    .settings_size = sizeof(bool),
    .run = run,
};
