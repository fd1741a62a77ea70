/* A team is the ranks that make the call before which most computing lies. Those that are left form
 * further teams in the same way. */
#include "predict/teams.h"

#include "base/union_find.h"
#include "model/query/site.h"

/* A team of servers has less than one in so many of its group's ranks. */
enum { RANKS_FOR_A_SERVER = 3 };

/* One rank's calls of one operation at one site, and of a collective, among so many ranks. */
struct habit {
    uint32_t symbol;
    bool is_collective;
    double computing; /* before them */
};

typedef ARRAY(struct habit) habit_list;

struct team_search {
    const struct run_graph *graph;
    struct teams teams;
    struct pair_map symbols;
    habit_list *habits; /* by rank */
    bool *is_master;    /* by rank */
};

static uint32_t rank_of_call(const struct team_search *s, struct state_ref call)
{
    return teams_rank_of(&s->teams, s->graph->trace, call);
}

/* A Finalize or a Comm_split joins no ranks in their work. Ranks that exchange nothing at all are
 * compared with each other, and so are all where the trace hides their messages. */
static void find_groups(struct team_search *s)
{
    const struct mpi_facts *facts = s->graph->facts;
    uint32_t count = (uint32_t)facts->rank_lanes.count;
    uint32_t *parents = s->teams.group_of = union_find_new(count);
    uint32_t *sizes = NEW(uint32_t, count);
    ARRAY_EACH (pair, s->graph->similar_messages)
        if (s->teams.index_of[pair->ends[SEND]] != NO_ID &&
            s->teams.index_of[pair->ends[RECEIVE]] != NO_ID)
            union_find_join(parents, s->teams.index_of[pair->ends[SEND]],
                            s->teams.index_of[pair->ends[RECEIVE]]);
    ARRAY_EACH (signal, facts->signals)
        union_find_join(parents, rank_of_call(s, signal->from), rank_of_call(s, signal->to));
    ARRAY_EACH (collective, facts->collectives)
        for (uint32_t i = 1; i < collective->member_count &&
                             (operations[collective->operation].family != FAMILY_MAY_SYNCHRONISE ||
                              collective->operation == OP_WIN_FENCE);
             i++)
            union_find_join(parents, rank_of_call(s, mpi_member(facts, *collective, 0).post),
                            rank_of_call(s, mpi_member(facts, *collective, i).post));
    for (uint32_t rank = 0; rank < count; rank++)
        sizes[union_find_root(parents, rank)]++;
    for (uint32_t rank = 0, loner = NO_ID; rank < count; rank++) {
        if (sizes[rank] == 1 || graph_is_unreliable(s->graph)) {
            loner = MIN(loner, rank);
            union_find_join(parents, loner, rank);
        }
    }
    for (uint32_t rank = 0; rank < count; rank++) {
        parents[rank] = union_find_root(parents, rank);
        s->teams.group_count += parents[rank] == rank;
    }
    memory_free(sizes);
}

static uint32_t symbol_of(struct team_search *s, const struct stage *stage)
{
    const struct trace *trace = s->graph->trace;
    uint32_t among = operation_is_collective(stage->operation)
                         ? trace_call_details(trace, stage->call).communicator
                         : NO_ID;
    uint32_t size = among == NO_ID ? 0 : trace_communicator(trace, among).member_count;
    uint32_t *symbol = pair_map_at(&s->symbols, size * OPERATION_COUNT + stage->operation,
                                   site_shared_id(trace, stage->call));
    *symbol = *symbol == NO_ID ? (uint32_t)s->symbols.used - 1 : *symbol;
    return *symbol;
}

static void read_habits(struct team_search *s, uint32_t rank)
{
    uint32_t container = s->graph->facts->rank_lanes.at[rank];
    struct index_range lane = graph_lane(s->graph, container);
    struct pair_map own = {0};
    double computing = 0;
    for (const struct stage *stage = s->graph->stages.at + lane.first;
         stage < s->graph->stages.at + lane.last; stage++) {
        computing += stage->kind == STAGE_COMPUTING ? (double)span_length(stage->span) : 0;
        if (!stage->synchronises || stage->purpose == FOR_THREADS ||
            stage->purpose == FOR_SHUT_DOWN)
            continue;
        uint32_t symbol = symbol_of(s, stage);
        uint32_t *index = pair_map_at(&own, symbol, 0);
        if (*index == NO_ID) {
            *index = (uint32_t)s->habits[rank].count;
            ARRAY_PUSH(s->habits[rank],
                       (struct habit){symbol, operation_is_collective(stage->operation), 0});
        }
        s->habits[rank].at[*index].computing += computing;
        computing = 0;
    }
    pair_map_free(&own);
}

struct symbol_sum {
    double computing;
    bool is_of_team;
};

/* The last rank of a pipeline never sends, but it receives as the others do. */
static bool belongs(const struct team_search *s, uint32_t rank, const struct symbol_sum *sums)
{
    const struct habit *heaviest = NULL;
    ARRAY_EACH (habit, s->habits[rank])
        heaviest = !heaviest || habit->computing > heaviest->computing ? habit : heaviest;
    return !heaviest || (!heaviest->is_collective && sums[heaviest->symbol].is_of_team);
}

static void join(struct team_search *s, uint32_t rank)
{
    s->teams.team_of[rank] = (uint32_t)s->teams.list.count - 1;
    ARRAY_LAST(s->teams.list).size++;
    ARRAY_PUSH(s->teams.members, rank);
}

