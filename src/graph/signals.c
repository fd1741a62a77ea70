/* The rule of one-sided calls: each depends on the calls that infer/one_sided.c has found for it.
 */
#include "graph/graph_internal.h"

void graph_add_signals(struct graph_builder *b)
{
    for (uint32_t id = 0; watch_loop(&b->watch, id, b->facts->signals.count); id++) {
        struct signal signal = b->facts->signals.at[id];
        graph_add_edge(b, (struct edge){graph_slot(b, signal.to), id, graph_point(b, signal.from),
                                        graph_point(b, signal.to), ON_SIGNAL});
    }
}
