/* What each half meant. Its own rank is its container's. The key is SOURCE_DESTINATION_TAG_SERIAL
 * in process ids, which differ from ranks by a constant, except that Sendrecv gives its peer's
 * rank. */
#include "import/producers/repair_internal.h"

#include "base/numeric.h"
#include "import/producers/repair.h"
#include "import/producers/simgrid.h"
#include "infer/receive_posts.h"

enum { FIRST_VERSION_WITH_RANK_PEERS = 3030, NO_PEER = -666 };

static bool is_simgrid_message(const struct trace *trace, const struct link_half *half)
{
    return strcmp(trace_type(trace, trace_label(trace, half->label)->type)->name,
                  SIMGRID_LINK_TYPE) == 0;
}

static bool is_sendrecv(const struct value *value)
{
    return operations[value->operation].family == FAMILY_SEND_RECEIVE &&
           value->operation != OP_UNNAMED;
}

/* These calls of smpirun -replay give every receive the tag 0. */
static bool loses_tags(const struct value *value)
{
    struct slice name = slice_of(value->name);
    return value->operation == OP_UNNAMED ||
           (value->operation == OP_WAITALL && slice_skip(&name, "action_"));
}

static bool call_is(const struct trace *trace, struct state_ref call,
                    bool (*test)(const struct value *value))
{
    return state_exists(call) && test(trace_value(trace, trace_state_value(trace, call)));
}

static bool read_half(const struct trace *trace, uint32_t id, enum side side,
                      struct loose_half *loose)
{
    struct link link = trace_link(trace, id);
    struct simgrid_key key;
    if (!link_has(&link, side) || !is_simgrid_message(trace, &link.half[side]) ||
        !simgrid_split_key(slice_of(trace_link_key(trace, &link)), &key))
        return false;
    int32_t rank = trace_container(trace, link.half[side].container)->rank;
    int64_t peer = key.ends[side_opposite(side)];
    int64_t peer_rank = peer - (key.ends[side] - rank);
    if (rank == NO_RANK || llabs(peer) > INT32_MAX || llabs(peer_rank) > INT32_MAX ||
        llabs(key.tag) > INT32_MAX)
        return false;
    int32_t other = peer < 0 && side == RECEIVE ? ANY : (int32_t)peer_rank;
    struct state_ref state = link.half[side].state;
    *loose = (struct loose_half){
        .half = link.half[side],
        .link = id,
        .side = side,
        /* No wildcard matches a collective's message, whose tag is negative. */
        .envelope = {side == SEND ? rank : other, side == SEND ? other : rank,
                     key.tag == SIMGRID_ANY_TAG && side == RECEIVE ? ANY : (int32_t)key.tag,
                     key.tag < 0 && key.tag != SIMGRID_ANY_TAG},
        .peer_number = peer,
        .phantom = side == SEND ? peer < 0 : peer == NO_PEER,
        .literal = NO_ID,
        .partner = NO_ID,
        .posted = link.half[side].at,
        .in_sendrecv =
            (key.tag >= 0 || key.tag == SIMGRID_ANY_TAG) && call_is(trace, state, is_sendrecv),
        .written_when_posted = side == RECEIVE && call_is(trace, state, is_sendrecv) &&
                               operations[trace_state_operation(trace, state)].nonblocking,
        .in_replay = call_is(trace, state, loses_tags)};
    return true;
}

static bool is_suspect(const struct loose_half *half)
{
    return half->phantom || half->in_sendrecv || half->envelope.source == ANY ||
           half->envelope.tag == ANY ||
           (half->in_replay && half->side == RECEIVE && half->envelope.tag == 0);
}

/* A wrong pair always leaves some other half over, so a trace with none needs no repair. */
static bool has_suspect_leftover(const struct builder *builder, const struct trace *trace)
{
    struct loose_half half;
    uint32_t id;
    bool has_tests = repair_may_have_tested_receives(trace);
    for (size_t place = 0; builder_next_lone_link(builder, &place, &id);) {
        struct link link = trace_link(trace, id);
        if (read_half(trace, id, link_has(&link, SEND) ? SEND : RECEIVE, &half) &&
            (is_suspect(&half) || (has_tests && half.side == SEND)))
            return true;
    }
    return false;
}

static int compare_by_call(const struct loose_half *a, const struct loose_half *b)
{
    if (a->side != b->side)
        return COMPARE(a->side, b->side);
    if (!state_equals(a->half.state, b->half.state))
        return state_compare(a->half.state, b->half.state);
    return a->envelope.tag != b->envelope.tag ? COMPARE(a->envelope.tag, b->envelope.tag)
                                              : COMPARE(a->peer_number, b->peer_number);
}

