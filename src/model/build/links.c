/* Link halves are paired and tied to the calls that made them. */
#include "base/text.h"
#include "model/build/builder_internal.h"
#include "model/build/facts.h"

#include <assert.h>

uint32_t builder_label(struct builder *builder, const struct link_label *label)
{
    /* Hashing a whole label costs more than the rest of its link, and the same few recur. */
    uint32_t *recent =
        &builder->recent_labels[((uint64_t)label->tag * 31 + (uint64_t)label->bytes / 8 +
                                 label->fields + label->value) %
                                RECENT_LABELS];
    if (*recent < builder->trace->labels.count &&
        memcmp(&builder->trace->labels.at[*recent], label, sizeof *label) == 0)
        return *recent;
    uint32_t id = *recent =
        intern_add(&builder->labels, (struct slice){(const char *)label, sizeof *label});
    if (id == builder->trace->labels.count)
        ARRAY_PUSH(builder->trace->labels, *label);
    return id;
}

struct link_label builder_label_of(const struct builder *builder, uint32_t label)
{
    return builder->trace->labels.at[label];
}

struct link builder_link(const struct builder *builder, uint32_t link)
{
    return builder->trace->links.at[link];
}

static struct link_half half_of(struct builder *b, time_ns at, uint32_t container,
                                const struct link_label *label)
{
    build_place(b, container, at);
    build_touch(b, label->owner, at);
    b->last_container = container;
    struct state_ref call = load_filter_wants(b, container, (struct span){at, at})
                                ? build_current_call(b, container, at)
                                : NO_STATE;
    load_filter_pin(b, call);
    return (struct link_half){at, container, builder_label(b, label), call};
}

static struct link_half missing_half(struct link_half other)
{
    return (struct link_half){
        .at = other.at, .container = NO_ID, .label = other.label, .state = NO_STATE};
}

uint32_t builder_start_link(struct builder *builder, enum side side, struct link_half half)
{
    struct link link = {.key = ""};
    link.half[side] = half;
    link.half[side_opposite(side)] = missing_half(half);
    ARRAY_PUSH(builder->trace->links, link);
    return (uint32_t)builder->trace->links.count - 1;
}

uint32_t builder_open_link(struct builder *builder, enum side side, time_ns at, uint32_t container,
                           const struct link_label *label, struct slice key)
{
    struct trace *trace = builder->trace;
    uint32_t link = builder_start_link(builder, side, half_of(builder, at, container, label));
    if (key.length > 0)
        trace->links.at[link].key = arena_copy(&trace->keys, text_clean(key, &builder->scratch));
    return link;
}

static void close_link(struct builder *b, struct lone_half first, struct link_half half)
{
    struct link *link = &b->trace->links.at[first.link];
    assert(link_has(link, SEND) != link_has(link, RECEIVE));
    link->half[link_has(link, SEND) ? RECEIVE : SEND] = half;
    if (link->half[RECEIVE].at < link->half[SEND].at)
        ARRAY_PUSH(
            b->backward_links,
            (struct backward_link){.link = first.link, .first = first.origin, .second = b->origin});
}

void builder_close_link(struct builder *builder, uint32_t link, time_ns at, uint32_t container,
                        const struct link_label *label)
{
    close_link(builder, (struct lone_half){link, builder->origin},
               half_of(builder, at, container, label));
}

void builder_end_link(struct builder *builder, uint32_t link, struct link_half half,
                      struct origin origin)
{
    close_link(builder, (struct lone_half){link, origin}, half);
}

void builder_drop_link(struct builder *builder, uint32_t link)
{
    struct link_half *halves = builder->trace->links.at[link].half;
    halves[SEND].container = halves[RECEIVE].container = NO_ID;
}

static void report_backward(struct builder *b, const struct backward_link *backward)
{
    const struct link *link = &b->trace->links.at[backward->link];
    time_ns skew = link_is_paired(link) ? link->half[SEND].at - link->half[RECEIVE].at : 0;
    if (skew <= 0)
        return;
    b->last_container = link->half[RECEIVE].container;
    b->last_time = link->half[RECEIVE].at;
    struct buffer place = {0};
    if (backward->second.file == backward->first.file)
        buffer_add_text(&place, origin_place(backward->second).text);
    else
        trace_add_origin(&place, b->trace, backward->second);
    builder_explain(b, ANOMALY_BACKWARD_LINK, backward->first,
                    "link ends %s before it starts (clock skew?); its other half is at %s",
                    time_format(skew).text, buffer_text(&place));
    buffer_free(&place);
}

