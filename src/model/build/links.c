/* Link halves are paired and tied to the calls that made them. */
#include "base/text.h"
#include "model/build/builder_internal.h"

uint32_t builder_label(struct builder *builder, const struct link_label *label)
{
    /* Hashing a whole label costs more than the rest of its link, and the same few recur. */
    uint32_t *recent =
        &builder->recent_labels[((uint64_t)label->tag * 31 + label->fields + label->value) %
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

uint32_t builder_open_link(struct builder *builder, enum side side, time_ns at, uint32_t container,
                           const struct link_label *label, struct slice key)
{
    struct trace *trace = builder->trace;
    struct link link = {
        .key = key.length == 0 ? "" : arena_copy(&trace->keys, text_clean(key, &builder->scratch))};
    link.half[side] = half_of(builder, at, container, label);
    link.half[side_opposite(side)] = (struct link_half){0, NO_ID, link.half[side].label, NO_STATE};
    ARRAY_PUSH(trace->links, link);
    return (uint32_t)trace->links.count - 1;
}

struct origin builder_lone_origin(struct builder *builder, uint32_t link)
{
    const struct link *lone = &builder->trace->links.at[link];
    const struct link_half *missing = &lone->half[link_has(lone, SEND) ? RECEIVE : SEND];
    return (struct origin){missing->state.index, (uint64_t)missing->at};
}

/* A missing half holds the line and file to report if it never comes. */
void builder_remove_half(struct builder *builder, uint32_t link, enum side side,
                         struct origin origin)
{
    struct link_half *halves = builder->trace->links.at[link].half;
    halves[side] = (struct link_half){
        (time_ns)origin.line, NO_ID, halves[side_opposite(side)].label, {NO_ID, origin.file}};
}

void builder_put_half(struct builder *builder, uint32_t link, enum side side, struct link_half half)
{
    builder->trace->links.at[link].half[side] = half;
}

void builder_close_link(struct builder *builder, uint32_t link, time_ns at, uint32_t container,
                        const struct link_label *label)
{
    struct link_half *halves = builder->trace->links.at[link].half;
    struct origin first = builder_lone_origin(builder, link);
    halves[halves[SEND].container == NO_ID ? SEND : RECEIVE] =
        half_of(builder, at, container, label);
    if (halves[RECEIVE].at < halves[SEND].at)
        ARRAY_PUSH(builder->backward_links,
                   (struct backward_link){link, first, builder->origin.line});
}

struct state_ref builder_current_call(const struct builder *builder, struct record record)
{
    return build_current_call(builder, record.container, record.at);
}

void builder_set_post(struct builder *builder, uint32_t link, struct state_ref call)
{
    while (builder->trace->posts.count <= link)
        ARRAY_PUSH(builder->trace->posts, NO_STATE);
    builder->trace->posts.at[link] = call;
}

static void report_backward(struct builder *b, const struct backward_link *backward)
{
    const struct link *link = &b->trace->links.at[backward->link];
    time_ns skew = link_is_paired(link) ? link->half[SEND].at - link->half[RECEIVE].at : 0;
    if (skew <= 0)
        return;
    b->last_container = link->half[RECEIVE].container;
    b->last_time = link->half[RECEIVE].at;
    builder_explain(b, ANOMALY_BACKWARD_LINK, backward->origin,
                    "link ends %s before it starts (clock skew?); its other half is at line %llu",
                    time_format(skew).text, (unsigned long long)backward->other_line);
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
    halves[SEND].container = halves[RECEIVE].container = NO_ID;
    ARRAY_PUSH(b->load_filter.spare_links, id);
}

/* A half that the load filter will drop waits without its key, and in a dropped link's place if
 * there is one. The links that are kept stay in their order. */
void builder_add_link_half(struct builder *builder, enum side side, time_ns at, uint32_t container,
                           const struct link_label *label, struct slice key)
{
    struct load_filter *load_filter = &builder->load_filter;
    bool wanted = load_filter_wants(builder, container, (struct span){at, at});
    bool reuses = !wanted && load_filter->spare_links.count > 0;
    uint32_t own =
        reuses ? ARRAY_LAST(load_filter->spare_links) : (uint32_t)builder->trace->links.count;
    uint32_t other = matcher_offer_key(builder->matcher, (uint64_t)label->owner << 32 | label->type,
                                       key, side, own);
    if (other != NO_ID) {
        builder_close_link(builder, other, at, container, label);
        if (load_filter->filter)
            drop_unless_wanted(builder, other);
        return;
    }
    builder_open_link(builder, side, at, container, label, wanted ? key : slice_of(""));
    if (reuses) {
        builder->trace->links.at[own] = builder->trace->links.at[--builder->trace->links.count];
        load_filter->spare_links.count--;
    }
    builder_remove_half(builder, own, side_opposite(side), builder->origin);
}

static void settle_missing_half(struct builder *b, uint32_t id, enum side side)
{
    struct link *link = &b->trace->links.at[id];
    const struct link_half *other = &link->half[side_opposite(side)];
    struct origin origin = builder_lone_origin(b, id);
    if (origin.line > 0 && !b->trace->partial)
        builder_add_problem(b, (struct problem){ANOMALY_UNMATCHED_LINK, origin,
                                                side == SEND ? "link ends but never starts"
                                                             : "link starts but never ends",
                                                other->container, other->at});
    link->half[side] = (struct link_half){other->at, NO_ID, other->label, NO_STATE};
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
        for (enum side side = SEND; side <= RECEIVE; side++) {
            struct link_half *half = &link->half[side];
            if (!link_has(link, side))
                settle_missing_half(b, id, side);
            else if (!state_holds(trace, half->state, half->at))
                half->state = state_by_time(trace, half, side);
        }
        if (kept++ < id)
            trace->links.at[kept - 1] = *link;
    }
    trace->links.count = kept;
}
