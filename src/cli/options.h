/* The arguments that every command takes: the trace, how to read it, and what to keep of it. */
#pragma once

#include "base/buffer.h"
#include "cli/messages.h"
#include "workspace/run.h"

#include <argp.h>

struct options {
    struct run_source source;
    bool has_replay_option;
    struct buffer filter;
    ARRAY(const char *) source_folders;
};

/* `own` parses the command's own options into `own_input`. Prints the help and exits if asked. */
enum status options_parse(struct options *options, const struct argp *own, void *own_input,
                          int argc, char **argv);

void options_free(struct options *options);

/* Those of the selection and of reading; cli/replay_options.h has the rest that all commands share.
 */
extern const struct argp_option options_shared[];

/* For a command whose one option is --json. Its input is a bool. */
extern const struct argp options_json_argp;

/* For a parser: finds `value` among words separated by '|', or reports the option's bad use. */
error_t options_choose(const char *option, const char *words, const char *value, int *index);

/* For a parser: reports bad usage. */
#define options_refuse(...) (report(STATUS_USAGE, __VA_ARGS__), EINVAL)
