/* Ranks are at the same point of a program when they have made the same share of some sort of call.
 * So a part of the run is cut at those calls, and each piece is cut again in the same way. That
 * needs neither call sites nor iterations, and lets ranks at an edge make fewer calls. */
#include "predict/phases.h"

#include "base/quantile.h"
#include "model/query/stack_keys.h"

/* A sort of call is an operation, any that follows some work, or an operation with one call stack. */
enum { AFTER_WORK = OPERATION_COUNT, FIRST_STACK };

/* A part of the run that is being cut. */
struct part {
    size_t first, count; /* among the members */
    uint32_t sort;       /* that it is cut at */
    uint32_t pieces_left;
    size_t members_done; /* if its pieces are teams, and not spans of time */
    bool is_by_team;
};

struct member {
    struct stint rest;
    uint32_t calls_per_piece;
};

/* How often the members of a part make one sort of call. */
struct tally {
    uint32_t own;     /* the calls of the member that is being read */
    uint32_t divisor; /* the greatest that all members' numbers have */
    bool is_equal;
    uint8_t operation;
};

struct cutter {
    const struct run_graph *graph;
    struct phases *phases;
    ARRAY(struct part) parts; /* a stack */
    ARRAY(struct member) members;
    ARRAY(struct tally) tallies; /* by sort */
    id_list common;              /* the sorts that all members of a part make */
    uint32_t *stack_of;          /* by stage: its sort, or 0. NULL in a trace without sites */
    double *least_work;          /* by rank: less computing than this is only the way from call to call */
    struct stack_keys keys;
    struct pair_map kind_of;
};

static bool synchronises_ranks(const struct stage *stage)
{
    return stage->synchronises && stage->purpose != FOR_THREADS;
}

/* A Send or a Recv may be part of a pipeline, where it comes before the work on one rank and after
 * it on another. */
static bool is_exchange(const struct stage *stage)
{
    enum family family = operations[stage->operation].family;
    return synchronises_ranks(stage) && family != FAMILY_SEND && family != FAMILY_RECEIVE && family != FAMILY_PROBE;
}

/* Isends mark an exchange where the calls that complete it vary in number, as Waitsome's do. */
static void sort_by_stacks(struct cutter *c)
{
    struct pair_map sort_of = {0};
    c->stack_of = NEW(uint32_t, c->graph->first_meeting);
    for (uint32_t id = 0; id < c->graph->first_meeting; id++) {
        const struct stage *stage = &c->graph->stages.at[id];
        if (stage->operation != OP_ISEND && (!is_exchange(stage) || operation_is_collective(stage->operation)))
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
        if (!part->is_by_team && (part->sort == sort || c->tallies.at[part->sort].operation == sort))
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
    if (pieces == 0 || (is_collective ? !tally.is_equal : has_own_steps) || (!tally.is_equal && is_used_up(c, sort)))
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
        work = synchronises_ranks(own) ? 0 : work + (own->kind == STAGE_COMPUTING ? (double)span_length(own->span) : 0);
    }
    return work > c->least_work[stint.rank] ? stint.closer : NO_ID;
}

/* Without an exchange, the stretches of work are counted, if all ranks have equally many. */
static void cut_after_work(struct cutter *c, struct part *part)
{
    uint32_t counts[2] = {0};
    for (size_t i = 0; i < part->count && (i == 0 || (counts[0] > 1 && (i == 1 || counts[0] == counts[1]))); i++) {
        struct stint stint = c->members.at[part->first + i].rest;
        counts[i > 0] = 0;
        for (uint32_t stage = stint.opener; stage < stint.closer && (stage = end_of_work(c, stint, stage)) != NO_ID;)
            counts[i > 0]++;
    }
    part->sort = AFTER_WORK;
    part->pieces_left = counts[0] == counts[1] && counts[0] > 1 ? counts[0] : 0;
}