static bool is_wanted(const struct builder *b, const struct link_half *half)
{
    return load_filter_wants(b, half->container, (struct span){half->at, half->at});
}

static void drop_unless_wanted(struct builder *b, uint32_t id)
{
    struct link_half *halves = b->trace->links.at[id].half;
    if (is_wanted(b, &halves[SEND]) && is_wanted(b, &halves[RECEIVE]))
        return;
    if (halves[RECEIVE].at < halves[SEND].at)
        report_backward(b, &b->backward_links.at[--b->backward_links.count]);
    builder_drop_link(b, id);
    ARRAY_PUSH(b->load_filter.spare_links, id);
}

/* A half that the load filter will drop waits without its key, and in a dropped link's place if
 * there is one. The links that are kept stay in their order. */
static uint32_t open_lone_link(struct builder *b, enum side side, time_ns at, uint32_t container,
                               const struct link_label *label, struct slice key)
{
    struct load_filter *filter = &b->load_filter;
    bool wanted = load_filter_wants(b, container, (struct span){at, at});
    uint32_t link = builder_open_link(b, side, at, container, label, wanted ? key : slice_of(""));
    if (wanted || filter->spare_links.count == 0)
        return link;
    link = filter->spare_links.at[--filter->spare_links.count];
    b->trace->links.at[link] = b->trace->links.at[--b->trace->links.count];
    return link;
}

uint32_t builder_add_link_half(struct builder *builder, enum side side, time_ns at,
                               uint32_t container, const struct link_label *label, struct slice key)
{
    if (builder->spare_slots.count == 0) {
        ARRAY_PUSH(builder->spare_slots, (uint32_t)builder->lone_halves.count);
        ARRAY_PUSH(builder->lone_halves, (struct lone_half){.link = NO_ID});
    }
    uint32_t own = ARRAY_LAST(builder->spare_slots);
    uint32_t other = matcher_offer_key(builder->matcher, (uint64_t)label->owner << 32 | label->type,
                                       key, side, own);
    if (other == NO_ID) {
        builder->spare_slots.count--;
        builder->lone_halves.at[own] = (struct lone_half){
            open_lone_link(builder, side, at, container, label, key), builder->origin};
        return builder->lone_halves.at[own].link;
    }
    struct lone_half first = builder->lone_halves.at[other];
    builder->lone_halves.at[other].link = NO_ID;
    ARRAY_PUSH(builder->spare_slots, other);
    close_link(builder, first, half_of(builder, at, container, label));
    if (builder->load_filter.filter)
        drop_unless_wanted(builder, first.link);
    return first.link;
}

/* An importer that pairs halves itself also reports those that are left over. */
static void report_lone_half(struct builder *b, uint32_t id)
{
    const struct link *link = &b->trace->links.at[id];
    const struct link_half *half = &link->half[link_has(link, SEND) ? SEND : RECEIVE];
    if (pair_map_get(&b->slot_of_link, id, 0) == NO_ID || b->trace->partial)
        return;
    builder_add_problem(b, (struct problem){.kind = ANOMALY_UNMATCHED_LINK,
                                            .origin = builder_lone_origin(b, id),
                                            .text = link_has(link, SEND)
                                                        ? "link starts but never ends"
                                                        : "link ends but never starts",
                                            .container = half->container,
                                            .at = half->at});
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
    ARRAY_EACH (backward, b->backward_links)
        report_backward(b, backward);
    size_t kept = 0;
    for (uint32_t id = 0; id < trace->links.count; id++) {
        struct link *link = &trace->links.at[id];
        if (!link_has(link, SEND) && !link_has(link, RECEIVE))
            continue;
        if (!link_is_paired(link))
            report_lone_half(b, id);
        for (enum side side = SEND; side <= RECEIVE; side++) {
            struct link_half *half = &link->half[side];
            if (!link_has(link, side))
                *half = missing_half(link->half[side_opposite(side)]);
            else if (!state_holds(trace, half->state, half->at))
                half->state = state_by_time(trace, half, side);
        }
        if (kept++ < id) {
            facts_move_requests(trace->mpi, id, (uint32_t)kept - 1);
            trace->links.at[kept - 1] = *link;
        }
    }
    trace->links.count = kept;
}
