/* Link halves are paired and tied to the calls that made them. */
#include "base/text.h"
#include "model/builder_parts.h"

static uint32_t label_id(struct builder *b, const struct link_label *label)
{
    uint32_t id = intern_add(&b->labels, (struct slice){(const char *)label, sizeof *label});
    if (id == b->trace->labels.count)
        ARRAY_PUSH(b->trace->labels, *label);
    return id;
}

void builder_add_link_half(struct builder *builder, enum side side, time_ns at, uint32_t container,
                           const struct link_label *label, struct slice key)
{
    struct trace *trace = builder->trace;
    build_touch(builder, label->owner, at);
    struct link_half half = {at, container, label_id(builder, label),
                             build_current_call(builder, container, at)};
    uint64_t scope = (uint64_t)label->owner << 32 | label->type;
    uint32_t id =
        matcher_offer_key(builder->matcher, scope, key, side, (uint32_t)trace->links.count);
    if (id != NO_ID) {
        struct link *link = &trace->links.at[id];
        link->half[side] = half;
        if (link->half[RECEIVE].at < link->half[SEND].at)
            builder_note(builder, ANOMALY_BACKWARD_LINK);
        return;
    }
    struct link link = {.key = arena_copy(&trace->keys, text_clean(key, &builder->scratch))};
    link.half[side] = half;
    /* Until it arrives, the other half's time holds the line to report if it never does. */
    link.half[side_opposite(side)] =
        (struct link_half){(time_ns)builder->line, NO_ID, half.label, NO_STATE};
    ARRAY_PUSH(trace->links, link);
}

static bool state_holds(const struct trace *trace, struct state_ref state, time_ns at)
{
    if (!state_exists(state))
        return false;
    const struct level *level = &trace->levels.at[state.level];
    return level->start[state.index] <= at && at <= level->end[state.index];
}

/* For files whose links are not written beside their states. On the boundary of two states, a
 * send belongs to the one that starts and a receive to the one that ends. */
static struct state_ref state_by_time(const struct trace *trace, const struct link_half *half,
                                      enum side side)
{
    const struct container *container = &trace->containers.at[half->container];
    struct state_ref innermost = NO_STATE;
    if (container->tracks.count == 0)
        return innermost;
    ARRAY_EACH (level, trace->tracks.at[container->tracks.at[0]].levels) {
        struct index_range range =
            level_touching(&trace->levels.at[*level], (struct span){half->at, half->at});
        if (range.first == range.last)
            break;
        innermost =
            (struct state_ref){*level, (uint32_t)(side == SEND ? range.last - 1 : range.first)};
    }
    return innermost;
}

void build_finish_links(struct builder *b)
{
    struct trace *trace = b->trace;
    ARRAY_EACH (link, trace->links) {
        for (enum side side = SEND; side <= RECEIVE; side++) {
            struct link_half *half = &link->half[side];
            if (!link_has(link, side)) {
                anomaly_note(&trace->anomalies[ANOMALY_UNMATCHED_LINK], (uint64_t)half->at);
                half->at = link->half[side_opposite(side)].at;
            } else if (!state_holds(trace, half->state, half->at)) {
                half->state = state_by_time(trace, half, side);
            }
        }
    }
}
