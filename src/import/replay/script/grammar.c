/* The grammar of each action. */
#include "import/replay/script/arguments.h"

static int32_t take_tag(struct arguments *a)
{
    return a->script->dialect == DIALECT_CURRENT ? take_integer(a, "tag") : 0;
}

static int32_t take_destination(struct arguments *a, int base)
{
    int32_t destination = take_partner(a, "destination", base);
    if (destination == ANY_SOURCE)
        arguments_fail(a, "a message cannot go to any rank");
    return destination == ANY_OR_NOBODY ? NOBODY : destination;
}

static int32_t take_source(struct arguments *a, const struct statement *statement, int base)
{
    int32_t source = take_partner(a, "source", base);
    if (source == ANY_OR_NOBODY)
        arguments_remark(
            a, ANOMALY_APPROXIMATED,
            "source -333 is read as any source, or as no partner if no message is left for it");
    return statement->dropped ? NOBODY : source;
}

static void decode_send(struct arguments *a, struct action *action)
{
    action->destination = take_destination(a, 0);
    action->tag = take_tag(a);
    action->count = take_count(a, "count");
    action->element_bytes = take_type(a);
}

static void decode_receive(struct arguments *a, struct action *action,
                           const struct statement *statement)
{
    action->source = take_source(a, statement, 0);
    action->tag = take_tag(a);
    if (a->script->dialect == DIALECT_NAMED)
        return;
    action->probes = a->left > 0 && *a->at < 0;
    if (action->probes)
        take_number(a, "count");
    int64_t count = action->probes ? 0 : take_count(a, "count");
    bool is_derived = a->left > 0 && *a->at < 0; /* its size is at best the user's guess */
    int64_t element_bytes = take_type(a);
    if (!action->probes && element_bytes > 0 && !is_derived)
        action->room_bytes = count * element_bytes;
}

static void decode_sendrecv(struct arguments *a, struct action *action,
                            const struct statement *statement)
{
    int base = a->script->sendrecv_from_one;
    if (base > 0)
        arguments_remark(a, ANOMALY_OLD_DIALECT,
                         "sendRecv numbers its partners from 1, as before SimGrid 3.30");
    action->count = take_count(a, "send count");
    action->destination = take_destination(a, base);
    take_count(a, "receive count");
    action->source = take_source(a, statement, base);
    action->element_bytes = take_type(a);
    if (operations[action->call].nonblocking)
        arguments_remark(a, ANOMALY_APPROXIMATED,
                         "isendRecv does not record its tags: it is replayed as an isend and an "
                         "irecv that one wait ends");
}

/* A negative one stands for any rank or for none. */
static int32_t take_request_end(struct arguments *a, const char *what)
{
    int32_t rank = take_integer(a, what);
    return rank > 0 ? rank - a->script->waits_from_one : rank;
}

static void decode_wait(struct arguments *a, struct action *action)
{
    bool current = a->script->dialect == DIALECT_CURRENT;
    action->takes_latest = !current || a->left == 0;
    if (current && action->takes_latest)
        arguments_remark(
            a, ANOMALY_OLD_DIALECT,
            "as in the old dialect, this names no request: it takes the latest pending one");
    if (action->takes_latest)
        return;
    action->source = take_request_end(a, "source");
    action->destination = take_request_end(a, "destination");
    action->tag = take_integer(a, "tag");
    if (action->source == ANY_SOURCE) {
        arguments_distort(
            a, "as in smpirun, this does not find a receive from any source; waitall does");
        action->source = NOBODY;
    }
}

static void decode_location(struct arguments *a, struct action *action)
{
    if (a->left < 2 || script_word(a->script, &a->at[0]) == NO_ID ||
        script_word(a->script, &a->at[1]) != NO_ID)
        return; /* the program was built without locations */
    action->location.file = intern_get(&a->script->texts, script_word(a->script, &a->at[0])).at;
    action->location.line = (int64_t)CLAMP(a->at[1], INT32_MIN, INT32_MAX);
}

/* SimGrid leaves a receive count of 0 out, which looks like a line without its last type. */
static bool omits_receive_count(const struct arguments *a, const struct action *action, bool rooted)
{
    if (a->script->dialect != DIALECT_CURRENT || a->left != (rooted ? 3U : 2U) ||
        (rooted && a->at[0] >= script_ranks(a->script)))
        return false;
    if (!rooted)
        return action->count == 0;
    return (action->count == 0 || a->script->is_complete[action->kind]) &&
           (a->at[0] != (double)action->count || a->at[1] == a->at[2]);
}

static void decode_even(struct arguments *a, struct action *action, bool rooted)
{
    action->count = take_count(a, "send count");
    if (!omits_receive_count(a, action, rooted))
        take_count(a, "receive count");
    action->root = rooted ? take_root(a) : 0;
    action->element_bytes = take_type(a);
}

static void decode_allgatherv(struct arguments *a, struct action *action)
{
    size_t ranks = a->script->actors.count;
    action->count = take_count(a, "send count");
    take_counts(a, "receive count");
    if (a->left == ranks && ranks > 2)
        a->left = 0; /* displacements, and no types */
    action->element_bytes = take_type(a);
}

static bool are_zeros(const double *numbers, size_t count)
{
    while (count > 0 && numbers[count - 1] == 0)
        count--;
    return count == 0;
}