/* Takes one more team out of the ranks, and returns how many are left. */
static size_t form_team(struct team_search *s, uint32_t *ranks, size_t count)
{
    struct symbol_sum *sums = NEW(struct symbol_sum, s->symbols.used + 1);
    size_t top = s->symbols.used;
    size_t left = 0;
    ARRAY_PUSH(s->teams.list, (struct team){0});
    for (size_t i = 0; i < count; i++) {
        ARRAY_EACH (habit, s->habits[ranks[i]]) {
            sums[habit->symbol].computing += habit->computing;
            top = sums[habit->symbol].computing > sums[top].computing ? habit->symbol : top;
        }
    }
    for (size_t i = 0; i < count; i++) {
        bool makes_top = top == s->symbols.used;
        ARRAY_EACH (habit, s->habits[ranks[i]])
            makes_top |= habit->symbol == top;
        ARRAY_EACH (habit, s->habits[ranks[i]])
            sums[habit->symbol].is_of_team |= makes_top;
        if (makes_top)
            join(s, ranks[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (s->teams.team_of[ranks[i]] == NO_ID && belongs(s, ranks[i], sums))
            join(s, ranks[i]);
        if (s->teams.team_of[ranks[i]] == NO_ID)
            ranks[left++] = ranks[i];
    }
    memory_free(sums);
    return left;
}

static void form_teams(struct team_search *s, uint32_t *ranks, size_t count)
{
    size_t first = s->teams.list.count;
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        if (!s->is_master[ranks[i]]) {
            ranks[left++] = ranks[i];
            continue;
        }
        ARRAY_PUSH(s->teams.list, (struct team){0});
        join(s, ranks[i]);
    }
    while (left > 0)
        left = form_team(s, ranks, left);
    for (size_t team = first; team < s->teams.list.count; team++)
        s->teams.list.at[team].serves =
            (size_t)s->teams.list.at[team].size * RANKS_FOR_A_SERVER <= count;
}

enum { WORKS_TOGETHER = 1, SENDS_TO_OTHERS = 2 };

/* A small team that works together and sends its results to the others is a code of its own. */
static void find_servers(struct team_search *s)
{
    const struct mpi_facts *facts = s->graph->facts;
    const uint32_t *team_of = s->teams.team_of;
    if (!s->teams.list.at) /* the trace has no MPI calls */
        return;
    uint8_t *signs = NEW(uint8_t, s->teams.list.count);
    ARRAY_EACH (pair, s->graph->similar_messages) {
        uint32_t from = s->teams.index_of[pair->ends[SEND]];
        uint32_t to = s->teams.index_of[pair->ends[RECEIVE]];
        if (from != NO_ID && to != NO_ID && from != to)
            signs[team_of[from]] |= team_of[from] == team_of[to] ? WORKS_TOGETHER : SENDS_TO_OTHERS;
    }
    ARRAY_EACH (collective, facts->collectives) {
        if (collective->member_count < 2)
            continue;
        uint32_t team = team_of[rank_of_call(s, mpi_member(facts, *collective, 0).post)];
        signs[team] |= collective->member_count <= s->teams.list.at[team].size ? WORKS_TOGETHER : 0;
    }
    for (size_t team = 0; team < s->teams.list.count; team++)
        s->teams.list.at[team].serves &= signs[team] != (WORKS_TOGETHER | SENDS_TO_OTHERS);
    memory_free(signs);
}

static int compare_keys(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void form_teams_of_groups(struct team_search *s)
{
    size_t count = s->graph->facts->rank_lanes.count;
    uint64_t *keys = NEW(uint64_t, count);
    uint32_t *ranks = NEW(uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        keys[rank] = (uint64_t)s->teams.group_of[rank] << 32 | rank;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t first = 0, last = 0; first < count; first = last) {
        for (; last < count && keys[last] >> 32 == keys[first] >> 32; last++)
            ranks[last - first] = (uint32_t)keys[last];
        form_teams(s, ranks, last - first);
    }
    memory_free(ranks);
    memory_free(keys);
}

struct teams teams_find(const struct run_graph *graph)
{
    const struct mpi_facts *facts = graph->facts;
    uint32_t containers = trace_container_count(graph->trace);
    struct team_search s = {.graph = graph,
                            .teams = {.team_of = memory_no_ids(facts->rank_lanes.count),
                                      .index_of = memory_no_ids(containers)},
                            .habits = NEW(habit_list, facts->rank_lanes.count),
                            .is_master = NEW(bool, facts->rank_lanes.count)};
    for (uint32_t rank = 0; rank < facts->rank_lanes.count; rank++) {
        s.teams.index_of[facts->rank_lanes.at[rank]] = rank;
        read_habits(&s, rank);
    }
    for (uint32_t id = 0; id < containers; id++)
        if (facts->containers[id].rank_lane != NO_ID)
            s.teams.index_of[id] = s.teams.index_of[facts->containers[id].rank_lane];
    for (uint32_t id = 0; graph->master_of && id < containers; id++)
        if (graph->master_of[id] != NO_ID && s.teams.index_of[graph->master_of[id]] != NO_ID)
            s.is_master[s.teams.index_of[graph->master_of[id]]] = true;
    find_groups(&s);
    form_teams_of_groups(&s);
    find_servers(&s);
    pair_map_free(&s.symbols);
    for (size_t rank = 0; rank < facts->rank_lanes.count; rank++)
        ARRAY_FREE(s.habits[rank]);
    memory_free(s.habits);
    memory_free(s.is_master);
    return s.teams;
}

void teams_free(struct teams *teams)
{
    memory_free(teams->group_of);
    memory_free(teams->team_of);
    memory_free(teams->index_of);
    ARRAY_FREE(teams->list);
    ARRAY_FREE(teams->members);
}
