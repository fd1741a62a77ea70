#include "predict/network_fit.h"

#include "predict/blocks.h"

#include <math.h>

/* No network takes as long for this many bytes as for its latency. */
enum { TINY_BYTES = 1024 };

/* Two sizes tell latency from bandwidth if one is about three times the other, which gives this. */
static const double least_independence = 0.1;

enum { OCTAVES = 64 };

/* The measured transfers of about one size. */
struct size_group {
    double count, bytes, log_time, time;
};

struct measurements {
    struct size_group messages[ROUTE_KINDS][OCTAVES];
    struct size_group hops[OCTAVES]; /* of collectives */
    double quickest[2];              /* small messages, by whether their receive came last */
};

static enum route_kind route_of(const struct run_graph *graph, uint32_t link)
{
    const struct message_channel *channel = &graph->channels.at[graph->channel_of[link]];
    return graph_host_of(graph->trace, channel->ends[SEND]) ==
                   graph_host_of(graph->trace, channel->ends[RECEIVE])
               ? WITHIN_HOST
               : BETWEEN_HOSTS;
}

static double tree_depth(struct collective collective)
{
    return 32 - __builtin_clz(MAX(collective.member_count, 2) - 1);
}

/* The bytes that pass through the busiest member, one after the other. Negative if unknown. */
static double volume_of(const struct run_graph *graph, struct collective collective)
{
    enum operation op = collective.operation;
    bool keeps_size = op == OP_BCAST || op == OP_IBCAST || op == OP_REDUCE || op == OP_IREDUCE ||
                      op == OP_ALLREDUCE || op == OP_IALLREDUCE ||
                      operations[op].family == FAMILY_SCAN;
    return (double)collective_block(graph->facts, collective, 0) *
           (keeps_size ? tree_depth(collective) : collective.member_count - 1);
}

static void add_to_group(struct size_group *groups, double bytes, double time)
{
    struct size_group *group = &groups[MIN(ilogb(bytes + 1), OCTAVES - 1)];
    group->count++;
    group->bytes += bytes;
    group->log_time += log(time);
    group->time += time;
}

/* A small message whose receive came last may have arrived long before. */
static void measure(struct measurements *m, const struct run_graph *graph,
                    const struct dependency *dependency)
{
    if (dependency->kind == ON_COLLECTIVE) {
        struct collective collective = graph->facts->collectives.at[dependency->subject];
        double volume = volume_of(graph, collective);
        /* The mean member of a tree is half as deep as the last. */
        double hops = operation_is_rooted(collective.operation)
                          ? fmax(tree_depth(collective) / 2, 1)
                          : tree_depth(collective);
        if (volume >= 0 && operations[collective.operation].family != FAMILY_MAY_SYNCHRONISE)
            add_to_group(m->hops, volume / tree_depth(collective), dependency->transfer / hops);
    } else if (dependency->kind == ON_SENDER &&
               graph->transfers[dependency->subject] == dependency->transfer) {
        int64_t bytes = graph_bytes(graph, dependency);
        bool came_last = dependency->slack > dependency->own_slack + dependency->transfer;
        if (bytes <= SMALL_BYTES)
            m->quickest[came_last] = fmin(m->quickest[came_last], dependency->transfer);
        if (bytes > SMALL_BYTES || (bytes >= 0 && !came_last))
            add_to_group(m->messages[route_of(graph, dependency->subject)], (double)bytes,
                         dependency->transfer);
    }
}

/* The normal equations of least squares on the relative error, which slow outliers cannot sway. */
struct sums {
    double xx, xy, yy, x, y;
    double largest, time;
};

static void add_groups(struct sums *s, const struct size_group *groups)
{
    for (const struct size_group *group = groups; group < groups + OCTAVES; group++) {
        if (group->count == 0)
            continue;
        double x = exp(-group->log_time / group->count);
        double y = x * group->bytes / group->count;
        double weight = sqrt(group->count);
        s->xx += weight * x * x;
        s->xy += weight * x * y;
        s->yy += weight * y * y;
        s->x += weight * x;
        s->y += weight * y;
        s->largest = fmax(s->largest, group->bytes / group->count);
        s->time += group->time;
    }
}

