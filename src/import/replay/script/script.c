#include "import/replay/script/script.h"

#include <math.h>

uint32_t script_word(const struct script *script, const double *argument)
{
    if (!isnan(*argument))
        return NO_ID;
    uint64_t index = (uint64_t)(argument - script->arguments.at);
    return pair_map_get_wide(&script->word_arguments, index);
}

static uint32_t word_for(struct script *script, struct slice text)
{
    uint32_t id = intern_add(&script->texts, text);
    if (id == script->words.count) {
        ARRAY_PUSH(script->words, (struct word){NO_ID, verb_find(text)});
        script->has_old_spelling |= verb_is_spelled_the_old_way(text);
    }
    return id;
}

static void add_argument(struct script *script, struct slice text)
{
    struct slice rest = text;
    uint64_t index = script->arguments.count;
    int64_t whole;
    double number;
    if (decimal_take_digits(&rest, &whole) && rest.length == 0) {
        number = (double)whole;
    } else if (!decimal_parse_real(text, &number)) {
        number = NAN;
        uint32_t word = word_for(script, text);
        *pair_map_at_wide(&script->word_arguments, index) = word;
    }
    ARRAY_PUSH(script->arguments, number);
}

static struct actor *actor_for(struct script *script, struct slice name)
{
    uint32_t id = word_for(script, name);
    struct word *word = &script->words.at[id];
    if (word->actor == NO_ID) {
        word->actor = (uint32_t)script->actors.count;
        ARRAY_PUSH(script->actors, (struct actor){.name = intern_get(&script->texts, id).at});
    }
    return &script->actors.at[word->actor];
}

static bool read_line(struct script *script, struct source *source, uint32_t file,
                      struct error *err)
{
    const struct line *line = &source->line;
    const struct slice *tokens = source_tokens(source)->at;
    size_t count = source->tokens.count;
    if (count == 0)
        return true;
    if (count == 1)
        return error_set(err, "expected a rank and an action, found only '%.*s'",
                         SLICE_QUOTED(tokens[0]));
    uint32_t name = word_for(script, tokens[1]);
    const struct verb *verb = script->words.at[name].verb;
    if (!verb)
        return error_set(err, "unknown action '%.*s'%s", SLICE_QUOTED(tokens[1]),
                         slice_skip(&(struct slice){tokens[1].at, tokens[1].length}, "win_")
                             ? " (one-sided calls cannot be replayed)"
                             : "");
    if (line->number > UINT32_MAX)
        return error_set(err, "too many lines for one action file");
    struct actor *actor = actor_for(script, tokens[0]);
    ARRAY_PUSH(actor->statements, (struct statement){.first = script->arguments.count,
                                                     .count = (uint32_t)count - 2,
                                                     .file = file,
                                                     .line = (uint32_t)line->number,
                                                     .verb = (uint8_t)(verb - verbs),
                                                     .unterminated = !line->terminated});

    for (size_t i = 2; i < count; i++)
        add_argument(script, tokens[i]);
    return true;
}

bool script_read(struct script *script, struct source *source, struct error *err)
{
    uint32_t file = builder_add_file(script->builder, source->path);
    bool cut = false;
    script->action_files++;
    source->progress = input_is_long(source->input) ? script->progress : (struct progress){0};
    do {
        cut = !read_line(script, source, file, err);
        if (cut && (source->line.terminated || source->tokens.count > 2))
            return source_blame(source, err);
    } while (!cut && source_next(source, err));
    if (cut || source->status == INPUT_CUT) {
        builder_at(script->builder, origin_line(file, source->line.number));
        builder_note(script->builder, ANOMALY_TRUNCATED);
    }
    if (source->status == INPUT_STOPPED)
        return script_stopped(source->path, err);
    /* One wrong digit can change every later time, so damaged actions are not replayed. */
    return (source->status != INPUT_FAILED && source->status != INPUT_DAMAGED) ||
           source_blame(source, err);
}

bool script_stopped(const char *path, struct error *err)
{
    return error_set(err, "%s: stopped; a replay cannot start before all its actions are read",
                     path_display_name(path));
}

void script_free(struct script *script)
{
    ARRAY_EACH (actor, script->actors)
        ARRAY_FREE(actor->statements);
    ARRAY_FREE(script->actors);
    ARRAY_FREE(script->arguments);
    ARRAY_FREE(script->words);
    ARRAY_FREE(script->empty_files);

    intern_free(&script->texts);
    pair_map_free(&script->word_arguments);
    pair_map_free(&script->pairs);
    pair_map_free(&script->lost_tags);
}
