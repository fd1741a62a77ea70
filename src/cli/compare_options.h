/* What `compare` is asked for. */
#pragma once

#include "cli/view.h"
#include "export/export.h"

struct compare_settings {
    struct view_settings view; /* first, since it is also the input of the appearance's argp */
    bool json, tries, has_limit;
    const char *tried_key; /* NULL for all collectives */
    double limit;          /* on how much longer B may take, as a share of A */
    int problem;           /* an enum problem_size */
    struct export_request figure;
};

extern const struct argp compare_argp;

void compare_complete_help(struct command_help *help);

/* A command's `check`. */
enum status compare_check(const struct options *shared, void *input);

static inline bool compare_wants_report(const struct compare_settings *settings)
{
    return settings->json || settings->has_limit;
}

bool compare_wants_viewer(const struct compare_settings *settings);

/* Runs the viewer, or prints one frame of it. */
enum status compare_show(struct job *job, const struct compare_settings *settings,
                         struct view_opening opening);

/* compare_study.c: three traces or more. */
enum status compare_study(struct job *job, struct compare_settings *settings);
