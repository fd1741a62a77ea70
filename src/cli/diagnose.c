#include "cli/commands.h"
#include "cli/job.h"

#include "report/diagnosis_report.h"

static void write_diagnosis(const struct job *job, const void *json, struct output *output)
{
    struct diagnosis *diagnosis = job_diagnose(job);
    (*(const bool *)json ? diagnosis_report_write_json : diagnosis_report_write_text)(&output->text,
                                                                                      diagnosis);
    diagnosis_free(diagnosis);
}

static enum status run(struct job *job, void *json)
{
    job_warn(job);
    return job_print(job, json, write_diagnosis);
}

const struct command diagnose_command = {
    .name = "diagnose",
    .summary = "say where the time went, and what to change",
    .doc = "Say where the time went: findings with what each fix would gain, an account that adds "
           "up, and the efficiency, waits and critical path.",
    .argp = &options_json_argp,
    .settings_size = sizeof(bool),
    .run = run,
};
