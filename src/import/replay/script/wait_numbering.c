/* SimGrid 3.20 to 3.28 wrote a wait's source and destination as process ids, which are the ranks
 * plus 1. Nothing in a trace names its version, so this tries both readings on every wait. */
#include "import/replay/script/script.h"

#include <math.h>

struct tally {
    uint64_t only_from_zero, only_from_one; /* waits that find a request under just that reading */
    const struct statement *first_from_one;
    bool is_ruled_out;
};

/* The source, destination and tag of a request. */
struct request_key {
    double numbers[3];
};

/* The special partners are negative, and are written in several ways. Adding 0 turns -0 into 0. */
static struct request_key key_of(double source, double destination, double tag, int base)
{
    return (struct request_key){{source < 0 ? -INFINITY : source - base + 0.0,
                                 destination < 0 ? -INFINITY : destination - base + 0.0,
                                 tag + 0.0}};
}

static struct slice bytes_of(const struct request_key *key)
{
    return (struct slice){(const char *)key, sizeof *key};
}

static bool was_posted(const struct intern *posted, const double *wait, int base)
{
    struct request_key key = key_of(wait[0], wait[1], wait[2], base);
    return intern_find(posted, bytes_of(&key)) != NO_ID;
}

static void weigh_wait(struct tally *tally, const struct intern *posted,
                       const struct statement *statement, const double *arguments)
{
    bool from_zero = was_posted(posted, arguments, 0);
    bool from_one = was_posted(posted, arguments, 1);
    tally->only_from_zero += from_zero && !from_one;
    tally->only_from_one += from_one && !from_zero;
    if (from_one && !from_zero && !tally->first_from_one)
        tally->first_from_one = statement;
    /* No process has the id 0. A collective's request has a negative tag and meaningless ranks. */
    tally->is_ruled_out |= (arguments[0] == 0 || arguments[1] == 0) && arguments[2] >= 0;
}

static void weigh_rank(struct tally *tally, const struct script *script, int32_t rank)
{
    struct intern posted = {0};
    ARRAY_EACH (statement, script->actors.at[rank].statements) {
        enum action_kind kind = statement_kind(statement);
        bool posts = operations[verbs[statement->verb].call].nonblocking;
        if (statement->count < 3)
            continue;
        const double *arguments = script_arguments(script, statement);
        if (posts && (kind == ACTION_SEND || kind == ACTION_RECEIVE)) {
            struct request_key key = kind == ACTION_SEND
                                         ? key_of(rank, arguments[0], arguments[1], 0)
                                         : key_of(arguments[0], rank, arguments[1], 0);
            intern_add(&posted, bytes_of(&key));
        } else if (kind == ACTION_WAIT || kind == ACTION_TEST) {
            weigh_wait(tally, &posted, statement, arguments);
        }
        tally->is_ruled_out |= posts && kind == ACTION_SENDRECV; /* which came with 3.35 */
    }
    intern_free(&posted);
}

bool script_waits_count_from_one(const struct script *script)
{
    struct tally tally = {0};
    for (int32_t rank = 0; rank < script_ranks(script) && !tally.is_ruled_out; rank++)
        weigh_rank(&tally, script, rank);
    if (tally.is_ruled_out || tally.only_from_one <= tally.only_from_zero)
        return false;
    builder_explain(script->builder, ANOMALY_OLD_DIALECT, statement_origin(tally.first_from_one),
                    "the waits of this trace count ranks from 1, as SimGrid 3.20 to 3.28 wrote "
                    "them, and are read that way");
    return true;
}
