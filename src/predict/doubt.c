#include "predict/doubt.h"

#include <math.h>

/* Predictions are seldom better than this share of the run, so a narrower range says nothing. */
static const double least_range = 0.05;

/* Transfers that merely overlap a little more or less change the peak by up to this factor. */
static const double least_crowding = 1.5;

/* Only the middle of a longer run is looked at. */
enum { MOST_DEPENDENCIES = 200000 };

struct flight_edge {
    time_ns at;
    int64_t bytes; /* negative at its end */
};

typedef ARRAY(struct flight_edge) flight_edges;

static int compare_edges(const void *left, const void *right)
{
    const struct flight_edge *a = left;
    const struct flight_edge *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->bytes, b->bytes);
}

static void add_flight(flight_edges *edges, struct span flight, int64_t bytes)
{
    ARRAY_PUSH(*edges, (struct flight_edge){flight.from, bytes});
    ARRAY_PUSH(*edges, (struct flight_edge){flight.to, -bytes});
}

/* It frees the edges. */
static double peak_of(flight_edges *edges)
{
    double peak = 0;
    double bytes = 0;
    ARRAY_SORT(*edges, compare_edges);
    ARRAY_EACH (edge, *edges) {
        bytes += (double)edge->bytes;
        peak = fmax(peak, bytes);
    }
    ARRAY_FREE(*edges);
    return peak;
}

/* The most bytes that are now in flight at once, against the most that the trace shows. */
static double crowding(const struct retiming *r)
{
    const struct run_graph *graph = r->graph;
    size_t parts = graph->dependencies.count / MOST_DEPENDENCIES + 1;
    struct span part = span_parts(graph->trace->span, parts / 2, parts / 2 + 1, parts);
    flight_edges before = {0};
    flight_edges after = {0};
    for (const struct stage *stage = graph->stages.at;
         stage < graph->stages.at + graph->first_meeting; stage++) {
        for (size_t i = stage->first_dependency;
             spans_meet(stage->span, part) && i < stage[1].first_dependency; i++) {
            const struct dependency *each = &graph->dependencies.at[i];
            int64_t bytes = each->kind == ON_SENDER ? graph_bytes(graph, each) : 0;
            if (bytes <= SMALL_BYTES || each->is_cut)
                continue;
            time_ns end = stage->span.to - llroundf(MIN(each->slack, each->own_slack));
            add_flight(&before, (struct span){end - llroundf(each->transfer), end}, bytes);
            add_flight(&after, retiming_flight(r, stage, each), bytes);
        }
    }
    double shown = peak_of(&before);
    double predicted = peak_of(&after);
    return shown > 0 ? predicted / shown : 1;
}

struct gain_range retiming_gain_range(struct retiming *retiming, double elapsed)
{
    double gain = retiming_gain(retiming, NULL);
    double factor = crowding(retiming);
    struct gain_range range = {gain, gain, NULL};
    retiming->contention = factor >= least_crowding ? factor : 0;
    retiming->is_pessimistic = retiming->graph->guesses.hidden_transfers > 0;
    if (retiming->contention > 0 || retiming->is_pessimistic) {
        retiming_run(retiming, retiming->changes, retiming->change_count);
        range.low = fmin(gain, retiming_gain(retiming, NULL));
    }
    if (retiming->contention > 0 &&
        gain > 0) { /* the trace has shown the network to carry it all */
        range.low = fmax(range.low, -gain);
    }
    if (gain - range.low >= least_range * elapsed)
        range.reason = retiming->contention > 0
                           ? "more data would be in flight at once than the trace ever shows"
                           : "its transfers were hidden behind computing, and never measured";
    retiming->contention = 0;
    retiming->is_pessimistic = false;
    return range;
}
