/* What `compare` is asked for. */
#pragma once

#include "cli/view.h"
#include "export/export.h"

struct compare_settings {
    struct view_settings view; /* first, since it is also the input of the appearance's argp */
    bool json, tries, has_limit;
    const char *tried_key; /* NULL for all collectives */
    double limit;          /* on how much longer B may take, as a share of A */
    struct export_request figure;
};

extern const struct argp compare_argp;

void compare_complete_help(struct command_help *help);

/* A command's `check`. */
enum status compare_check(const struct options *shared, void *input);
