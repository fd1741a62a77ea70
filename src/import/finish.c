#include "import/finish.h"

#include "import/clocks/clocks.h"
#include "import/producers/ranks.h"
#include "import/producers/repair.h"

static bool lacks_messages(const struct trace *trace)
{
    for (uint32_t id = 0; id < trace_link_count(trace); id++) {
        struct link link = trace_link(trace, id);
        if (!link_is_paired(&link))
            return true;
    }
    return trace_link_count(trace) == 0;
}

struct trace *import_finish(struct builder *builder, struct finish_hints hints)
{
    if (hints.producer && !hints.producer->states_all_computing)
        builder_set_plain_gaps(builder);
    const struct trace *trace = builder_end_input(builder);
    if (hints.producer && hints.producer->caveat)
        builder_add_caveat(builder, slice_of(hints.producer->caveat));
    if (hints.producer && hints.producer->caveat_if_unpaired && lacks_messages(trace))
        builder_add_caveat(builder, slice_of(hints.producer->caveat_if_unpaired));
    if (!hints.states_ranks)
        name_ranks(builder, trace);
    if (hints.repair_links)
        repair_links(builder, trace, hints.simgrid_version);
    struct trace *finished = builder_finish(builder);
    return hints.options ? clocks_align(finished, hints) : finished;
}
