#include "workspace/trials.h"

#include "base/text.h"
#include "import/replay/setting_keys.h"

#include <strings.h>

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

bool trials_check_key(const char *name, struct error *err)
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

static bool try_setting(struct run *run, char *setting, struct progress progress,
                        trial_list *trials, struct error *err)
{
    struct run *variant = run_with_setting(run, setting, progress, err);
    bool is_done = variant && (!trace_length_doubt(variant->trace) ||
                               error_set(err, "%s", trace_length_doubt(variant->trace)));
    size_t place = trials->count;
    struct trial trial = {setting, is_done ? span_length(variant->trace->span) : 0};
    ARRAY_PUSH(*trials, trial);
    for (; place > 0 && trials->at[place - 1].elapsed > trial.elapsed; place--)
        trials->at[place] = trials->at[place - 1];
    trials->at[place] = trial;
    run_release(variant);
    return is_done || error_prefix(err, "with %s: ", setting);
}

bool trials_run(struct run *run, const char *wanted, struct progress progress, trial_list *trials,
                struct error *err)
{
    bool is_done = run_can_be_simulated(run) || error_set(err, NEEDS_PLATFORM);
    const struct setting_key *key;
    for (size_t i = 0; (key = setting_key_at(i)); i++) {
        bool is_wanted = wanted ? algorithm_key(wanted) == key : calls_collective(run->trace, key);
        for (struct slice rest = slice_of(is_wanted ? key->values : "");
             is_done && rest.length > 0;) {
            struct slice value = slice_take_until(&rest, ' ');
            is_done =
                try_setting(run, text_printf("%s:%.*s", key->name, (int)value.length, value.at),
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

const char *trials_caveat(const struct trace *trace)
{
    return trace_lost_communicators(trace)
               ? "This holds only if the program calls its collectives "
                 "on all ranks, as a replay does."
               : "Your MPI library may lack these algorithms, or name them otherwise.";
}

void trials_free(trial_list *trials)
{
    ARRAY_EACH (trial, *trials)
        memory_free(trial->setting);
    ARRAY_FREE(*trials);
}

void trials_list_settings(struct buffer *out)
{
    setting_keys_list(out);
}
