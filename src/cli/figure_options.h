/* The options of a figure, which `export` and `compare` share. */
#pragma once

#include "cli/job.h"
#include "export/export.h"

/* Adds them to a command's own, under their heading. `--show` is left to the command. */
void figure_options_add(struct command_help *help);

/* ARGP_ERR_UNKNOWN if the key is none of theirs. */
error_t figure_options_parse(struct figure_options *figure, int key, const char *value);
