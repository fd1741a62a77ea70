#include "import/replay/settings.h"

#include <ctype.h>

/* It does not even look at the value. */
static bool is_ignored_by_smpirun(const struct setting *setting)
{
    return setting->place == IN_CONFIG && setting->key->is_set_by_smpirun;
}

const struct setting *settings_add(struct settings *settings, struct slice key, struct slice value,
                                   enum setting_place place, struct origin origin,
                                   struct error *err)
{
    key = slice_trimmed(key);
    struct setting setting = {.key = setting_key_find(key), .place = place, .origin = origin};
    if (!setting.key) {
        setting_key_refuse(key, err);
        return NULL;
    }
    if (!setting_value_parse(setting.key, value, &setting.value, err) &&
        !is_ignored_by_smpirun(&setting)) {
        ARRAY_FREE(setting.value.rows);
        return NULL;
    }
    setting.value.needs_4 |= setting_key_is_spelled_as_in_4(setting.key, key);
    struct buffer text = {0};
    buffer_printf(&text, "%.*s:%.*s", SLICE_QUOTED(key), SLICE_QUOTED(value));
    setting.text = arena_copy(&settings->texts, buffer_slice(&text));
    buffer_free(&text);
    struct setting *kept = NEW(struct setting, 1);
    *kept = setting;
    ARRAY_PUSH(settings->given, kept);
    return kept;
}

/* A value may hold commas and blanks too, so one ends only where another KEY: follows. */
static size_t length_of_first_setting(const char *option)
{
    static const char separators[] = ", \t\n";
    for (const char *at = option + strcspn(option, ":"); *(at += strcspn(at, separators));) {
        const char *next = at + strspn(at, separators);
        if (!*next ||
            (isalpha((unsigned char)*next) && memchr(next, ':', strcspn(next, separators))))
            return (size_t)(at - option);
        at = next;
    }
    return strlen(option);
}

bool settings_add_option(struct settings *settings, const char *option, struct error *err)
{
    do {
        struct slice value = {option, length_of_first_setting(option)};
        if (!memchr(value.at, ':', value.length))
            return error_set(err, "expected KEY:VALUE, found '%.*s'", SLICE_QUOTED(value));
        option += value.length;
        option += strspn(option, ", \t\n");
        struct slice key = slice_take_until(&value, ':');
        if (!settings_add(settings, key, value, ON_COMMAND_LINE,
                          (struct origin){.kind = ORIGIN_FILE}, err))
            return false;
    } while (*option);
    return true;
}

bool config_check(const char *option, struct error *err)
{
    struct settings trial = {0};
    bool valid = settings_add_option(&trial, option, err);
    settings_free(&trial);
    return valid;
}

static void note(const struct settings *settings, const struct setting *setting, const char *fate)
{
    builder_explain(settings->builder, ANOMALY_NOT_MODELLED, setting->origin, "%s%s %s",
                    setting->place == ON_COMMAND_LINE ? "--cfg=" : "the setting ", setting->text,
                    fate);
}

static bool is_overridden(const struct settings *settings, size_t index)
{
    for (size_t later = index + 1; later < settings->given.count; later++)
        if (settings->given.at[later]->key == settings->given.at[index]->key &&
            settings->given.at[later]->place != ON_HOST)
            return true;
    return false;
}

static bool is_network_model(const struct setting *setting)
{
    return setting->key->kind == SETTING_CHOICE &&
           setting->key->offset == offsetof(struct config, model);
}

/* SimGrid 3.32 has tables of factors for the SMPI model, and single factors for the others. */
static bool is_for_another_model(const struct setting *setting, const struct config *config)
{
    enum setting_kind kind = setting->key->kind;
    return (kind == SETTING_LATENCY_FACTORS || kind == SETTING_BANDWIDTH_FACTORS) &&
           config->version == SIMGRID_3_32 && !setting->value.needs_4 &&
           setting->key->is_scalar_in_3_32 == (config->model == MODEL_SMPI);
}

static void apply(const struct settings *settings, const struct setting *setting,
                  struct config *config)
{
    if (is_ignored_by_smpirun(setting)) {
        if (setting->value.is_left_out ||
            (is_network_model(setting) && setting->value.choice != MODEL_SMPI))
            note(settings, setting,
                 "has no effect here, since smpirun overrides it on its command line; give it with "
                 "--cfg");
    } else if (setting->value.is_left_out) {
        note(settings, setting, "is not modelled, and is left out");
        builder_set_note(settings->builder, NOTE_DISTORTED,
                         slice_of("a setting that changes the times is not modelled"));
    } else if (is_for_another_model(setting, config)) {
        note(settings, setting,
             "has no effect on this network model in SimGrid 3.32; with --simgrid 4 it has");
    } else {
        setting_value_store(setting->key, &setting->value, config);
    }
}

/* The defaults of the model and the version that the settings choose. */
static struct config chosen_defaults(const struct settings *settings, enum simgrid_version wanted)
{
    enum network_model model = MODEL_SMPI;
    enum simgrid_version version = SIMGRID_3_32;
    for (size_t i = 0; i < settings->given.count; i++) {
        const struct setting *setting = settings->given.at[i];
        if (setting->value.needs_4)
            version = SIMGRID_4;
        if (is_network_model(setting) && setting->place == ON_COMMAND_LINE)
            model =
                setting->value.is_left_out ? MODEL_SMPI : (enum network_model)setting->value.choice;
    }
    return config_default(model, wanted == SIMGRID_AUTO ? version : wanted);
}

struct config settings_resolve(const struct settings *settings, enum simgrid_version wanted)
{
    struct config config = chosen_defaults(settings, wanted);
    for (size_t i = 0; i < settings->given.count; i++) {
        const struct setting *setting = settings->given.at[i];
        if (setting->place != ON_HOST && is_overridden(settings, i))
            continue;
        if (setting->value.has_cut_threshold)
            note(settings, setting,
                 "has a threshold of which only the leading digits count, as under smpirun");
        if (setting->place != ON_HOST)
            apply(settings, setting, &config);
    }
    return config;
}

void settings_drop_after(struct settings *settings, size_t count)
{
    while (settings->given.count > count) {
        ARRAY_FREE(ARRAY_LAST(settings->given)->value.rows);
        memory_free(settings->given.at[--settings->given.count]);
    }
}

void settings_free(struct settings *settings)
{
    settings_drop_after(settings, 0);
    ARRAY_FREE(settings->given);
    arena_free(&settings->texts);
}
