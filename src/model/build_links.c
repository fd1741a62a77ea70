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

static struct link_half half_of(struct builder *b, time_ns at, uint32_t container,
                                const struct link_label *label)
{
    build_touch(b, label->owner, at);
    b->last_container = container;
    return (struct link_half){at, container, label_id(b, label),
                              build_current_call(b, container, at)};
}

uint32_t builder_open_link(struct builder *builder, enum side side, time_ns at, uint32_t container,
                           const struct link_label *label, struct slice key)
{
    struct trace *trace = builder->trace;
    struct link link = {.key = arena_copy(&trace->keys, text_clean(key, &builder->scratch))};
    link.half[side] = half_of(builder, at, container, label);
    link.half[side_opposite(side)] = (struct link_half){0, NO_ID, link.half[side].label, NO_STATE};
    ARRAY_PUSH(trace->links, link);
    return (uint32_t)trace->links.count - 1;
}

void builder_close_link(struct builder *builder, uint32_t link, time_ns at, uint32_t container,
                        const struct link_label *label)
{
    struct link_half *halves = builder->trace->links.at[link].half;
    halves[halves[SEND].container == NO_ID ? SEND : RECEIVE] =
        half_of(builder, at, container, label);
    if (halves[RECEIVE].at < halves[SEND].at)
        builder_note(builder, ANOMALY_BACKWARD_LINK);
}

void builder_add_link_half(struct builder *builder, enum side side, time_ns at, uint32_t container,
                           const struct link_label *label, struct slice key)
{
    uint64_t scope = (uint64_t)label->owner << 32 | label->type;
    uint32_t id = matcher_offer_key(builder->matcher, scope, key, side,
                                    (uint32_t)builder->trace->links.count);
    if (id != NO_ID) {
        builder_close_link(builder, id, at, container, label);
        return;
    }
    id = builder_open_link(builder, side, at, container, label, key);
    /* Until it arrives, the other half holds the line and file to report if it never does. */
    struct link_half *missing = &builder->trace->links.at[id].half[side_opposite(side)];
    missing->at = (time_ns)builder->origin.line;
    missing->state.index = builder->origin.file;
}

static void settle_missing_half(struct builder *b, struct link_half *missing,
                                const struct link_half *other)
{
    struct origin origin = {missing->state.index, (uint64_t)missing->at};
    if (origin.line > 0)
        builder_add_problem(
            b, (struct problem){ANOMALY_UNMATCHED_LINK, origin, NULL, other->container, other->at});
    missing->at = other->at;
    missing->state = NO_STATE;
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
                settle_missing_half(b, half, &link->half[side_opposite(side)]);
            } else if (!state_holds(trace, half->state, half->at)) {
                half->state = state_by_time(trace, half, side);
            }
        }
    }
}
