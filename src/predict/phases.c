#include "predict/phases.h"

#include "predict/cuts.h"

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
        bool has_stack =
            c->stack_of && stint.closer < c->graph->first_meeting && c->stack_of[stint.closer] != 0;
        key += key_mix(stages[stint.opener].operation,
                       has_stack ? c->stack_of[stint.closer] : stages[stint.closer].operation);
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
    const struct timeline *line =
        &c->graph->timelines[c->graph->facts->rank_lanes.at[busiest.rank]];
    if (part->count < 2 || (longest == 0 && line->rank_computing.at == line->computing.at))
        return;
    uint32_t *kind = pair_map_at_wide(&c->kind_of, key_of(c, part));
    if (*kind == NO_ID) {
        *kind = (uint32_t)phases->kinds.count;
        ARRAY_PUSH(phases->kinds, (struct phase_kind){busiest.closer < line->stages.last
                                                          ? c->graph->stages.at[busiest.closer].call
                                                          : NO_STATE,
                                                      part->is_by_team});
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
    cutter_choose(c, &part);
    part.is_by_team =
        part.pieces_left == 0 && team_at(c, first) != team_at(c, c->members.count - 1);
    if (part.pieces_left > 0 || part.is_by_team) {
        ARRAY_PUSH(c->parts, part);
        return;
    }
    add_phase(c, &part);
    c->members.count = first;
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
        (part->is_by_team ? take_team : cutter_take_piece)(c, part);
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

struct phases *phases_find(const struct run_graph *graph, struct watch *watch)
{
    struct phases *phases = NEW(struct phases, 1);
    struct cutter c = cutter_begin(graph, phases);
    phases->teams = teams_find(graph);
    const struct teams *teams = &phases->teams;
    for (size_t i = 0, steps = 0; i < teams->members.count && !watch->is_stopped; i++) {
        uint32_t rank = teams->members.at[i];
        ARRAY_PUSH(c.members, (struct member){whole_run_of(graph, rank), 0});
        if (i + 1 < teams->members.count &&
            teams->group_of[teams->members.at[i + 1]] == teams->group_of[rank])
            continue;
        for (begin_part(&c, 0); c.parts.count > 0 && watch_loop(watch, steps, steps + 1); steps++)
            step(&c);
    }
    ARRAY_PUSH(phases->list, (struct phase){(uint32_t)phases->stints.count, 0});
    cutter_free(&c);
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
