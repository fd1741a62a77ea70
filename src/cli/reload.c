#include "cli/reload.h"

#include "cli/command_line.h"
#include "cli/what_if.h"
#include "import/replay/settings.h"

#include <sys/stat.h>

static bool is_stream(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static struct trace *read_again(const struct job *job, const struct import_options *options,
                                struct error *err)
{
    ARRAY_EACH (file, job->trace->files) {
        if (is_stream(*file)) {
            error_set(err, "%s is a pipe, and cannot be read again", path_display_name(*file));
            return NULL;
        }
    }
    struct trace *trace = import_trace(PATHS_OF(job->options.paths), options, err);
    if (!trace || what_if_apply(trace, &job->options, options->progress, err))
        return trace;
    trace_free(trace);
    return NULL;
}

/* It takes the place of earlier ones with its key. */
static void add_setting(struct replay_options *replay, const char *setting)
{
    size_t kept = 0;
    ARRAY_EACH (old, replay->settings)
        if (strncasecmp(*old, setting, strcspn(setting, ":") + 1) != 0)
            replay->settings.at[kept++] = *old;
    replay->settings.count = kept;
    ARRAY_PUSH(replay->settings, setting);
}

static struct trace *load(void *context, const char *setting, struct progress progress,
                          struct error *err)
{
    const struct job *job = context;
    if (setting && !config_check(setting, err))
        return NULL;
    struct import_options options = job->options.import;
    options.progress = progress;
    memset(&options.replay.settings, 0, sizeof options.replay.settings);
    ARRAY_EACH (old, job->options.import.replay.settings)
        ARRAY_PUSH(options.replay.settings, *old);
    if (setting)
        add_setting(&options.replay, setting);
    struct trace *trace = read_again(job, &options, err);
    ARRAY_FREE(options.replay.settings);
    return trace;
}

static void adopt(void *context, struct trace *trace, const char *setting)
{
    struct job *job = context;
    if (setting)
        add_setting(&job->options.import.replay,
                    arena_copy(&job->options.later_settings, slice_of(setting)));
    selection_free(job->selection);
    job->selection = NULL;
    trace_free(job->trace);
    job->trace = trace;
}

static void add_command(void *job, const char *filter, struct buffer *out)
{
    command_line_add(out, &((const struct job *)job)->options, filter);
}

struct loader reload_loader(struct job *job)
{
    return (struct loader){.context = job,
                           .load = load,
                           .adopt = adopt,

                           .add_command = add_command,
                           .example_setting = "smpi/allreduce:rdb"};
}