/* Ranks that make unequal numbers of a collective have steps of their own, which do not line up. */
static void choose_cut(struct cutter *c, struct part *part)
{
    uint64_t best = 0;
    bool has_own_steps = false;
    c->common.count = 0;
    for (size_t i = 0; i < part->count && (i == 0 || c->common.count > 0); i++)
        tally_member(c, c->members.at[part->first + i].rest, i == 0);
    ARRAY_EACH (sort, c->common)
        has_own_steps |= operation_is_collective(c->tallies.at[*sort].operation) && !c->tallies.at[*sort].is_equal;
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
        for (uint32_t id = member->rest.opener + 1; !c->tallies.at[part->sort].is_equal && id < member->rest.closer; id++)
            calls += is_of_sort(c, id, part->sort);
        member->calls_per_piece = MAX(calls / (part->pieces_left - 1), 1);
    }
}

struct span stint_span(const struct run_graph *graph, struct stint stint)
{
    time_ns from = graph->stages.at[stint.opener].span.to;
    return (struct span){from, MAX(from, graph->stages.at[stint.closer - 1].span.to)};
}

static time_ns computing_of(const struct cutter *c, struct stint stint)
{
    time_ns time = 0;
    for (const struct stage *stage = c->graph->stages.at + stint.opener + 1;
         stage < c->graph->stages.at + stint.closer; stage++)
        time += stage->kind == STAGE_COMPUTING ? span_length(stage->span) : 0;
    return time;
}

/* The same for phases in which the same sorts of call lie around each rank's work. */
static uint64_t key_of(struct cutter *c, const struct part *part)
{
    const struct stage *stages = c->graph->stages.at;
    uint64_t key = part->is_by_team;
    for (size_t i = 0; i < part->count; i++) {
        struct stint stint = c->members.at[part->first + i].rest;
        bool has_stack = c->stack_of && stint.closer < c->graph->first_meeting && c->stack_of[stint.closer] != 0;
        key += key_mix(stages[stint.opener].operation, has_stack ? c->stack_of[stint.closer] : stages[stint.closer].operation);
        if (i == 0 && operation_is_collective(stages[stint.closer].operation))
            key += stack_key(&c->keys, stages[stint.closer].call);
    }
    return key;
}

static void add_phase(struct cutter *c, const struct part *part)
{
    struct phases *phases = c->phases;
    const struct member *members = c->members.at + part->first;
    struct stint busiest = members->rest;
    time_ns longest = -1;
    for (size_t i = 0; i < part->count; i++) {
        time_ns time = computing_of(c, members[i].rest);
        busiest = time > longest ? members[i].rest : busiest;
        longest = MAX(longest, time);
    }
    const struct timeline *line = &c->graph->timelines[c->graph->facts->rank_lanes.at[busiest.rank]];
    if (part->count < 2 || (longest == 0 && line->rank_computing.at == line->computing.at))
        return;
    uint32_t *kind = pair_map_at_wide(&c->kind_of, key_of(c, part));
    if (*kind == NO_ID) {
        *kind = (uint32_t)phases->kinds.count;
        ARRAY_PUSH(phases->kinds, (struct phase_kind){busiest.closer < line->stages.last ? c->graph->stages.at[busiest.closer].call : NO_STATE, part->is_by_team});
    }
    ARRAY_PUSH(phases->list, (struct phase){(uint32_t)phases->stints.count, *kind});
    for (size_t i = 0; i < part->count; i++)
        ARRAY_PUSH(phases->stints, members[i].rest);
}

static uint32_t team_at(const struct cutter *c, size_t member)
{
    return c->phases->teams.team_of[c->members.at[member].rest.rank];
}

/* Of the members from there on. One that cannot be cut is a phase, or else a phase for each team
 * and one for all. */
static void begin_part(struct cutter *c, size_t first)
{
    struct part part = {.first = first, .count = c->members.count - first};
    choose_cut(c, &part);
    part.is_by_team = part.pieces_left == 0 && team_at(c, first) != team_at(c, c->members.count - 1);
    if (part.pieces_left > 0 || part.is_by_team) {
        ARRAY_PUSH(c->parts, part);
        return;
    }
    add_phase(c, &part);
    c->members.count = first;
}

static void take_piece(struct cutter *c, struct part *part)
{
    part->pieces_left--;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        struct member piece = c->members.at[i];
        uint32_t end = piece.rest.opener;
        if (part->sort == AFTER_WORK)
            end = end_of_work(c, piece.rest, end);
        for (uint32_t calls = 0; part->sort != AFTER_WORK && part->pieces_left > 0 && calls < piece.calls_per_piece;)
            calls += is_of_sort(c, ++end, part->sort);
        piece.rest.closer = part->pieces_left > 0 ? end : piece.rest.closer;
        c->members.at[i].rest.opener = end;
        ARRAY_PUSH(c->members, piece);
    }
}