static bool share_call(const struct loose_half *a, const struct loose_half *b)
{
    return a->side == b->side && a->envelope.tag == b->envelope.tag &&
           state_exists(a->half.state) && state_equals(a->half.state, b->half.state);
}

/* With tracing/smpi/internals a Sendrecv has each half twice: by rank, and rightly by process id,
 * which is the larger number. */
static void find_duplicates(loose_halves *halves, const uint32_t *order)
{
    for (size_t i = 0; i < halves->count; i++) {
        struct loose_half *half = &halves->at[order[i]];
        bool has_next = i + 1 < halves->count && share_call(half, &halves->at[order[i + 1]]);
        bool has_previous = i > 0 && share_call(half, &halves->at[order[i - 1]]);
        half->alone_in_call = !has_next && !has_previous;
        half->dropped = half->in_sendrecv && has_next && !has_previous;
        half->in_sendrecv &= !has_previous;
    }
}

/* MPI matches receives in the order of their posting, which a Wait does not state. */
static void find_postings(loose_halves *halves, const uint32_t *order, const struct trace *trace)
{
    completed_receives receives = {0};
    for (uint32_t i = 0; i < halves->count; i++) {
        const struct loose_half *loose = &halves->at[order[i]];
        if (loose->side == RECEIVE && state_exists(loose->half.state))
            ARRAY_PUSH(receives, (struct completed_receive){.at = loose->half.at,
                                                            .container = loose->half.container,
                                                            .id = i,
                                                            .call = loose->half.state});
    }
    guess_receive_posts(trace, &receives);
    ARRAY_EACH (receive, receives) {
        struct loose_half *loose = &halves->at[order[receive->id]];
        struct state_ref post = state_exists(receive->post) ? receive->post : receive->call;
        loose->posted = trace_state_span(trace, post).from;
        loose->posted_index = post.index;
    }
    ARRAY_FREE(receives);
}

/* Without a version: process ids start at 1, and with them most halves would have paired. */
static bool sendrecv_gives_ranks(const loose_halves *halves, int64_t simgrid_version)
{
    int64_t balance = 0;
    bool names_zero = false;
    ARRAY_EACH (half, *halves) {
        balance += !half->in_sendrecv ? 0 : half->literal == NO_ID ? 1 : -1;
        names_zero |= half->in_sendrecv && half->peer_number == 0;
    }
    return simgrid_version > 0 ? simgrid_version >= FIRST_VERSION_WITH_RANK_PEERS
                               : names_zero || balance >= 0;
}

/* Once any half is a duplicate, the trace has internals, and all the others are right. */
static void settle_sendrecv_peers(loose_halves *halves, bool ranks)
{
    bool internals = false;
    ARRAY_EACH (half, *halves)
        internals |= half->dropped;
    ARRAY_EACH (half, *halves) {
        half->in_sendrecv &= ranks && (!internals || half->dropped);
        half->dropped = (half->dropped && ranks) || half->phantom;
        if (half->in_sendrecv && half->peer_number >= 0)
            *(half->side == SEND ? &half->envelope.destination : &half->envelope.source) =
                (int32_t)half->peer_number;
    }
}

loose_halves repair_read_halves(const struct builder *builder, const struct trace *trace,
                                int64_t simgrid_version)
{
    loose_halves halves = {0};
    if (!has_suspect_leftover(builder, trace))
        return halves;
    for (uint32_t id = 0; id < trace_link_count(trace); id++) {
        struct link link = trace_link(trace, id);
        struct loose_half pair[2];
        bool known[2] = {read_half(trace, id, SEND, &pair[SEND]),
                         read_half(trace, id, RECEIVE, &pair[RECEIVE])};
        if (link_is_paired(&link) && !(known[SEND] && known[RECEIVE]))
            continue;
        if (known[SEND] && known[RECEIVE]) {
            pair[SEND].literal = (uint32_t)halves.count + 1;
            pair[RECEIVE].literal = (uint32_t)halves.count;
        }
        for (enum side side = SEND; side <= RECEIVE; side++)
            if (known[side])
                ARRAY_PUSH(halves, pair[side]);
    }
    uint32_t *order = repair_sorted(&halves, compare_by_call);
    find_duplicates(&halves, order);
    find_postings(&halves, order, trace);
    memory_free(order);
    settle_sendrecv_peers(&halves, sendrecv_gives_ranks(&halves, simgrid_version));
    return halves;
}
