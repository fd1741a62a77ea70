/* Ranks are at the same point of a program when they have made the same share of some sort of call.
 * So a part of the run is cut at those calls, and each piece is cut again in the same way. That
 * needs neither call sites nor iterations, and lets ranks at an edge make fewer calls. */
#include "predict/cuts.h"

#include "base/quantile.h"

static bool synchronises_ranks(const struct stage *stage)
{
    return stage->synchronises && !stage->is_partial && stage->purpose != FOR_THREADS;
}

/* A Send or a Recv may be part of a pipeline, where it comes before the work on one rank and after
 * it on another. */
static bool is_exchange(const struct stage *stage)
{
    enum family family = operations[stage->operation].family;
    return synchronises_ranks(stage) && family != FAMILY_SEND && family != FAMILY_RECEIVE &&
           family != FAMILY_PROBE;
}

/* Isends mark an exchange where the calls that complete it vary in number, as Waitsome's do. */
static void sort_by_stacks(struct cutter *c)
{
    struct pair_map sort_of = {0};
    c->stack_of = NEW(uint32_t, c->graph->first_meeting);
    for (uint32_t id = 0; id < c->graph->first_meeting; id++) {
        const struct stage *stage = &c->graph->stages.at[id];
        if (stage->operation != OP_ISEND &&
            (!is_exchange(stage) || operation_is_collective(stage->operation)))
            continue;
        uint32_t *sort = pair_map_at_wide(&sort_of, stack_key(&c->keys, stage->call));
        if (*sort == NO_ID) {
            *sort = (uint32_t)c->tallies.count;
            ARRAY_PUSH(c->tallies, (struct tally){.operation = stage->operation});
        }
        c->stack_of[id] = *sort;
    }
    pair_map_free(&sort_of);
}

static bool is_of_sort(const struct cutter *c, uint32_t id, uint32_t sort)
{
    const struct stage *stage = &c->graph->stages.at[id];
    return sort >= FIRST_STACK ? c->stack_of[id] == sort
                               : is_exchange(stage) && stage->operation == sort;
}

