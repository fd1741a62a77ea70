/* The commands: one table for dispatch, --help, the man page and the completions. */
#pragma once

#include "cli/job.h"

extern const struct command view_command, render_command, info_command, check_command,
    stats_command, diagnose_command, compare_command, export_command, dump_command, record_command;

/* It ends with NULL. The first is the default. */
extern const struct command *const commands[];
