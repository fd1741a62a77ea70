/* The steps that all commands share: parse, load, select, run, tidy up. */
#pragma once

#include "analysis/waits.h"
#include "cli/options.h"
#include "export/output.h"
#include "model/query/counts.h"

struct job {
    struct options options;
    struct run *run;
    const struct trace *trace; /* the run's */
    struct selection *selection;
    bool is_being_converted; /* to .lanes, so that needs no hint */
    const char *title;       /* leads its errors, as in "the second trace: "; or NULL */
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
    /* For a command that takes no trace and replaces the process: it is called in place of all the
     * above. */
    enum status (*launch)(int argc, char **argv);
    bool loads_itself; /* `run` gets a job without a trace */
    bool checks_all;   /* of a file that would be checked only where it is read */
    /* Whether it draws the trace or saves it as .lanes. NULL if it does neither. */
    bool (*needs_link_order)(const void *settings);
    bool (*needs_end_keys)(const void *settings); /* may be NULL */
    bool keeps_replay;                            /* to simulate it again */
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

/* Frees its selection, and gives up its hold on the run. */
void job_let_go(struct job *job);

/* The second half of job_load: the job takes the hold on the run, and selects from it. */
enum status job_select(struct job *job, struct run *run);
void job_warn_of_idle_options(const struct options *options, const struct trace *trace);

/* For `needs_link_order`. */
bool job_always(const void *settings);

/* Says in a line each that the file had oddities, and that the selection is empty. */
void job_warn(const struct job *job);

/* The part of that which is about the options: an empty selection, or a doubtful prediction. */
void job_warn_of_request(const struct job *job);

/* These two show their progress on standard error. The caller frees the diagnosis. */
const struct waits *job_find_waits(const struct job *job);
struct diagnosis *job_diagnose(const struct job *job);

/* Puts the text on standard output. */
enum status job_print_text(const struct job *job, const struct buffer *text);

/* The same where no trace is open any more. Standard output must be none of the inputs. */
enum status print_text(struct paths inputs, const struct buffer *text);

/* Has `write` fill standard output. */
enum status job_print(const struct job *job, const void *settings,
                      void (*write)(const struct job *job, const void *settings,
                                    struct output *output));