static uint32_t greatest_divisor(uint32_t a, uint32_t b)
{
    while (b > 0) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void count_call(struct cutter *c, uint32_t sort, bool is_first_member)
{
    struct tally *tally = &c->tallies.at[sort];
    if (is_first_member && tally->own == 0)
        ARRAY_PUSH(c->common, sort);
    tally->own += is_first_member || tally->divisor > 0;
}

static void tally_member(struct cutter *c, struct stint stint, bool is_first)
{
    size_t kept = 0;
    for (uint32_t id = stint.opener + 1; id < stint.closer; id++) {
        if (is_exchange(&c->graph->stages.at[id]))
            count_call(c, c->graph->stages.at[id].operation, is_first);
        if (c->stack_of && c->stack_of[id] != 0)
            count_call(c, c->stack_of[id], is_first);
    }
    ARRAY_EACH (sort, c->common) {
        struct tally *tally = &c->tallies.at[*sort];
        tally->is_equal = is_first || (tally->is_equal && tally->own == tally->divisor);
        tally->divisor = tally->own > 0 ? greatest_divisor(tally->own, tally->divisor) : 0;
        if (tally->own > 0)
            c->common.at[kept++] = *sort;
        tally->own = 0;
    }
    c->common.count = kept;
}

/* What is left of unequal numbers in a piece means nothing. */
static bool is_used_up(const struct cutter *c, uint32_t sort)
{
    ARRAY_EACH (part, c->parts)
        if (!part->is_by_team &&
            (part->sort == sort || c->tallies.at[part->sort].operation == sort))
            return true;
    return false;
}

/* Ranks that skip empty messages can make equally many Waits, but in other places. So where they
 * share a call stack, the calls of its operation are not counted together. */
static bool has_common_stack(const struct cutter *c, uint32_t sort)
{
    ARRAY_EACH (other, c->common)
        if (*other >= FIRST_STACK && c->tallies.at[*other].operation == sort)
            return true;
    ARRAY_EACH (part, c->parts)
        if (!part->is_by_team && part->sort >= FIRST_STACK &&
            c->tallies.at[part->sort].operation == sort)
            return true;
    return false;
}

/* Collectives are the surest, then equal numbers or one call stack, and then the finest cut. Isends
 * must be many more than one exchange can have. 0 if the part is not to be cut there. */
static uint64_t merit_of(const struct cutter *c, uint32_t sort, bool has_own_steps)
{
    enum { MOST_NEIGHBOURS = 32 };
    struct tally tally = c->tallies.at[sort];
    bool is_collective = operation_is_collective(tally.operation);
    uint64_t sureness = is_collective ? 2 : tally.is_equal || sort >= FIRST_STACK;
    uint64_t pieces = tally.divisor / (tally.operation == OP_ISEND ? MOST_NEIGHBOURS : 1);
    if (pieces == 0 || (is_collective ? !tally.is_equal : has_own_steps) ||
        (!tally.is_equal && is_used_up(c, sort)) || has_common_stack(c, sort))
        return 0;
    return sureness << 48 | pieces << 8 | (UINT8_MAX - tally.operation);
}

/* The first call after the stage that follows some work. That may be the closer, or else NO_ID. */
static uint32_t end_of_work(const struct cutter *c, struct stint stint, uint32_t stage)
{
    double work = 0;
    while (++stage < stint.closer) {
        const struct stage *own = &c->graph->stages.at[stage];
        if (synchronises_ranks(own) && work > c->least_work[stint.rank])
            return stage;
        work = synchronises_ranks(own)
                   ? 0
                   : work + (own->kind == STAGE_COMPUTING ? (double)span_length(own->span) : 0);
    }
    return work > c->least_work[stint.rank] ? stint.closer : NO_ID;
}

/* Without an exchange, the stretches of work are counted, if all ranks have equally many. */
static void cut_after_work(struct cutter *c, struct part *part)
{
    uint32_t counts[2] = {0};
    for (size_t i = 0;
         i < part->count && (i == 0 || (counts[0] > 1 && (i == 1 || counts[0] == counts[1])));
         i++) {
        struct stint stint = c->members.at[part->first + i].rest;
        counts[i > 0] = 0;
        for (uint32_t stage = stint.opener;
             stage < stint.closer && (stage = end_of_work(c, stint, stage)) != NO_ID;)
            counts[i > 0]++;
    }
    part->sort = AFTER_WORK;
    part->pieces_left = counts[0] == counts[1] && counts[0] > 1 ? counts[0] : 0;
}

/* Ranks that make unequal numbers of a collective have steps of their own, which do not line up. */
void cutter_choose(struct cutter *c, struct part *part)
{
    uint64_t best = 0;
    bool has_own_steps = false;
    c->common.count = 0;
    for (size_t i = 0; i < part->count && (i == 0 || c->common.count > 0); i++)
        tally_member(c, c->members.at[part->first + i].rest, i == 0);
    ARRAY_EACH (sort, c->common)
        has_own_steps |= operation_is_collective(c->tallies.at[*sort].operation) &&
                         !c->tallies.at[*sort].is_equal;
    ARRAY_EACH (sort, c->common) {
        uint64_t merit = merit_of(c, *sort, has_own_steps);
        part->sort = merit > best ? *sort : part->sort;
        part->pieces_left = merit > best ? c->tallies.at[*sort].divisor + 1 : part->pieces_left;
        best = MAX(best, merit);
        c->tallies.at[*sort].divisor = 0;
    }
    if (best == 0 && !has_own_steps && !is_used_up(c, AFTER_WORK))
        cut_after_work(c, part);
    for (size_t i = 0; best > 0 && i < part->count; i++) {
        struct member *member = &c->members.at[part->first + i];
        uint32_t calls = 0;
        for (uint32_t id = member->rest.opener + 1;
             !c->tallies.at[part->sort].is_equal && id < member->rest.closer; id++)
            calls += is_of_sort(c, id, part->sort);
        member->calls_per_piece = MAX(calls / (part->pieces_left - 1), 1);
    }
}

void cutter_take_piece(struct cutter *c, struct part *part)
{
    part->pieces_left--;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        struct member piece = c->members.at[i];
        uint32_t end = piece.rest.opener;
        if (part->sort == AFTER_WORK)
            end = end_of_work(c, piece.rest, end);
        for (uint32_t calls = 0;
             part->sort != AFTER_WORK && part->pieces_left > 0 && calls < piece.calls_per_piece;)
            calls += is_of_sort(c, ++end, part->sort);
        piece.rest.closer = part->pieces_left > 0 ? end : piece.rest.closer;
        c->members.at[i].rest.opener = end;
        ARRAY_PUSH(c->members, piece);
    }
}

static double least_work_of(const struct run_graph *graph, uint32_t rank)
{
    const double part_of_typical = 0.05;
    struct octaves lengths = {0};
    ARRAY_EACH (interval, graph->timelines[graph->facts->rank_lanes.at[rank]].computing)
        octaves_add(&lengths, (double)span_length(interval_span(interval)));
    return part_of_typical * octaves_quantile(&lengths, 0.5);
}

struct cutter cutter_begin(const struct run_graph *graph, struct phases *phases)
{
    struct cutter c = {.graph = graph,
                       .phases = phases,
                       .least_work = NEW(double, graph->facts->rank_lanes.count),
                       .keys = {.trace = graph->trace}};
    for (unsigned sort = 0; sort < FIRST_STACK; sort++)
        ARRAY_PUSH(c.tallies,
                   (struct tally){.operation = (uint8_t)(sort == AFTER_WORK ? OP_NONE : sort)});
    for (uint32_t rank = 0; rank < graph->facts->rank_lanes.count; rank++)
        c.least_work[rank] = least_work_of(graph, rank);
    if (trace_site_count(graph->trace) > 0)
        sort_by_stacks(&c);
    return c;
}

void cutter_free(struct cutter *c)
{
    ARRAY_FREE(c->parts);
    ARRAY_FREE(c->members);
    ARRAY_FREE(c->tallies);
    ARRAY_FREE(c->common);
    ARRAY_FREE(c->keys.frames);
    memory_free(c->stack_of);
    memory_free(c->least_work);
    pair_map_free(&c->kind_of);
}
