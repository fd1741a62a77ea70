#include "predict/blocks.h"

int64_t collective_total(const struct mpi_facts *facts, struct collective collective,
                         uint32_t member, enum side side)
{
    struct operation_info info = operations[collective.operation];
    struct state_ref post = mpi_member(facts, collective, member).post;
    if (info.has_no_data || info.family == FAMILY_MAY_SYNCHRONISE)
        return 0;
    struct call_details details =
        state_exists(post) ? trace_call_details(facts->trace, post) : NO_CALL_DETAILS;
    return details.has_sizes ? MAX(details.bytes[side], 0) : -1;
}

/* Tools disagree on what they count for a root, and for the two ends of a scan. So these take the
 * size from another member. */
int64_t collective_block(const struct mpi_facts *facts, struct collective collective,
                         uint32_t member)
{
    enum family family = operations[collective.operation].family;
    uint32_t other = member == collective.root ? (member + 1) % collective.member_count : member;
    if (family == FAMILY_FROM_ROOT || family == FAMILY_TO_ROOT)
        return collective_total(facts, collective, other,
                                family == FAMILY_FROM_ROOT ? RECEIVE : SEND);
    int64_t total = family == FAMILY_SCAN
                        ? collective_total(facts, collective, collective.member_count - 1, RECEIVE)
                        : collective_total(facts, collective, member, SEND);
    bool leaves_self_out = collective.operation == OP_EXSCAN || collective.operation == OP_IEXSCAN;
    return total < 0 ? total : total / MAX(collective.member_count - leaves_self_out, 1);
}
