#include "analysis/calls.h"

static enum call_kind kind_of(enum operation operation)
{
    static const enum call_kind collectives[] = {[FAMILY_ALL_TO_ALL] = CALL_ALL_TO_ALL,
                                                 [FAMILY_FROM_ROOT] = CALL_FROM_ROOT,
                                                 [FAMILY_TO_ROOT] = CALL_TO_ROOT,
                                                 [FAMILY_SCAN] = CALL_SCAN,
                                                 [FAMILY_MAY_SYNCHRONISE] = CALL_OTHER};
    if (operation == OP_NONE || operation == OP_FINALIZE)
        return operation == OP_NONE ? CALL_NONE : CALL_FINALIZE;
    if (operation_is_collective(operation) && !operations[operation].nonblocking)
        return collectives[operations[operation].family];
    if (operation_is_blocking_send(operation))
        return CALL_BLOCKING_SEND;
    if (operation_posts_receive(operation))
        return CALL_POST;
    return operation_completes_requests(operation) ? CALL_COMPLETION : CALL_OTHER;
}

static struct call_class classify(const struct value *value)
{
    return (struct call_class){(uint8_t)kind_of(value->operation), (uint8_t)value->operation};
}

struct call_class *calls_classify(const struct trace *trace)
{
    struct call_class *classes = NEW(struct call_class, trace_value_count(trace));
    for (size_t i = 0; i < trace_value_count(trace); i++)
        classes[i] = classify(trace_value(trace, i));
    return classes;
}
