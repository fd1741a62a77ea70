/* Turns the source of a run back into a command for the shell. */
#pragma once

#include "workspace/run.h"

/* It reads the run with these options, from any folder, under the filter. The command has a blank
 * before it, or is empty for the viewer. */
void command_line_add(struct buffer *out, const char *command, const struct run_source *source,
                      const char *filter);

/* For a replay, the options that would use the platform or the hostfile beside it. May add nothing.
 */
void command_line_add_replay_hint(struct buffer *out, const struct run *run);

/* For a trace that was slow to load, how it would open at once. May add nothing. */
void command_line_add_lanes_hint(struct buffer *out, const struct run *run);

/* Appends a blank, the option and its value, quoted as the shell needs. */
void command_line_add_option(struct buffer *out, const char *option, const char *value);

/* The same for a path, from the root on, unless it is NULL. The option has its own blank. */
void command_line_add_path(struct buffer *out, const char *option, const char *path);

/* The command that opens two runs. False, with nothing added, if `compare` cannot say how they
 * differ. */
bool command_line_add_pair(struct buffer *out, const struct run_source *first,
                           const struct run_source *second, const char *filter);
