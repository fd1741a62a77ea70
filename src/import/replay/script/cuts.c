/* Finds action files that are cut off where what is left still reads as actions. A missing last
 * newline proves nothing by itself, so this weighs what the rest of the trace shows. */
#include "import/replay/script/script.h"

#include "base/numeric.h"

#include <math.h>

/* What the lines that are surely whole have in common. */
struct habits {
    uint32_t fewest_arguments[UINT8_MAX + 1]; /* by verb; UINT32_MAX if there is no such line */
    int32_t active_ranks, finalizing_ranks;
    uint32_t *last_lines; /* by file */
};

static bool has_kind(const struct actor *actor, enum action_kind kind)
{
    for (size_t i = actor->statements.count; i-- > 0;)
        if (statement_kind(&actor->statements.at[i]) == kind)
            return true;
    return false;
}

static struct habits habits_of(const struct script *script)
{
    struct habits habits = {0};
    uint32_t files = 0;
    memset(habits.fewest_arguments, 0xff, sizeof habits.fewest_arguments);
    ARRAY_EACH (actor, script->actors) {
        ARRAY_EACH (statement, actor->statements) {
            uint32_t *fewest = &habits.fewest_arguments[statement->verb];
            *fewest = statement->unterminated ? *fewest : MIN(*fewest, statement->count);
            files = MAX(files, statement->file + 1);
        }
        habits.active_ranks += actor->statements.count > 0;
        habits.finalizing_ranks += has_kind(actor, ACTION_FINALIZE);
    }
    habits.last_lines = NEW(uint32_t, files);
    ARRAY_EACH (actor, script->actors) {
        if (actor->statements.count == 0)
            continue;
        const struct statement *last = &ARRAY_LAST(actor->statements);
        habits.last_lines[last->file] = MAX(habits.last_lines[last->file], last->line);
    }
    return habits;
}

/* Whether writing more digits after `start` can give `whole`. */
static bool is_start_of(double start, double whole)
{
    while (start > 0 && whole > start)
        if ((whole = floor(whole / 10)) == start)
            return true;
    return false;
}

static double last_argument(const struct script *script, const struct statement *statement)
{
    return script_arguments(script, statement)[statement->count - 1];
}

/* How the ranks of other files end, where that is with a whole line. */
struct other_endings {
    int32_t count;
    int32_t longer; /* of those, the same action with more digits in its last number */
};

static struct other_endings other_endings(const struct script *script, const struct statement *last)
{
    /* This many show the habit, and keep the work linear when no file has its last newline. */
    enum { MOST_RANKS_COMPARED = 64 };
    struct other_endings endings = {0};
    for (size_t rank = 0; rank < MIN(script->actors.count, MOST_RANKS_COMPARED); rank++) {
        const struct actor *actor = &script->actors.at[rank];
        const struct statement *other =
            actor->statements.count > 0 ? &ARRAY_LAST(actor->statements) : last;
        if (other->file == last->file || other->unterminated)
            continue;
        endings.count++;
        endings.longer += other->verb == last->verb && other->count == last->count &&
                          last->count > 0 &&
                          is_start_of(last_argument(script, last), last_argument(script, other));
    }
    return endings;
}

static bool uses_its_arguments(enum action_kind kind)
{
    return kind >= ACTION_COMPUTE && kind != ACTION_WAITALL && kind != ACTION_WAITANY &&
           kind != ACTION_TEST_SEVERAL && kind != ACTION_BARRIER && kind != ACTION_REDUCE_SCATTER;
}

/* Such as 1e or 2.5e+. */
static bool ends_in_unfinished_number(const struct script *script,
                                      const struct statement *statement)
{
    uint32_t word =
        statement->count > 0
            ? script_word(script, script_arguments(script, statement) + statement->count - 1)
            : NO_ID;
    if (word == NO_ID)
        return false;
    struct buffer finished = {0};
    double number;
    buffer_printf(&finished, "%s0", intern_get(&script->texts, word).at);
    bool is_number = decimal_parse_real(buffer_slice(&finished), &number);
    buffer_free(&finished);
    return is_number;
}

