/* Puts into words what a producer's habits leave unclear, for the diagnosis to pass on. */
#include "infer/steps.h"

#include "base/text.h"
#include "model/query/call_walk.h"

static uint64_t count_repaired_links(const struct trace *trace)
{
    bool any = false;
    for (uint32_t label = 0; label < trace_label_count(trace); label++)
        any |= trace_label(trace, label)->inferred;
    uint64_t count = 0;
    for (uint32_t id = 0; any && id < trace_link_count(trace); id++)
        count += trace_label(trace, trace_link(trace, id).half[RECEIVE].label)->inferred;
    return count;
}

static bool is_unnamed(enum operation operation)
{
    return operation == OP_UNNAMED;
}

static uint64_t count_unnamed_calls(const struct trace *trace)
{
    uint64_t count = 0;
    if (!trace_has_call(trace, is_unnamed))
        return 0;
    for (uint32_t container = 0; container < trace_container_count(trace); container++) {
        struct call_walk walk = call_walk_begin(trace, container);
        while (call_walk_next(&walk))
            count += is_unnamed(walk.operation);
        call_walk_free(&walk);
    }
    return count;
}

void infer_caveats(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    (void)watch;
    for (size_t i = 0; trace_stated_caveat(trace, i); i++)
        ARRAY_PUSH(facts->caveats, memory_string(trace_stated_caveat(trace, i)));
    uint64_t repaired = count_repaired_links(trace);
    uint64_t unnamed = count_unnamed_calls(trace);
    if (repaired > 0)
        ARRAY_PUSH(facts->caveats,
                   text_printf("The pairing of %s is inferred, since SimGrid's keys were wrong.",
                               decimal_format_amount(repaired, "link").text));
    if (unnamed > 0)
        ARRAY_PUSH(
            facts->caveats,
            text_printf(
                "smpirun -replay named %s \"kernel\"; barriers among them are not seen as waits.",
                decimal_format_amount(unnamed, "call").text));
}
