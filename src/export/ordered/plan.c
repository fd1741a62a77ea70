#include "export/ordered/plan.h"

#include "base/search.h"
#include "model/query/seek.h"

/* A half goes inside its state only if that is exported, and is on top at the half's time. */
static struct state_ref host_of(const struct selection *s, const struct link_half *half)
{
    if (!state_exists(half->state))
        return NO_STATE;
    const struct level *level = trace_level(s->trace, half->state.level);
    const struct track *track = trace_track(s->trace, level->track);
    struct level_set deeper = {track->levels.at + level->depth + 1,
                               track->levels.count - level->depth - 1};
    struct state_ref inner = seek_state_at(s, deeper, half->at);
    bool covered = false;
    for (; state_exists(inner) && inner.level != half->state.level && !covered;
         inner = trace_state_parent(s->trace, inner))
        covered = trace_state(s->trace, inner).span.from < half->at;
    return selection_has_state(s, level, half->state.index) && !covered ? half->state : NO_STATE;
}

static int compare_halves(const void *left, const void *right)
{
    const struct due_half *a = left;
    const struct due_half *b = right;
    if (a->inside.index != b->inside.index)
        return COMPARE(a->inside.index, b->inside.index);
    if (a->at != b->at)
        return COMPARE(a->at, b->at);
    return a->link != b->link ? COMPARE(a->link, b->link) : COMPARE(a->side, b->side);
}

static enum side writing_side(const struct trace *trace, const struct link *link, enum side side)
{
    unsigned role = trace_label(trace, link->half[SEND].label)->role;
    return role == LINK_PUT ? SEND : role == LINK_GET ? RECEIVE : side;
}

static uint32_t plan_writer_of(const struct plan *plan, const struct due_half *half)
{
    struct link link = trace_link(plan->selection->trace, half->link);
    return link.half[writing_side(plan->selection->trace, &link, half->side)].container;
}

static int compare_writers(const void *left, const void *right, void *plan)
{
    int order = COMPARE(plan_writer_of(plan, left), plan_writer_of(plan, right));
    return order != 0 ? order : compare_halves(left, right);
}

static size_t first_loose_half_from(const struct plan *plan, uint32_t container)
{
    const struct due_half *loose = plan->halves.at + plan->first_loose_half;
    return plan->first_loose_half + LOWER_BOUND(i, plan->halves.count - plan->first_loose_half,
                                                plan_writer_of(plan, &loose[i]) < container);
}

struct index_range plan_loose_halves_of(const struct plan *plan, uint32_t container)
{
    return (struct index_range){first_loose_half_from(plan, container),
                                first_loose_half_from(plan, container + 1)};
}

static size_t group_of(const struct trace *trace, const struct due_half *half)
{
    return state_exists(half->inside) ? half->inside.level : trace_level_count(trace);
}

/* Grouping by level first leaves many small sorts, which stay in the cache. */
static void sort_halves(struct plan *plan, const struct trace *trace, const struct due_half *listed)
{
    size_t groups = trace_level_count(trace) + 1;
    size_t *ends = NEW(size_t, groups);
    struct due_half *grouped = plan->halves.at = NEW(struct due_half, plan->halves.count);
    plan->first_half = NEW(size_t, groups);
    for (size_t i = 0; i < plan->halves.count; i++)
        ends[group_of(trace, &listed[i])]++;
    for (size_t group = 0, start = 0; group < groups; group++) {
        plan->first_half[group] = start;
        start += ends[group];
        ends[group] = plan->first_half[group];
    }
    for (size_t i = 0; i < plan->halves.count; i++)
        grouped[ends[group_of(trace, &listed[i])]++] = listed[i];
    for (size_t group = 0; group < groups; group++)
        qsort(grouped + plan->first_half[group], ends[group] - plan->first_half[group],
              sizeof *grouped, compare_halves);
    plan->first_loose_half = plan->first_half[groups - 1];
    memory_free(ends);
}

static void list_halves(struct plan *plan, struct due_half *listed)
{
    const struct selection *s = plan->selection;
    bool by_container = plan->layout == PLAN_BY_CONTAINER;
    struct link link;
    for (uint32_t id = 0; selection_next_link(s, &id, &link); id++) {
        unsigned role = trace_label(s->trace, link.half[SEND].label)->role;
        if (!link_is_paired(&link) ||
            (by_container && role != LINK_MESSAGE && !link_role_is_one_sided(role)))
            continue;
        for (enum side side = SEND; side <= RECEIVE; side++) {
            bool is_moved = by_container && writing_side(s->trace, &link, side) != side;
            listed[plan->halves.count++] = (struct due_half){
                is_moved ? NO_STATE : host_of(s, &link.half[side]), link.half[side].at, id, side};
        }
    }
}

static size_t most_halves(const struct selection *s)
{
    size_t count = 0;
    struct link link;
    for (uint32_t id = 0; selection_next_link(s, &id, &link); id++)
        count += 2;
    return count;
}

static void plan_halves(struct plan *plan)
{
    struct due_half *listed = NEW(struct due_half, most_halves(plan->selection));
    list_halves(plan, listed);
    sort_halves(plan, plan->selection->trace, listed);
    memory_free(listed);
    if (plan->layout == PLAN_BY_CONTAINER)
        qsort_r(plan->halves.at + plan->first_loose_half,
                plan->halves.count - plan->first_loose_half, sizeof *plan->halves.at,
                compare_writers, plan);
}

static int compare_containers(const void *left, const void *right)
{
    const struct due_container *a = left;
    const struct due_container *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->tie_break, b->tie_break);
}

/* A link may name a container before its creation, which then has to come earlier. */
static void plan_containers(struct plan *plan, const struct selection *s)
{
    const struct trace *trace = s->trace;
    time_ns *born = NEW(time_ns, trace_container_count(trace));
    for (size_t id = 0; id < trace_container_count(trace); id++)
        born[id] = selection_clip(s, trace_container(trace, id)->life).from;
    ARRAY_EACH (half, plan->halves) {
        uint32_t id = trace_link(trace, half->link).half[half->side].container;
        born[id] = MIN(born[id], half->at);
    }
    for (int64_t position = (int64_t)trace_container_count(trace) - 1; position > 0; position--) {
        uint32_t id = trace_container_at(trace, (size_t)position);
        const struct container *container = trace_container(trace, id);
        if (s->containers[id] == ABSENT)
            continue;
        born[container->parent] = MIN(born[container->parent], born[id]);
        ARRAY_PUSH(plan->creations, (struct due_container){born[id], id, position});
        ARRAY_PUSH(plan->ends,
                   (struct due_container){selection_clip(s, container->life).to, id, -position});
    }
    ARRAY_SORT(plan->creations, compare_containers);
    ARRAY_SORT(plan->ends, compare_containers);
    memory_free(born);
}

struct plan plan_make(const struct selection *selection, enum plan_layout layout)
{
    struct plan plan = {.selection = selection, .layout = layout};
    plan_halves(&plan);
    plan_containers(&plan, selection);
    return plan;
}

void plan_free(struct plan *plan)
{
    ARRAY_FREE(plan->creations);
    ARRAY_FREE(plan->ends);
    memory_free(plan->halves.at);
    memory_free(plan->first_half);
}
