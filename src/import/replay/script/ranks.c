/* Gives each actor its rank. */
#include "import/replay/script/script.h"

#include "base/numeric.h"

enum { UNNUMBERED = -1 };

/* The number in "3", or with the prefix "p" in "p3". */
static int64_t number_of(const char *name, const char *prefix)
{
    struct slice rest = slice_of(name);
    int64_t number;
    return slice_skip(&rest, prefix) && decimal_take_digits(&rest, &number) && rest.length == 0
               ? number
               : UNNUMBERED;
}

static bool blame_actor(const struct script *script, const struct actor *actor, struct error *err)
{
    return builder_blame(script->builder, statement_origin(actor->statements.at), err);
}

/* In a file that an index gives to another rank, an actor's lines are ignored. */
static bool keep_one_file(const struct script *script, struct actor *actor, uint32_t own_file,
                          struct error *err)
{
    const struct statement *first = actor->statements.at;
    if (first->file == ARRAY_LAST(actor->statements).file)
        return true;
    struct statement other = ARRAY_LAST(actor->statements);
    uint32_t first_file = first->file;
    size_t kept = 0;
    ARRAY_EACH (statement, actor->statements)
        if (statement->file == own_file)
            actor->statements.at[kept++] = *statement;
    actor->statements.count = kept;
    if (kept > 0)
        return true;
    error_set(err, "rank %s also has actions in %s; give the files of one trace only", actor->name,
              path_display_name(builder_file(script->builder, first_file)));
    return builder_blame(script->builder, statement_origin(&other), err);
}

/* One rank's file, opened alone, still says how many others there are. */
static int64_t ranks_mentioned(const struct script *script, const struct actor *actor)
{
    int64_t count = 0;
    ARRAY_EACH (statement, actor->statements) {
        enum action_kind kind = statement_kind(statement);
        if (statement->count == 0 ||
            (kind != ACTION_SEND && kind != ACTION_RECEIVE && kind != ACTION_COMM_SIZE))
            continue;
        double argument = *script_arguments(script, statement);
        uint32_t word = script_word(script, script_arguments(script, statement));
        if (word != NO_ID)
            argument = (double)number_of(intern_get(&script->texts, word).at, "p");
        if (argument >= 0 && argument < MOST_RANKS)
            count = MAX(count, (int64_t)argument + (kind != ACTION_COMM_SIZE));
    }
    return count;
}

/* Names such as p3 keep their number, less the lowest; other names fill the gaps in their order. */
static void number_named(const struct script *script, int64_t *ranks)
{
    size_t count = script->actors.count;
    int64_t lowest = INT64_MAX;
    bool all_numbered = true;
    bool *taken = NEW(bool, count);
    for (size_t i = 0; i < count; i++) {
        ranks[i] = number_of(script->actors.at[i].name, "p");
        lowest = MIN(lowest, ranks[i]);
        all_numbered &= ranks[i] != UNNUMBERED;
    }
    for (size_t i = 0; i < count; i++) {
        ranks[i] -= all_numbered && count > 1 ? lowest : 0;
        if (ranks[i] != UNNUMBERED && ranks[i] < (int64_t)count)
            taken[ranks[i]] = true;
    }
    for (size_t i = 0, next = 0; i < count; i++) {
        while (ranks[i] == UNNUMBERED && taken[next])
            next++;
        if (ranks[i] == UNNUMBERED)
            ranks[i] = (int64_t)next++;
    }
    memory_free(taken);
}

static bool number_actors(struct script *script, int64_t *ranks, struct error *err)
{
    const struct actor *actors = script->actors.at;
    bool named = number_of(actors[0].name, "") == UNNUMBERED;
    for (size_t i = 0; i < script->actors.count; i++) {
        ranks[i] = number_of(actors[i].name, "");
        if ((!named && ranks[i] == UNNUMBERED) || actors[i].name[0] == '-') {
            error_set(err, "'%.60s' is no rank", actors[i].name);
            return blame_actor(script, &actors[i], err);
        }
    }
    if (named) {
        script->dialect = DIALECT_NAMED;
        number_named(script, ranks);
    }
    return true;
}

static bool check_ranks(struct script *script, const int64_t *ranks, bool from_index,
                        struct error *err)
{
    struct pair_map owners = {0};
    bool valid = true;
    for (uint32_t i = 0; valid && i < script->actors.count; i++) {
        struct actor *actor = &script->actors.at[i];
        uint32_t *owner = pair_map_at(&owners, (uint32_t)ranks[i], 0);
        if (ranks[i] >= MOST_RANKS)
            valid = error_set(err, "rank %.60s is beyond the limit of %d ranks", actor->name,
                              MOST_RANKS);
        else if (*owner != NO_ID)
            valid = error_set(err, "'%.60s' and '%.60s' are one rank; spell it one way",
                              script->actors.at[*owner].name, actor->name);
        *owner = i;
        valid = valid ? keep_one_file(script, actor, from_index ? (uint32_t)ranks[i] : NO_ID, err)
                      : blame_actor(script, actor, err);
    }
    pair_map_free(&owners);
    return valid;
}

static void order_by_rank(struct script *script, const int64_t *ranks)
{
    int64_t count = script->actors.count == 1 ? ranks_mentioned(script, script->actors.at) : 0;
    /* Where each rank has a file of its own, an empty file is a rank too. */
    if (script->action_files == script->actors.count + script->empty_files.count)
        count = MAX(count, (int64_t)MIN(script->action_files, MOST_RANKS));
    for (size_t i = 0; i < script->actors.count; i++)
        count = MAX(count, ranks[i] + 1);
    struct actor *ordered = NEW(struct actor, (size_t)count);
    for (size_t i = 0; i < script->actors.count; i++)
        ordered[ranks[i]] = script->actors.at[i];
    ARRAY_EACH (word, script->words)
        if (word->actor != NO_ID)
            word->actor = (uint32_t)ranks[word->actor];
    memory_free(script->actors.at);
    script->actors.at = ordered;
    script->actors.count = script->actors.capacity = (size_t)count;
}

static void report_gaps(const struct script *script)
{
    int32_t first = 0;
    size_t count = 0;
    struct origin origin = {0};
    for (int32_t rank = script_ranks(script) - 1; rank >= 0; rank--) {
        const struct actor *actor = &script->actors.at[rank];
        first = actor->name ? first : rank;
        count += !actor->name;
        origin = actor->name ? statement_origin(actor->statements.at) : origin;
    }
    ARRAY_EACH (file, script->empty_files)
        builder_explain(script->builder, ANOMALY_MISSING_FILE,
                        (struct origin){.file = *file, .kind = ORIGIN_FILE},
                        "this action file is empty, so its rank has no actions");
    if (count > script->empty_files.count)
        builder_explain(script->builder, ANOMALY_MISSING_FILE, origin,
                        "rank %d%s no actions; is a file missing?", first,
                        count > 1 ? " and others have" : " has");
}

bool script_assign_ranks(struct script *script, bool from_index, struct error *err)
{
    int64_t *ranks = NEW(int64_t, script->actors.count);
    bool valid = number_actors(script, ranks, err) && check_ranks(script, ranks, from_index, err);
    if (valid) {
        order_by_rank(script, ranks);
        report_gaps(script);
    }
    memory_free(ranks);
    return valid;
}