static struct transfer_line solve(struct sums s)
{
    double determinant = s.xx * s.yy - s.xy * s.xy;
    struct transfer_line only_latency = {s.x / s.xx, 0, s.time};
    if (s.xx > 0 && s.largest <= TINY_BYTES)
        return only_latency;
    if (determinant <= least_independence * s.xx * s.yy)
        return (struct transfer_line){NAN, NAN, s.time};
    struct transfer_line line = {(s.x * s.yy - s.y * s.xy) / determinant,
                                 (s.y * s.xx - s.x * s.xy) / determinant, s.time};
    return line.per_byte < 0  ? only_latency
           : line.latency < 0 ? (struct transfer_line){0, s.y / s.yy, s.time}
                              : line;
}

/* A collective's hops are only estimated, so they count where the messages are not enough. */
static struct transfer_line fit_line(const struct measurements *m, enum route_kind route)
{
    struct sums sums = {0};
    add_groups(&sums, m->messages[route]);
    struct transfer_line line = solve(sums);
    if (line.per_byte > 0 && line.latency > 0)
        return line;
    add_groups(&sums, m->hops);
    struct transfer_line with_hops = solve(sums);
    with_hops.time = line.time;
    return with_hops.per_byte > 0 || isnan(line.latency) ? with_hops : line;
}

struct network_fit network_fit_of(const struct run_graph *graph)
{
    struct measurements *m = NEW(struct measurements, 1);
    m->quickest[false] = m->quickest[true] = INFINITY;
    for (const struct stage *stage = graph->stages.at;
         stage < graph->stages.at + graph->first_meeting; stage++)
        for (size_t i = stage->first_dependency;
             stage->kind == STAGE_HELD_CALL && i < stage[1].first_dependency; i++)
            if (graph->dependencies.at[i].transfer > 0)
                measure(m, graph, &graph->dependencies.at[i]);
    /* SimGrid begins no transfer before its receive, which then takes as long as any other. */
    struct network_fit fit = {
        .lines = {fit_line(m, WITHIN_HOST), fit_line(m, BETWEEN_HOSTS)},
        .sends_ahead = !graph->trace->platform &&
                       (isinf(m->quickest[true]) || m->quickest[true] < 0.9 * m->quickest[false])};
    memory_free(m);
    return fit;
}

struct transfer_line network_fit_main_line(const struct network_fit *fit)
{
    return fit->lines[fit->lines[BETWEEN_HOSTS].time >= fit->lines[WITHIN_HOST].time];
}

static double share_of_bytes(struct transfer_line line, double bytes, double hops)
{
    double time = bytes * line.per_byte;
    return time > 0 ? time / (time + hops * line.latency) : 0;
}

/* A collective has no more hops than its time has room for, nor than a tree after a gather. */
static struct transfer_parts split_collective(const struct network_fit *fit,
                                              const struct run_graph *graph,
                                              const struct dependency *dependency)
{
    struct collective collective = graph->facts->collectives.at[dependency->subject];
    struct transfer_line line = network_fit_main_line(fit);
    double depth = tree_depth(collective);
    double share = share_of_bytes(line, volume_of(graph, collective), depth);
    double room =
        line.latency > 0 ? round((1 - share) * dependency->transfer / line.latency) : depth;
    return (struct transfer_parts){CLAMP(room, 1, depth + (depth > 1)), share, false};
}

struct transfer_parts network_fit_split(const struct network_fit *fit,
                                        const struct run_graph *graph,
                                        const struct dependency *dependency)
{
    if (dependency->kind == ON_COLLECTIVE)
        return split_collective(fit, graph, dependency);
    if (!dependency_is_on_message(dependency))
        return (struct transfer_parts){.hops = 1};
    int64_t bytes = graph_bytes(graph, dependency);
    struct transfer_line line = fit->lines[route_of(graph, dependency->subject)];
    return (struct transfer_parts){
        1,
        share_of_bytes(isnan(line.latency) ? network_fit_main_line(fit) : line, (double)bytes, 1),
        fit->sends_ahead && bytes <= SMALL_BYTES && dependency->kind == ON_SENDER};
}