/* MPI_Reduce_scatter_block is written as one zero for each element of the block, then the type. */
static bool is_block(const struct arguments *a)
{
    if (a->script->dialect != DIALECT_CURRENT || a->left < 2 ||
        a->left == a->script->actors.count + 2 || a->at[a->left - 1] > LAST_TYPE)
        return false;
    return are_zeros(a->at, a->left - 1);
}

static void decode_reduce_scatter(struct arguments *a, struct action *action)
{
    if (is_block(a)) {
        arguments_remark(a, ANOMALY_APPROXIMATED,
                         "read as MPI_Reduce_scatter_block, whose flops are not recorded");
        action->count = (int64_t)a->left - 1;
        a->at += a->left - 1;
        a->left = 1;
    } else {
        action->counts = take_counts(a, "receive count");
        action->flops = take_amount(a, "number of flops");
        if (a->left == 1 && are_zeros(action->counts, a->script->actors.count + 1))
            arguments_remark(a, ANOMALY_APPROXIMATED,
                             "read as empty, though MPI_Reduce_scatter_block of one element more "
                             "than there are ranks looks the same");
    }
    action->element_bytes = take_type(a);
}

static void decode_uneven(struct arguments *a, struct action *action, enum action_kind kind)
{
    if (kind != ACTION_SCATTERV)
        action->count = take_count(a, "send count");
    if (kind != ACTION_GATHERV) {
        action->counts = take_counts(a, "send count");
        take_amount(a, "receive count");
    }
    if (kind != ACTION_SCATTERV)
        take_counts(a, "receive count");
    action->root = kind == ACTION_ALLTOALLV ? 0 : take_root(a);
    action->element_bytes = take_type(a);
}

static void decode_collective(struct arguments *a, struct action *action, enum action_kind kind)
{
    if (operations[action->call].nonblocking)
        arguments_distort(a, "a non-blocking collective is run as a blocking one");
    if (kind >= ACTION_BCAST && kind <= ACTION_EXSCAN) {
        action->count = take_count(a, "count");
        action->flops = kind == ACTION_BCAST ? 0 : take_amount(a, "number of flops");
        action->root = kind <= ACTION_REDUCE ? take_root(a) : 0;
        action->element_bytes = take_type(a);
    } else if (kind >= ACTION_ALLTOALL && kind <= ACTION_SCATTER) {
        decode_even(a, action, kind >= ACTION_GATHER);
    } else if (kind == ACTION_ALLGATHERV) {
        decode_allgatherv(a, action);
    } else if (kind == ACTION_REDUCE_SCATTER) {
        decode_reduce_scatter(a, action);
    } else if (kind != ACTION_BARRIER) {
        decode_uneven(a, action, kind);
    }
}

static void decode(struct arguments *a, struct action *action, const struct statement *statement)
{
    enum action_kind kind = action->kind;
    switch (kind) {
    case ACTION_COMPUTE:
        action->flops = take_amount(a, "number of flops");
        break;
    case ACTION_SLEEP:
        action->seconds = take_amount(a, "duration");
        break;
    case ACTION_LOCATION:
        decode_location(a, action);
        break;
    case ACTION_SEND:
        decode_send(a, action);
        break;
    case ACTION_RECEIVE:
        decode_receive(a, action, statement);
        break;
    case ACTION_SENDRECV:
        decode_sendrecv(a, action, statement);
        break;
    case ACTION_WAIT:
    case ACTION_TEST:
        decode_wait(a, action);
        break;
    case ACTION_WAITANY:
        arguments_remark(a, ANOMALY_APPROXIMATED,
                         "waitAny does not say which request ended: it takes the first to end");
        break;
    case ACTION_TEST_SEVERAL:
        arguments_distort(a,
                          "a test of several requests does not say which ended: it does nothing");
        break;
    case ACTION_START:
        arguments_fail(
            a, "persistent requests cannot be replayed, since their partners are not recorded");
        break;
    default:
        if (action_is_collective(kind))
            decode_collective(a, action, kind);
    }
}

/* SimGrid does not record a derived datatype's size, on which all later times depend. */
static void check_size(struct arguments *a, struct action *action)
{
    if (a->failed || (action->element_bytes >= 0 && action->element_bytes <= LARGEST_TYPE))
        return;
    int64_t most = action->count;
    for (int32_t rank = 0; action->counts && rank < script_ranks(a->script); rank++)
        most = MAX(most, action_count_of(action, rank));
    if (most > 0 && action->element_bytes == UNKNOWN_SIZE)
        arguments_fail(a, "the size of its derived datatype is not recorded; give the bytes of one "
                          "element with --derived-size");
    else if ((double)most * (double)action->element_bytes > LARGEST_COUNT * LARGEST_TYPE)
        arguments_fail(a, "the message is beyond the limit of %g bytes",
                       LARGEST_COUNT * LARGEST_TYPE);
    action->element_bytes = MAX(action->element_bytes, 0);
}

bool action_decode(const struct script *script, int32_t rank, const struct statement *statement,
                   struct action *action, struct decode_notes *notes, struct error *err)
{
    const struct verb *verb = &verbs[statement->verb];
    *notes = (struct decode_notes){0};
    *action = (struct action){.kind = verb->kind,
                              .call = verb->call,
                              .origin = statement_origin(statement),
                              .source = rank,
                              .destination = rank,
                              .room_bytes = UNKNOWN_SIZE};
    struct arguments arguments = {.script = script,
                                  .verb = verb,
                                  .notes = notes,
                                  .at = script_arguments(script, statement),
                                  .left = statement->count,
                                  .err = err};
    decode(&arguments, action, statement);
    check_size(&arguments, action);
    return !arguments.failed;
}
