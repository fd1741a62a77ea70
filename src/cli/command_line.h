/* Turns options back into a command for the shell. */
#pragma once

#include "cli/options.h"

/* It opens the viewer with these reading options, from any folder, under the filter. */
void command_line_add(struct buffer *out, const struct options *options, const char *filter);

/* The one that converts the trace to a .lanes file in this folder. */
void command_line_add_conversion(struct buffer *out, const struct options *options);

/* Appends a blank, the option and its value, quoted as the shell needs. */
void command_line_add_option(struct buffer *out, const char *option, const char *value);

/* The command that opens two runs. False, with nothing added, if `compare` cannot say how they
 * differ. */
bool command_line_add_pair(struct buffer *out, const struct options *first,
                           const struct options *second, const char *filter);
