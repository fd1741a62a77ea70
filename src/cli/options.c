#include "cli/options.h"

#include "base/folder.h"
#include "cli/replay_options.h"
#include "model/query/filter.h"
#include "predict/change.h"

#include <unistd.h>

enum {
    KEY_RANK = 0x100,
    KEY_OP,
    KEY_CONTAINER,
    KEY_FROM,
    KEY_TO,
    KEY_FILTER,
    KEY_UNIT,
    KEY_NO_REPAIR,
    KEY_WHAT_IF,
    KEY_STEP,
    KEY_SOURCE,
    KEY_JSON
};

const struct argp_option options_shared[] = {
    {.doc = "Selection (all that are given must hold):", .group = 10},
    {.name = "rank", .key = KEY_RANK, .arg = "LIST", .doc = "Keep these ranks, as in 0-3,7"},
    {.name = "op",
     .key = KEY_OP,
     .arg = "REGEX",
     .doc = "Keep states whose name it finds, ignoring case"},
    {.name = "container",
     .key = KEY_CONTAINER,
     .arg = "REGEX",
     .doc = "Keep matching containers and all below them"},
    {.name = "from",
     .key = KEY_FROM,
     .arg = "TIME",
     .doc = "Start of the window: 1.5ms, 20us, 2 (seconds)"},
    {.name = "to", .key = KEY_TO, .arg = "TIME", .doc = "End of the window"},
    {.name = "filter",
     .key = KEY_FILTER,
     .arg = "TERMS",
     .doc =
         "Terms as in the viewer's prompt: rank: op: container: site: comm: iter: dur> tag: size>= "
         "peer: from: to:, "
         "each negated by !"},
    {.doc = "Reading:", .group = 11},
    {.name = "time-unit",
     .key = KEY_UNIT,
     .arg = "s|ms|us|ns",
     .doc = "The unit of the file's times"},
    {.name = "no-repair",
     .key = KEY_NO_REPAIR,
     .doc = "Pair links only as their keys say, and do not correct clocks that disagree"},
    {.name = "what-if",
     .key = KEY_WHAT_IF,
     .arg = "CHANGE",
     .doc = "Predict the run with a change: " CHANGE_NAMES
            ", and then filter terms, as in 'scale:0.5 rank:7'. May be repeated"},
    {.name = "step",
     .key = KEY_STEP,
     .arg = "TERMS",
     .doc = "The call or function that marks each iteration, as in op:solve or site:main.c:40"},
    {.name = "source",
     .key = KEY_SOURCE,
     .arg = "FOLDER",
     .doc =
         "Where the program's sources are now. An HTML report then quotes them. May be repeated"},
    {0},
};

struct parse {
    struct options *options;
    void *own_input;
};

static const struct argp_option json_options[] = {
    {.name = "json", .key = KEY_JSON, .doc = "Print one JSON object"},
    {0},
};

static error_t parse_json(int key, char *value, struct argp_state *state)
{
    (void)value;
    if (key != KEY_JSON)
        return ARGP_ERR_UNKNOWN;
    *(bool *)state->input = true;
    return 0;
}

const struct argp options_json_argp = {.options = json_options, .parser = parse_json};

error_t options_choose(const char *option, const char *words, const char *value, int *index)
{
    const char *word = words;
    for (*index = 0; *word; ++*index) {
        size_t length = strcspn(word, "|");
        if (slice_is((struct slice){word, length}, value))
            return 0;
        word += length + (word[length] == '|');
    }
    return options_refuse("%s takes %s, not '%s'", option, words, value);
}

static error_t add_selection(struct options *options, int key, const char *value)
{
    const struct argp_option *option = options_shared;
    while (option->key != key)
        option++;
    if (key == KEY_FILTER)
        buffer_printf(&options->filter, "%s%s", options->filter.length > 0 ? " " : "", value);
    else
        filter_add_term(&options->filter, option->name, value);
    struct filter filter;
    struct filter_error err;
    if (!filter_parse(&filter, buffer_text(&options->filter), &err))
        return options_refuse("--%s: %s", option->name,
                              filter_error_quote(&err, buffer_text(&options->filter)));
    filter_free(&filter);
    return 0;
}

