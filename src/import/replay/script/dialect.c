/* What only the whole trace tells about how its lines are to be read. */
#include "import/replay/script/script.h"

#include "base/numeric.h"

struct evidence {
    bool current, tagless;
    bool names_requests;              /* in a wait or a test */
    bool has_large_third;             /* a third argument that is no old type id */
    const struct statement *doubtful; /* a send or receive with three arguments */
    bool sendrecv_zero, sendrecv_past_last;
};

const char *dialect_name(enum dialect dialect)
{
    static const char *const names[] = {"auto", "current", "tagless", "named"};
    return names[dialect];
}

static void weigh_message(struct evidence *evidence, const struct statement *statement,
                          const double *arguments)
{
    evidence->current |= statement->count >= 4;
    evidence->tagless |= statement->count == 2;
    if (statement->count == 3) {
        evidence->doubtful = evidence->doubtful ? evidence->doubtful : statement;
        evidence->has_large_third |= arguments[2] < -1 || arguments[2] > 6;
    }
}

static void weigh(struct script *script, struct evidence *evidence,
                  const struct statement *statement)
{
    const double *arguments = script_arguments(script, statement);
    enum action_kind kind = statement_kind(statement);
    if (kind == ACTION_SEND || kind == ACTION_RECEIVE)
        weigh_message(evidence, statement, arguments);
    evidence->names_requests |=
        (kind == ACTION_WAIT || kind == ACTION_TEST) && statement->count >= 3;
    evidence->tagless |= kind == ACTION_WAIT && statement->count == 0;
    script->counts_doubles |= kind == ACTION_INIT && statement->count > 0;
    script->is_complete[kind] |=
        statement->count >= (kind == ACTION_GATHER || kind == ACTION_SCATTER ? 5 : 4);
    for (size_t i = 1; kind == ACTION_SENDRECV && i < MIN(statement->count, 4); i += 2) {
        evidence->sendrecv_zero |= arguments[i] == 0;
        evidence->sendrecv_past_last |= arguments[i] == script_ranks(script);
    }
}

static enum dialect guess(struct script *script, const struct evidence *evidence)
{
    if (evidence->current || evidence->names_requests)
        return DIALECT_CURRENT;
    if (evidence->tagless || script->has_old_spelling)
        return DIALECT_TAGLESS;
    if (!evidence->doubtful || evidence->has_large_third)
        return DIALECT_CURRENT;
    builder_explain(script->builder, ANOMALY_OLD_DIALECT, statement_origin(evidence->doubtful),
                    "three arguments are read as PEER COUNT TYPE; if they are PEER TAG COUNT, add "
                    "--dialect current");
    return DIALECT_TAGLESS;
}

void script_settle_dialect(struct script *script, enum dialect wanted)
{
    struct evidence evidence = {0};
    ARRAY_EACH (actor, script->actors)
        ARRAY_EACH (statement, actor->statements)
            weigh(script, &evidence, statement);
    if (wanted != DIALECT_AUTO)
        script->dialect = wanted;
    else if (script->dialect == DIALECT_AUTO)
        script->dialect = guess(script, &evidence);
    script->waits_from_one = script->dialect == DIALECT_CURRENT && evidence.names_requests &&
                             script_waits_count_from_one(script);
    script->sendrecv_from_one =
        (evidence.sendrecv_past_last || script->waits_from_one) && !evidence.sendrecv_zero;
}
