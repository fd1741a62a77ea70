#include "cli/variant.h"

#include "analysis/compare/comparison.h"
#include "base/text.h"
#include "cli/what_if.h"
#include "import/replay/settings.h"
#include "model/cut/cut.h"

#include <sys/stat.h>

static const char *own_copy(struct options *options, const char *text)
{
    return arena_copy(&options->texts, slice_of(text));
}

struct job *variant_new(const struct job *job, struct run_variant variant)
{
    struct job *copy = NEW(struct job, 1);
    struct options *options = &copy->options;
    copy->tried_key = job->tried_key;
    options->import = job->options.import;
    options->window = span_length(variant.window) > 0 ? variant.window : job->options.window;
    memset(&options->import.replay.settings, 0, sizeof options->import.replay.settings);
    buffer_add_text(&options->filter, buffer_text(&job->options.filter));
    ARRAY_EACH (path, job->options.paths)
        ARRAY_PUSH(options->paths, *path);
    ARRAY_EACH (old, job->options.import.replay.settings)
        if (!variant.setting || strchr(*old, ',') || strchr(*old, ' ') ||
            strncasecmp(*old, variant.setting, strcspn(variant.setting, ":") + 1) != 0)
            ARRAY_PUSH(options->import.replay.settings, own_copy(options, *old));
    if (variant.setting)
        ARRAY_PUSH(options->import.replay.settings, own_copy(options, variant.setting));
    ARRAY_EACH (change, job->options.what_ifs)
        ARRAY_PUSH(options->what_ifs, own_copy(options, *change));
    for (size_t i = 0; i < variant.change_count; i++)
        ARRAY_PUSH(options->what_ifs, own_copy(options, variant.changes[i]));
    return copy;
}

void variant_free(struct job *variant)
{
    if (variant)
        job_free(variant);
    free(variant);
}

static bool is_stream(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool variant_can_read_again(const struct job *job, struct error *err)
{
    struct paths inputs = trace_inputs(job->trace);
    for (const char *const *file = inputs.at; file < inputs.at + inputs.count; file++)
        if (is_stream(*file))
            return error_set(err, "%s is a pipe, and cannot be read again",
                             path_display_name(*file));
    return true;
}

struct trace *variant_read(const struct job *job, const struct options *options,
                           struct progress progress, struct error *err)
{
    struct import_options import = options->import;
    import.progress = progress;
    import.follows = false;
    struct trace *trace = variant_can_read_again(job, err)
                              ? import_trace(PATHS_OF(options->paths), &import, err)
                              : NULL;
    if (trace && !trace->partial && span_length(options->window) > 0) {
        struct trace *whole = trace;
        trace = trace_cut_window(whole, options->window, (struct progress){0});
        trace_free(whole);
    }
    if (trace && (!trace->partial || error_set(err, "stopped")) &&
        what_if_apply(trace, options, progress, err))
        return trace;
    trace_free(trace);
    return NULL;
}

static const struct setting_key *algorithm_key(const char *name)
{
    for (size_t i = 0; setting_key_at(i); i++) {
        const struct setting_key *key = setting_key_at(i);
        if (key->is_algorithm &&
            (setting_key_find(slice_of(name)) == key || strcasecmp(name, basename(key->name)) == 0))
            return key;
    }
    return NULL;
}

bool variant_check_algorithm_key(const char *name, struct error *err)
{
    if (algorithm_key(name))
        return true;
    struct buffer known = {0};
    for (size_t i = 0; setting_key_at(i); i++)
        if (setting_key_at(i)->is_algorithm)
            buffer_printf(&known, " %s", setting_key_at(i)->name);
    error_set(err, "'%s' is none of the collectives whose algorithms are modelled:%s", name,
              buffer_text(&known));
    buffer_free(&known);
    return false;
}

static bool calls_collective(const struct trace *trace, const struct setting_key *key)
{
    ARRAY_EACH (id, trace->used_values)
        if (trace_value(trace, *id)->role == VALUE_CALL &&
            algorithm_key(operations[trace_value(trace, *id)->operation].name) == key)
            return true;
    return false;
}

static bool try_setting(const struct job *job, char *setting, struct progress progress,
                        trial_list *trials, struct error *err)
{
    struct job *variant = variant_new(job, (struct run_variant){.setting = setting});
    variant->trace = variant_read(job, &variant->options, progress, err);
    bool is_done = variant->trace && (!trace_length_doubt(variant->trace) ||
                                      error_set(err, "%s", trace_length_doubt(variant->trace)));
    size_t place = trials->count;
    struct trial trial = {setting, is_done ? span_length(variant->trace->span) : 0};
    ARRAY_PUSH(*trials, trial);
    for (; place > 0 && trials->at[place - 1].elapsed > trial.elapsed; place--)
        trials->at[place] = trials->at[place - 1];
    trials->at[place] = trial;
    variant_free(variant);
    return is_done || error_prefix(err, "with %s: ", setting);
}

bool variant_try_algorithms(const struct job *job, struct progress progress, trial_list *trials,
                            struct error *err)
{
    bool is_done = trace_can_be_replayed(job->trace) ||
                   error_set(err, "only a replay trace can be run with other algorithms");
    const struct setting_key *key;
    for (size_t i = 0; (key = setting_key_at(i)); i++) {
        bool is_wanted = job->tried_key ? algorithm_key(job->tried_key) == key
                                        : calls_collective(job->trace, key);
        for (struct slice rest = slice_of(is_wanted ? key->values : "");
             is_done && rest.length > 0;) {
            struct slice value = slice_take_until(&rest, ' ');
            is_done =
                try_setting(job, text_printf("%s:%.*s", key->name, (int)value.length, value.at),
                            progress, trials, err);
        }
    }
    is_done =
        is_done && (trials->count > 0 ||
                    error_set(err, "the trace calls no collective whose algorithms are modelled"));
    if (!is_done)
        trials_free(trials);
    return is_done;
}
