/* Goes through the table of operations. In each run rank 1 comes at 6 s, and rank 0 is ready before
 * that. The expected waits follow from the MPI standard and from arithmetic. */
#include "support/calls.h"

SUITE(operations);

static void expect_send_waits(struct operation_info info)
{
    bool waits = info.send_mode != SEND_BUFFERED;
    if (info.nonblocking)
        expect_waits(format("%s@1-1>a Wait@2-7; Recv@6-7<a", info.name),
                     waits ? "0 Wait 2-6 late_receiver 1" : "");
    else
        expect_waits(format("%s@1-7>a; Recv@6-7<a", info.name),
                     waits ? format("0 %s 1-6 late_receiver 1", info.name) : "");
}

static void expect_receive_waits(struct operation_info info)
{
    if (info.nonblocking)
        expect_waits(format("%s@1-1 Wait@2-7<a; Send@6-7>a", info.name),
                     "0 Wait 2-6 late_sender 1");
    else
        expect_waits(format("%s@1-7<a; Send@6-7>a", info.name),
                     format("0 %s 1-6 late_sender 1", info.name));
}

static void expect_completion_waits(struct operation_info info)
{
    const char *name = info.name;
    expect_waits(format("Irecv@1-1 %s@2-7<a; Send@6-7>a", name),
                 format("0 %s 2-6 late_sender 1", name));
    expect_waits(format("Issend@1-1>a %s@2-7; Recv@6-7<a", name),
                 format("0 %s 2-6 late_receiver 1", name));
    expect_waits(format("Ibarrier@1-1 %s@2-7; Ibarrier@6-6 Wait@6-7", name),
                 format("0 %s 2-6 collective 1", name));
}

/* In a scan the higher rank waits, so there the two change places. The last to leave a reduce is
 * its root, and the root of a broadcast comes before anybody leaves. */
static void expect_collective_waits(struct operation_info info)
{
    const char *name = info.name;
    char *early = info.nonblocking ? format("%s@1-1 Wait@2-8", name) : format("%s@2-8", name);
    char *late = info.nonblocking ? format("%s@6-6 Wait@6-7", name) : format("%s@6-7", name);
    const char *waiting = info.nonblocking ? "Wait" : name;
    if (info.family == FAMILY_SCAN) {
        expect_waits(format("%s; %s", late, early), format("1 %s 2-6 collective 0", waiting));
        expect_waits(format("%s@1-1 %s; %s", name, info.nonblocking ? "Wait@2-3" : "", late), "");
    } else {
        expect_waits(format("%s; %s", early, late), format("0 %s 2-6 collective 1", waiting));
    }
}

/* Returns whether the call can wait. */
static bool expect_waits_of(struct operation_info info)
{
    switch (info.family) {
    case FAMILY_LOCAL:
        expect_waits(format("%s@1-7; %s@6-7", info.name, info.name), "");
        return false;
    case FAMILY_SEND:
    case FAMILY_START:
        expect_send_waits(info);
        return info.send_mode != SEND_BUFFERED;
    case FAMILY_RECEIVE:
        expect_receive_waits(info);
        return true;
    case FAMILY_SEND_RECEIVE:
        expect_send_waits(info);
        expect_receive_waits(info);
        return true;
    case FAMILY_PROBE:
        expect_waits(format("%s@1-6 Recv@6-7<a; Send@6-7>a", info.name),
                     info.nonblocking ? "" : format("0 %s 1-6 late_sender 1", info.name));
        return !info.nonblocking;
    case FAMILY_WAIT:
    case FAMILY_TEST:
        expect_completion_waits(info);
        return true;
    case FAMILY_ALL_TO_ALL:
    case FAMILY_FROM_ROOT:
    case FAMILY_TO_ROOT:
    case FAMILY_SCAN:
    case FAMILY_MAY_SYNCHRONISE:
        expect_collective_waits(info);
        return true;
    }
    cr_assert_fail("%s has no family", info.name);
    return false;
}

Test(operations, every_call_that_can_wait_produces_a_wait)
{
    char *never_waiting = "";
    for (enum operation operation = OP_UNNAMED + 1; operation < OPERATION_COUNT; operation++) {
        cr_assert(operations[operation].name, "operation %d has no row", operation);
        if (!expect_waits_of(operations[operation]) && !operations[operation].is_one_sided &&
            strncmp(operations[operation].name, "File_", 5) != 0)
            never_waiting = format("%s %s", never_waiting, operations[operation].name);
    }
    cr_assert_str_eq(never_waiting,
                     " Bsend Ibsend Iprobe Improbe Init Init_thread Comm_size Abort");
}

static const struct value *value_named(const char *name)
{
    const struct trace *trace = load_records(1, format("push 0 S r0 \"%s\"\n", name));
    return trace_value(trace, trace->used_values.at[0]);
}

Test(operations, every_spelling_of_a_call_leads_to_its_row)
{
    for (enum operation operation = OP_UNNAMED + 1; operation < OPERATION_COUNT; operation++) {
        const char *name = operations[operation].name;
        char *lower_case = output_of("printf %s | tr -d _ | tr A-Z a-z", name);
        const char *spellings[] = {format("PMPI_%s", name), format("MPI_%s()  ", name),
                                   format("MPI_%s() C", name), format("MPI - %s", name),
                                   format("action_%s", lower_case)};
        for (size_t i = 0; i < COUNT_OF(spellings); i++)
            cr_assert_eq(value_named(spellings[i])->operation, operation, "%s", spellings[i]);
    }
    cr_assert_eq(value_named("MPI_Comm_rank")->operation, OP_OTHER);
    cr_assert_eq(value_named("MPI_Sendx")->operation, OP_OTHER);
    cr_assert_eq(value_named("Send")->operation, OP_NONE);
}

Test(operations, a_replay_counts_the_wait_of_every_collective_that_it_knows)
{
    static const char *const actions[] = {"barrier",
                                          "bcast 8 1 0",
                                          "reduce 8 0 0 0",
                                          "allreduce 8 0 0",
                                          "alltoall 8 8 0 0",
                                          "allgather 8 8 0 0",
                                          "gather 8 8 0 0 0",
                                          "scatter 8 8 1 0 0",
                                          "gatherv 8 8 8 0 0 0",
                                          "scatterv 8 8 8 1 0 0",
                                          "allgatherv 8 8 8 0 0",
                                          "alltoallv 16 8 8 16 8 8 0 0",
                                          "reducescatter 8 8 0 0"};
    for (size_t i = 0; i < 2 * COUNT_OF(actions); i++) {
        char *action = format("%s%s", i % 2 ? "i" : "", actions[i / 2]);
        write_file("actions.txt", format("0 %s\n1 sleep 6\n1 %s\n", action, action));
        expect_has(describe_waits(load_file("actions.txt")), " 0-6 collective 1");
    }
}
