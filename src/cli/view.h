/* The steps of `view` and `render` that `compare` takes too. */
#pragma once

#include "base/progress_meter.h"
#include "cli/appearance.h"

struct view_settings {
    struct appearance appearance; /* first, since it is also the argp's input */
    struct progress_meter meter;
    const char *path;
    bool follows;
};

/* A command's `watch`. Its settings start with a struct view_settings. */
struct progress view_watch(const struct options *options, void *input);

/* These run the viewer on the terminal, and print one frame. */
enum status view_run(struct job *job, const struct appearance *appearance,
                     struct view_opening opening);
enum status view_render(struct job *job, const struct appearance *appearance,
                        struct view_opening opening);