/* Why a last line without a newline must be incomplete, or NULL. */
static const char *evidence_of_cut(const struct script *script, const struct habits *habits,
                                   const struct actor *actor)
{
    const struct statement *last = &ARRAY_LAST(actor->statements);
    uint32_t usual = habits->fewest_arguments[last->verb];
    if (has_kind(actor, ACTION_FINALIZE))
        return NULL;
    if (habits->finalizing_ranks > 0)
        return "other ranks end in finalize";
    if (uses_its_arguments(statement_kind(last)) && usual != UINT32_MAX && last->count < usual)
        return "every other such line has more arguments";
    if (uses_its_arguments(statement_kind(last)) && ends_in_unfinished_number(script, last))
        return "its last number is unfinished";
    return NULL;
}

/* Why its last number may have lost digits, or NULL. Nothing else checks an amount of computing. */
static const char *reason_for_doubt(const struct script *script, const struct actor *actor)
{
    const struct statement *last = &ARRAY_LAST(actor->statements);
    enum action_kind kind = statement_kind(last);
    if (has_kind(actor, ACTION_FINALIZE))
        return NULL;
    struct other_endings others = other_endings(script, last);
    if (others.count > 0 && others.longer == others.count)
        return "the other files end in the same action with a longer number";
    if (others.count == 0 && (kind == ACTION_COMPUTE || kind == ACTION_SLEEP) &&
        has_kind(actor, ACTION_INIT))
        return "its rank has an init but no finalize";
    return NULL;
}

static void judge_unterminated(struct script *script, const struct habits *habits,
                               struct actor *actor)
{
    struct origin origin = statement_origin(&ARRAY_LAST(actor->statements));
    const char *evidence = evidence_of_cut(script, habits, actor);
    const char *doubt = evidence ? NULL : reason_for_doubt(script, actor);
    if (evidence) {
        builder_explain(
            script->builder, ANOMALY_TRUNCATED, origin,
            "the file is cut off here, and this line is left out: it has no newline, and %s",
            evidence);
        actor->statements.count--;
    } else if (doubt) {
        builder_explain(
            script->builder, ANOMALY_TRUNCATED, origin,
            "the file may be cut off inside this number: the line has no newline, and %s", doubt);
    }
}

/* A file can also be cut between two lines. It takes half of the ranks to show a habit. */
static bool ends_early(const struct habits *habits, const struct actor *actor)
{
    const struct statement *last = &ARRAY_LAST(actor->statements);
    return habits->last_lines[last->file] == last->line &&
           2 * habits->finalizing_ranks >= habits->active_ranks && has_kind(actor, ACTION_INIT) &&
           !has_kind(actor, ACTION_FINALIZE);
}

void script_find_cuts(struct script *script)
{
    struct habits habits = habits_of(script);
    bool is_known_to_be_cut = builder_has_problem(script->builder, ANOMALY_TRUNCATED);
    ARRAY_EACH (actor, script->actors) {
        if (actor->statements.count == 0)
            continue;
        if (ARRAY_LAST(actor->statements).unterminated)
            judge_unterminated(script, &habits, actor);
        else if (!is_known_to_be_cut && ends_early(&habits, actor))
            builder_explain(script->builder, ANOMALY_TRUNCATED,
                            statement_origin(&ARRAY_LAST(actor->statements)),
                            "the file may be cut off after this line: other ranks end in finalize, "
                            "and this one does not");
    }
    memory_free(habits.last_lines);
}

struct origin script_first_open_end(const struct script *script)
{
    ARRAY_EACH (actor, script->actors)
        if (actor->statements.count > 0 && !has_kind(actor, ACTION_FINALIZE))
            return statement_origin(&ARRAY_LAST(actor->statements));
    return (struct origin){.kind = ORIGIN_FILE};
}
