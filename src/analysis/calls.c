#include "analysis/calls.h"

#include "model/naming.h"

static const struct {
    const char *name;
    enum call_kind kind;
} operations[] = {
    {"send", CALL_BLOCKING_SEND},
    {"ssend", CALL_BLOCKING_SEND},
    {"rsend", CALL_BLOCKING_SEND},
    {"bsend", CALL_BLOCKING_SEND},
    {"sendrecv", CALL_BLOCKING_SEND},
    {"sendrecv_replace", CALL_BLOCKING_SEND},
    {SIMGRID_UNNAMED_CALL, CALL_BLOCKING_SEND},
    {"irecv", CALL_POST},
    {"wait", CALL_COMPLETION},
    {"waitall", CALL_COMPLETION},
    {"waitany", CALL_COMPLETION},
    {"waitsome", CALL_COMPLETION},
    {"test", CALL_COMPLETION},
    {"testall", CALL_COMPLETION},
    {"testany", CALL_COMPLETION},
    {"testsome", CALL_COMPLETION},
    {"barrier", CALL_ALL_TO_ALL},
    {"allreduce", CALL_ALL_TO_ALL},
    {"allgather", CALL_ALL_TO_ALL},
    {"allgatherv", CALL_ALL_TO_ALL},
    {"alltoall", CALL_ALL_TO_ALL},
    {"alltoallv", CALL_ALL_TO_ALL},
    {"alltoallw", CALL_ALL_TO_ALL},
    {"reduce_scatter", CALL_ALL_TO_ALL},
    {"reducescatter", CALL_ALL_TO_ALL},
    {"reduce_scatter_block", CALL_ALL_TO_ALL},
    {"bcast", CALL_FROM_ROOT},
    {"scatter", CALL_FROM_ROOT},
    {"scatterv", CALL_FROM_ROOT},
    {"reduce", CALL_TO_ROOT},
    {"gather", CALL_TO_ROOT},
    {"gatherv", CALL_TO_ROOT},
    {"scan", CALL_SCAN},
    {"exscan", CALL_SCAN},
    {"finalize", CALL_FINALIZE},
};

static struct call_class classify(const struct value *value)
{
    if (value->role != VALUE_CALL)
        return (struct call_class){CALL_NONE, 0};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (strcasecmp(value->short_name, operations[i].name) == 0)
            return (struct call_class){(uint8_t)operations[i].kind, (uint8_t)i};
    return (struct call_class){CALL_OTHER, 0};
}

struct call_class *calls_classify(const struct trace *trace)
{
    struct call_class *classes = NEW(struct call_class, trace->values.count);
    for (size_t i = 0; i < trace->values.count; i++)
        classes[i] = classify(&trace->values.at[i]);
    return classes;
}

struct state_ref call_around(const struct trace *trace, struct state_ref state)
{
    /* No library nests this deep in itself, and a pathological file must not cost its whole depth.
     */
    enum { MOST_CLIMBED = 16 };
    struct state_ref call = NO_STATE;
    for (int i = 0; i < MOST_CLIMBED && state_exists(state); i++) {
        if (trace->values.at[trace_state_value(trace, state)].role == VALUE_CALL)
            call = state;
        state = trace_state_parent(trace, state);
    }
    return call;
}