static error_t add_what_if(struct options *options, const char *change)
{
    struct error err;
    ARRAY_PUSH(options->source.what_ifs, change);
    return change_check(change, &err) ? 0
                                      : options_refuse("--what-if '%s': %s", change, err.message);
}

static error_t set_step(struct options *options, const char *terms)
{
    struct filter filter;
    struct filter_error err;
    if (!filter_parse(&filter, terms, &err))
        return options_refuse("--step: %s", filter_error_quote(&err, terms));
    bool is_valid = filter.terms.count > 0;
    ARRAY_EACH (term, filter.terms)
        is_valid &= term->kind == TERM_OP || term->kind == TERM_SITE;
    filter_free(&filter);
    options->source.step = terms;
    return is_valid ? 0 : options_refuse("--step takes op: and site: terms, as in --step op:solve");
}

/* Beside another argument, it is more likely a misplaced word than a missing trace. */
static bool is_stray(const char *word)
{
    return strcmp(word, "-") != 0 && access(word, F_OK) != 0 && !strpbrk(word, "./");
}

static error_t add_path(struct options *options, const char *path)
{
    if (options->source.paths.count == 1 && is_stray(options->source.paths.at[0]))
        return options_refuse("'%s' is no file, and a command must come first; see ranklane --help",
                              options->source.paths.at[0]);
    if (options->source.paths.count == 1 && is_stray(path))
        return options_refuse("'%s' is no file; a command must come first, and a value has no "
                              "blanks, as in 3,4 or 5ms",
                              path);
    ARRAY_PUSH(options->source.paths, path);
    return 0;
}

/* A deployment can name the action files itself. */
static error_t add_default_path(struct options *options)
{
    const char *deployment = options->source.import.replay.deployment;
    if (isatty(STDIN_FILENO) && !deployment)
        return options_refuse("name a trace to open; see ranklane --help");
    return add_path(options, deployment ? deployment : "-");
}

static error_t parse_shared(int key, char *value, struct argp_state *state)
{
    const struct parse *parse = state->input;
    struct options *options = parse->options;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = parse->own_input;
        state->child_inputs[1] = options;
        state->err_stream = NULL; /* getopt's one line is enough */
        return 0;
    case KEY_UNIT:
        options->source.import.has_unit =
            time_unit_parse(slice_of(value), &options->source.import.unit);
        return options->source.import.has_unit
                   ? 0
                   : options_refuse("--time-unit takes s|ms|us|ns, not '%s'", value);
    case KEY_NO_REPAIR:
        options->source.import.no_repair = true;
        return 0;
    case KEY_STEP:
        return set_step(options, value);
    case KEY_SOURCE:
        ARRAY_PUSH(options->source_folders, value);
        return path_is_folder(value) ? 0 : options_refuse("--source: '%s' is no folder", value);
    case KEY_WHAT_IF:
        return add_what_if(options, value);
    case ARGP_KEY_ARG:
        return add_path(options, value);
    case ARGP_KEY_NO_ARGS:
        return add_default_path(options);
    default:
        return key >= KEY_RANK && key <= KEY_FILTER ? add_selection(options, key, value)
                                                    : ARGP_ERR_UNKNOWN;
    }
}

enum status options_parse(struct options *options, const struct argp *own, void *own_input,
                          int argc, char **argv)
{
    const struct argp_child children[] = {{own, 0, NULL, 0}, {&replay_argp, 0, NULL, 0}, {0}};
    const struct argp argp = {.options = options_shared,
                              .parser = parse_shared,
                              .args_doc = "TRACE...",
                              .children = children};
    struct parse parse = {options, own_input};
    *options = (struct options){0};
    error_t failure = argp_parse(&argp, argc, argv, 0, NULL, &parse);
    if (failure == ENOMEM)
        memory_checked(NULL);
    return failure == 0 ? STATUS_DONE : STATUS_USAGE;
}

void options_free(struct options *options)
{
    run_source_free(&options->source);
    buffer_free(&options->filter);
    ARRAY_FREE(options->source_folders);
}