static void take_team(struct cutter *c, struct part *part)
{
    uint32_t size = c->phases->teams.list.at[team_at(c, part->first + part->members_done)].size;
    for (uint32_t i = 0; i < size; i++) {
        struct member member = c->members.at[part->first + part->members_done++];
        ARRAY_PUSH(c->members, member);
    }
}

static void step(struct cutter *c)
{
    struct part *part = &ARRAY_LAST(c->parts);
    size_t first = c->members.count;
    if (part->is_by_team ? part->members_done < part->count : part->pieces_left > 0) {
        (part->is_by_team ? take_team : take_piece)(c, part);
        begin_part(c, first);
        return;
    }
    if (part->is_by_team)
        add_phase(c, part);
    c->members.count = part->first;
    c->parts.count--;
}

/* From Init to Finalize. */
static struct stint whole_run_of(const struct run_graph *graph, uint32_t rank)
{
    struct index_range lane = graph_lane(graph, graph->facts->rank_lanes.at[rank]);
    struct stint stint = {rank, (uint32_t)lane.first, (uint32_t)lane.last};
    const struct timeline *line = &graph->timelines[graph->facts->rank_lanes.at[rank]];
    while (line->has_init && stint.opener + 1 < stint.closer &&
           graph->stages.at[stint.opener + 1].span.from < line->active.from)
        stint.opener++;
    while (stint.closer > stint.opener + 1 &&
           (graph->stages.at[stint.closer - 1].span.to > line->active.to ||
            graph->stages.at[stint.closer - 1].purpose == FOR_SHUT_DOWN))
        stint.closer--;
    return stint;
}

static double least_work_of(const struct run_graph *graph, uint32_t rank)
{
    const double part_of_typical = 0.05;
    struct octaves lengths = {0};
    ARRAY_EACH (interval, graph->timelines[graph->facts->rank_lanes.at[rank]].computing)
        octaves_add(&lengths, (double)span_length(interval_span(interval)));
    return part_of_typical * octaves_quantile(&lengths, 0.5);
}

struct phases *phases_find(const struct run_graph *graph, struct watch *watch)
{
    struct phases *phases = NEW(struct phases, 1);
    struct cutter c = {.graph = graph, .phases = phases, .least_work = NEW(double, graph->facts->rank_lanes.count), .keys = {graph->trace}};
    phases->teams = teams_find(graph);
    for (unsigned sort = 0; sort < FIRST_STACK; sort++)
        ARRAY_PUSH(c.tallies, (struct tally){.operation = (uint8_t)(sort == AFTER_WORK ? OP_NONE : sort)});
    if (trace_site_count(graph->trace) > 0 && !graph->trace->is_replay)
        sort_by_stacks(&c);
    const struct teams *teams = &phases->teams;
    for (size_t i = 0, steps = 0; i < teams->members.count && !watch->is_stopped; i++) {
        uint32_t rank = teams->members.at[i];
        c.least_work[rank] = least_work_of(graph, rank);
        ARRAY_PUSH(c.members, (struct member){whole_run_of(graph, rank), 0});
        if (i + 1 < teams->members.count &&
            teams->group_of[teams->members.at[i + 1]] == teams->group_of[rank])
            continue;
        for (begin_part(&c, 0); c.parts.count > 0 && watch_loop(watch, steps, steps + 1); steps++)
            step(&c);
    }
    ARRAY_PUSH(phases->list, (struct phase){(uint32_t)phases->stints.count, 0});
    ARRAY_FREE(c.parts);
    ARRAY_FREE(c.tallies);
    ARRAY_FREE(c.common);
    memory_free(c.stack_of);
    memory_free(c.least_work);
    ARRAY_FREE(c.members);
    ARRAY_FREE(c.keys.frames);
    pair_map_free(&c.kind_of);
    return phases;
}

void phases_free(struct phases *phases)
{
    if (!phases)
        return;
    teams_free(&phases->teams);
    ARRAY_FREE(phases->list);
    ARRAY_FREE(phases->stints);
    ARRAY_FREE(phases->kinds);
    memory_free(phases);
}
