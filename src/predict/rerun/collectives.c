/* A recorded collective as an action of the simulator. */
#include "predict/blocks.h"
#include "predict/rerun/duties.h"

#include <math.h>

enum action_kind collective_kind(enum operation operation)
{
    static const enum action_kind kinds[OPERATION_COUNT] = {
        [OP_BARRIER] = ACTION_BARRIER,
        [OP_IBARRIER] = ACTION_BARRIER,
        [OP_BCAST] = ACTION_BCAST,
        [OP_IBCAST] = ACTION_BCAST,
        [OP_REDUCE] = ACTION_REDUCE,
        [OP_IREDUCE] = ACTION_REDUCE,
        [OP_ALLREDUCE] = ACTION_ALLREDUCE,
        [OP_IALLREDUCE] = ACTION_ALLREDUCE,
        [OP_SCAN] = ACTION_SCAN,
        [OP_ISCAN] = ACTION_SCAN,
        [OP_EXSCAN] = ACTION_EXSCAN,
        [OP_IEXSCAN] = ACTION_EXSCAN,
        [OP_GATHER] = ACTION_GATHER,
        [OP_IGATHER] = ACTION_GATHER,
        [OP_GATHERV] = ACTION_GATHERV,
        [OP_IGATHERV] = ACTION_GATHERV,
        [OP_SCATTER] = ACTION_SCATTER,
        [OP_ISCATTER] = ACTION_SCATTER,
        [OP_SCATTERV] = ACTION_SCATTERV,
        [OP_ISCATTERV] = ACTION_SCATTERV,
        [OP_ALLGATHER] = ACTION_ALLGATHER,
        [OP_IALLGATHER] = ACTION_ALLGATHER,
        [OP_ALLGATHERV] = ACTION_ALLGATHERV,
        [OP_IALLGATHERV] = ACTION_ALLGATHERV,
        [OP_ALLTOALL] = ACTION_ALLTOALL,
        [OP_IALLTOALL] = ACTION_ALLTOALL,
        [OP_ALLTOALLV] = ACTION_ALLTOALLV,
        [OP_IALLTOALLV] = ACTION_ALLTOALLV,
        [OP_ALLTOALLW] = ACTION_ALLTOALLV,
        [OP_IALLTOALLW] = ACTION_ALLTOALLV,
        [OP_REDUCE_SCATTER] = ACTION_REDUCE_SCATTER,
        [OP_IREDUCE_SCATTER] = ACTION_REDUCE_SCATTER,
        [OP_REDUCE_SCATTER_BLOCK] = ACTION_REDUCE_SCATTER,
        [OP_IREDUCE_SCATTER_BLOCK] = ACTION_REDUCE_SCATTER};
    bool only_meets = operations[operation].family == FAMILY_MAY_SYNCHRONISE &&
                      operation != OP_FINALIZE && !operation_is_on_file(operation) &&
                      !operations[operation].nonblocking;
    bool is_on_window = (operation >= OP_WIN_CREATE && operation <= OP_WIN_FREE) ||
                        operation == OP_WIN_ALLOCATE_SHARED || operation == OP_WIN_CREATE_DYNAMIC;
    /* The members of a new communicator must agree on its number. */
    return !only_meets ? kinds[operation] : is_on_window ? ACTION_BARRIER : ACTION_ALLREDUCE;
}

/* Shares `total` among the members in proportion to what each receives. That is exact for a
 * reduce-scatter. For an Alltoallv it is an estimate, which keeps every member's totals. */
static void share_by_receipts(count_list *counts, const struct mpi_facts *facts,
                              struct collective collective, double total)
{
    double all = 0;
    for (uint32_t i = 0; i < collective.member_count; i++) {
        ARRAY_PUSH(*counts, (double)MAX(collective_total(facts, collective, i, RECEIVE), 0));
        all += ARRAY_LAST(*counts);
    }
    ARRAY_EACH (count, *counts)
        *count = round(all > 0 ? total * *count / all : total / collective.member_count);
}

/* Some algorithms go by the number of elements, which no trace gives. Most are doubles. */
static int64_t likely_element(int64_t bytes)
{
    return bytes % 8 == 0 ? 8 : bytes % 4 == 0 ? 4 : 1;
}

void collective_action(struct action *action, const struct duties *duties,
                       const struct mpi_facts *facts, uint32_t member, count_list *counts)
{
    struct member_part part = duties->parts[member];
    struct collective collective = facts->collectives.at[part.collective];
    uint32_t self = member - collective.first_member;
    enum action_kind kind = collective_kind(collective.operation);
    int64_t block = operations[collective.operation].family == FAMILY_MAY_SYNCHRONISE
                        ? (int64_t)sizeof(int)
                        : MAX(collective_block(facts, collective, self), 0);
    int64_t total = kind == ACTION_ALLTOALLV || kind == ACTION_REDUCE_SCATTER
                        ? MAX(collective_total(facts, collective, self, SEND), 0)
                        : 0;
    int64_t element = kind == ACTION_ALLREDUCE        ? likely_element(block)
                      : kind == ACTION_REDUCE_SCATTER ? likely_element(total)
                                                      : 1;
    counts->count = 0;
    if (total > 0)
        share_by_receipts(counts, facts, collective, (double)total / (double)element);
    for (uint32_t i = 0;
         kind == ACTION_SCATTERV && self == collective.root && i < collective.member_count; i++)
        ARRAY_PUSH(*counts, (double)MAX(collective_block(facts, collective, i), 0));
    *action = (struct action){
        .kind = kind,
        .call = collective.operation,
        .root = collective.root == NO_ID ? 0 : (int32_t)collective.root,
        .count = block / element,
        .element_bytes = element,
        .counts = counts->count > 0 ? counts->at : NULL,
        .identity = part.collective + 1,
        .request = part.is_awaited_later ? request_of_member(duties, member) : OWN_REQUEST,
        .group = {duties->actor_of + collective.first_member, (int32_t)collective.member_count,
                  (int32_t)self},
        .change = part.change > 0 ? &duties->changes.at[part.change - 1] : NULL};
}
