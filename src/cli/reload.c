#include "cli/reload.h"

#include "analysis/retime/change.h"
#include "cli/command_line.h"
#include "cli/variant.h"
#include "import/replay/settings.h"

static struct trace *load(void *context, struct progress progress, struct error *err)
{
    const struct job *job = context;
    return variant_read(job, &job->options, progress, err);
}

static void adopt(void *context, struct trace *trace)
{
    struct job *job = context;
    selection_free(job->selection);
    job->selection = NULL;
    trace_free(job->trace);
    job->trace = trace;
}

static void close_variant(void *job)
{
    variant_free(job);
}

static const struct trace *open_variant(void *job, struct run_variant variant,
                                        struct progress progress, struct loader *opened,
                                        struct error *err)
{
    if (variant.setting && !config_check(variant.setting, err))
        return NULL;
    for (size_t i = 0; i < variant.change_count; i++)
        if (!change_check(variant.changes[i], err))
            return NULL;
    struct job *copy = variant_new(job, variant);
    copy->trace = variant_read(job, &copy->options, progress, err);
    if (!copy->trace) {
        variant_free(copy);
        return NULL;
    }
    *opened = reload_owning_loader(copy);
    return copy->trace;
}

static bool try_algorithms(void *job, struct progress progress, trial_list *trials,
                           struct error *err)
{
    return variant_try_algorithms(job, progress, trials, err);
}

static void add_command(void *job, const char *filter, struct buffer *out)
{
    command_line_add(out, &((const struct job *)job)->options, filter);
}

static bool add_pair_command(void *job, void *second, const char *filter, struct buffer *out)
{
    return command_line_add_pair(out, &((const struct job *)job)->options,
                                 &((const struct job *)second)->options, filter);
}

struct loader reload_loader(struct job *job)
{
    return (struct loader){.context = job,
                           .load = load,
                           .adopt = adopt,
                           .open_variant = open_variant,
                           .try_algorithms = try_algorithms,
                           .list_settings = setting_keys_list,
                           .add_command = add_command,
                           .add_pair_command = add_pair_command};
}

struct loader reload_owning_loader(struct job *variant)
{
    struct loader loader = reload_loader(variant);
    loader.close = close_variant;
    return loader;
}
