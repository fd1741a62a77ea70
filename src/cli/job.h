/* The steps that all commands share: parse, load, select, run, tidy up. */
#pragma once

#include "analysis/waits.h"
#include "cli/options.h"
#include "export/output.h"
#include "model/query/counts.h"

struct job {
    struct options options;
    struct trace *trace;
    struct selection *selection;

    time_ns load_time;
    bool is_being_converted; /* to .lanes, so that needs no hint */
    const char *title;       /* leads its errors, as in "the second trace: "; or NULL */
    const char *tried_key;   /* of the collective whose algorithms are to be tried; NULL for all */
};

/* A command's --help and options, with the parts that come from other tables filled in. */
struct command_help {
    struct buffer doc;
    ARRAY(struct argp_option) options; /* they end with a zeroed one */
    struct buffer choices;             /* for the text of an option */
};

struct command {
    const char *name, *summary;
    const char *doc;         /* for --help; what follows a \v comes after the options */
    const struct argp *argp; /* its own options */
    /* Writes what comes before `doc`, and completes the options. It may be NULL. */
    void (*complete_help)(struct command_help *help);
    size_t settings_size; /* of what that fills in, which starts zeroed */
    enum status (*check)(const struct options *options,
                         void *settings); /* before the load; may be NULL */
    enum status (*run)(struct job *job, void *settings);
    bool loads_itself; /* `run` gets a job without a trace */
    bool checks_all;   /* of a file that would be checked only where it is read */
    /* Whether it looks for waits at once. NULL if it does not. */
    bool (*analyses)(const void *settings);
    /* For one that only writes out what is selected: where to. NULL, and it may return NULL, for
     * any other. */
    const struct destination *(*copies_to)(const void *settings);
    /* What shows the load in place of a line on standard error; may be NULL. */
    struct progress (*watch)(const struct options *options, void *settings);
};

struct command_help command_help_make(const struct command *command);
void command_help_free(struct command_help *help);

/* For `complete_help`. The options end with a zeroed one. */
void command_help_add_options(struct command_help *help, const struct argp_option *options);

enum status job_run(const struct command *command, int argc, char **argv);

/* Reads the job's trace and selects from it. It reports what fails. */
enum status job_load(struct job *job, const struct command *command, void *settings);
void job_free(struct job *job);

/* The second half of job_load, for a job that has its trace. */
enum status job_select(struct job *job);
void job_warn_of_idle_options(const struct job *job);

/* A command's `analyses`. */
bool job_always_analyses(const void *settings);

/* Fills an empty buffer with the options that would use the platform or the hostfile beside a
 * replay, or else with how a trace that was slow to load would open at once. It may stay empty. */
void job_add_viewer_hint(struct buffer *out, const struct job *job);

/* Says in a line each that the file had oddities, and that the selection is empty. */
void job_warn(const struct job *job);
void job_warn_if_empty(const struct job *job);

/* With progress on standard error. The caller frees them. */
struct waits *job_find_waits(const struct job *job);

/* Puts the text on standard output. */
enum status job_print_text(const struct job *job, const struct buffer *text);

/* Has `write` fill standard output. */
enum status job_print(const struct job *job, const void *settings,
                      void (*write)(const struct job *job, const void *settings,
                                    struct output *output));
