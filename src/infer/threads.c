/* Finds the time in which a thread waits for other threads of its rank, and what ends each wait.
 * Tracers record the regions of OpenMP and pthreads, but seldom which thread woke which. */
#include "infer/steps.h"

#include "base/search.h"

#include <strings.h>

enum sync { SYNC_NONE, SYNC_PARALLEL, SYNC_BARRIER, SYNC_JOIN, SYNC_BLOCKS };

/* A lock that is free, or the gap between two regions, takes less than this. */
enum { SHORTEST_WAIT_NS = 2000 };

/* How the names of Score-P, TAU, EZTrace and our Paraver reader begin. The first row that fits
 * counts. */
static const struct {
    const char *start;
    enum sync sync;
} names[] = {
    {"!$omp parallel", SYNC_PARALLEL},
    {"OpenMP parallel", SYNC_PARALLEL},
    {"OpenMP_Parallel", SYNC_PARALLEL},
    {"OpenMP_Implicit_Task", SYNC_PARALLEL},
    {"!$omp implicit barrier", SYNC_BARRIER},
    {"!$omp barrier", SYNC_BARRIER},
    {"OpenMP implicit barrier", SYNC_BARRIER},
    {"OpenMP barrier", SYNC_BARRIER},
    {"OpenMP_Sync_Region_Barrier", SYNC_BARRIER},
    {"pthread_barrier_wait", SYNC_BARRIER},
    {"pthread_join", SYNC_JOIN},
    {"!$omp critical sblock", SYNC_NONE},
    {"!$omp ordered sblock", SYNC_NONE},
    {"!$omp critical", SYNC_BLOCKS},
    {"!$omp ordered", SYNC_BLOCKS},
    {"!$omp taskwait", SYNC_BLOCKS},
    {"OpenMP_Sync_Region_Task", SYNC_BLOCKS},
    {"omp_set_lock", SYNC_BLOCKS},
    {"omp_set_nest_lock", SYNC_BLOCKS},
    {"pthread_cond_wait", SYNC_BLOCKS},
    {"pthread_cond_timedwait", SYNC_BLOCKS},
    {"pthread_mutex_lock", SYNC_BLOCKS},
    {"pthread_spin_lock", SYNC_BLOCKS},
    {"sem_wait", SYNC_BLOCKS},
    {"Thread wait", SYNC_BLOCKS},
};

typedef ARRAY(struct thread_wait) thread_wait_list;

struct thread {
    uint32_t container;
    thread_wait_list waits;
    size_t next_barrier; /* among its waits */
};

/* The threads of one rank. The first is its main thread. */
struct team {
    ARRAY(struct thread) threads;
    uint32_t barrier_count;
};

struct thread_search {
    const struct trace *trace;
    struct mpi_facts *facts;
    uint8_t *syncs; /* by value */
    ARRAY(struct team) teams;
    bool records_functions; /* on worker threads, so a worker that is in no state is idle */
};

static enum sync sync_of(const struct value *value)
{
    enum { ROLE_PARALLEL = 5, ROLE_BARRIER = 15, ROLE_IMPLICIT_BARRIER = 16 }; /* OTF2's numbers */
    if (value->role != VALUE_FUNCTION)
        return SYNC_NONE;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strncasecmp(value->name, names[i].start, strlen(names[i].start)) == 0)
            return names[i].sync;
    if (value->region.role == ROLE_BARRIER || value->region.role == ROLE_IMPLICIT_BARRIER)
        return SYNC_BARRIER;
    return value->region.role == ROLE_PARALLEL ? SYNC_PARALLEL : SYNC_NONE;
}

static const struct track *stack_of(const struct trace *trace, uint32_t container)
{
    return trace_track(trace, trace_container(trace, container)->tracks.at[0]);
}

static bool level_has(const struct thread_search *s, const struct level *level, enum sync least,
                      enum sync most)
{
    for (size_t path = 0; path < level_path_count(level); path++) {
        uint32_t value = level_path(level, path).value;
        if (trace_value(s->trace, value)->role == VALUE_FUNCTION && s->syncs[value] >= least &&
            s->syncs[value] <= most)
            return true;
    }
    return false;
}

/* The last start or end of one of the thread's states, or of its life, up to the time. */
static time_ns last_event(const struct trace *trace, uint32_t container, time_ns at, bool only_end)
{
    struct span life = trace_container(trace, container)->life;
    if (life.to <= at || only_end)
        return life.to <= at ? life.to : TIME_MIN;
    time_ns last = TIME_MIN;
    ARRAY_EACH (id, stack_of(trace, container)->levels) {
        size_t after = level_first_starting(trace_level(trace, *id), at + 1, 0);
        if (after == 0)
            break;
        struct span span = level_span(trace_level(trace, *id), after - 1);
        last = MAX(last, span.to <= at ? span.to : span.from);
    }
    return last;
}

/* The waker is the thread with the last event before the wait ends. An event in the first half of
 * the wait explains too little of it, and does not count. */
static void find_waker(const struct thread_search *s, const struct team *team, uint32_t own,
                       struct thread_wait *wait, bool only_end)
{
    wait->woken_at = span_middle(wait->span);
    if (span_length(wait->span) < SHORTEST_WAIT_NS)
        return;
    ARRAY_EACH (other, team->threads) {
        time_ns at = other->container == own
                         ? TIME_MIN
                         : last_event(s->trace, other->container, wait->span.to, only_end);
        if (at > wait->woken_at) {
            wait->woken_at = at;
            wait->waker = other->container;
        }
    }
}

static bool overlaps_hidden_call(const struct mpi_facts *facts, uint32_t container,
                                 struct span span)
{
    struct index_range range = facts->containers[container].hidden_calls;
    size_t next =
        range.first + LOWER_BOUND(i, range.last - range.first,
                                  facts->hidden_calls.at[range.first + i].span.to <= span.from);
    return next < range.last && facts->hidden_calls.at[next].span.from < span.to;
}

/* Until barriers are numbered, a wait in one has the number 0. */
static void add_wait(const struct thread_search *s, const struct team *team, struct thread *thread,
                     struct thread_wait wait, enum sync sync)
{
    if ((span_length(wait.span) == 0 && sync != SYNC_BARRIER) ||
        overlaps_hidden_call(s->facts, thread->container, wait.span))
        return;
    wait.barrier = sync == SYNC_BARRIER ? 0 : NO_ID;
    wait.waker = sync == SYNC_PARALLEL ? team->threads.at[0].container : NO_ID;
    wait.woken_at = wait.span.to;
    if (sync != SYNC_BARRIER && sync != SYNC_PARALLEL)
        find_waker(s, team, thread->container, &wait, sync == SYNC_JOIN);
    if (sync == SYNC_NONE)
        wait.span.to = wait.woken_at;
    if (sync != SYNC_NONE || wait.waker != NO_ID)
        ARRAY_PUSH(thread->waits, wait);
}

/* A thread may run tasks while it is in a barrier, so only the time around those is waiting. */
static void add_state(const struct thread_search *s, const struct team *team, struct thread *thread,
                      struct state_ref state, const struct level *below)
{
    struct span rest = trace_state_span(s->trace, state);
    enum sync sync = s->syncs[trace_state_value(s->trace, state)];
    struct index_range inner = below ? level_touching(below, rest) : (struct index_range){0};
    for (size_t i = inner.first; i < inner.last; i++) {
        if (level_parent(below, i) != state.index)
            continue;
        add_wait(
            s, team, thread,
            (struct thread_wait){.span = {rest.from, level_span(below, i).from}, .state = state},
            SYNC_BLOCKS);
        rest.from = level_span(below, i).to;
    }
    add_wait(s, team, thread, (struct thread_wait){.span = rest, .state = state}, sync);
}

static void add_sync_states(const struct thread_search *s, const struct team *team,
                            struct thread *thread)
{
    const struct track *stack = stack_of(s->trace, thread->container);
    for (size_t depth = 0; depth < stack->levels.count; depth++) {
        const struct level *level = trace_level(s->trace, stack->levels.at[depth]);
        const struct level *below = depth + 1 < stack->levels.count
                                        ? trace_level(s->trace, stack->levels.at[depth + 1])
                                        : NULL;
        size_t count = level_has(s, level, SYNC_BARRIER, SYNC_BLOCKS) ? level_count(level) : 0;
        for (struct state_ref state = {level->id, 0}; state.index < count; state.index++)
            if (s->syncs[level_value(level, state.index)] >= SYNC_BARRIER &&
                !state_exists(trace_call_around(s->trace, state)))
                add_state(s, team, thread, state, below);
    }
}

/* An OpenMP worker is idle until the main thread forks again. Any other thread is idle in a gap for
 * as long as another thread is seen to keep it waiting. */
static void add_gaps(const struct thread_search *s, const struct team *team, struct thread *thread)
{
    const struct level *top =
        trace_level(s->trace, stack_of(s->trace, thread->container)->levels.at[0]);
    struct span life = trace_container(s->trace, thread->container)->life;
    bool is_worker = thread != team->threads.at && level_has(s, top, SYNC_PARALLEL, SYNC_PARALLEL);
    for (size_t i = 0; i <= level_count(top); i++) {
        struct span gap = {i > 0 ? level_span(top, i - 1).to : life.from,
                           i < level_count(top) ? level_span(top, i).from : life.to};
        add_wait(s, team, thread, (struct thread_wait){.span = gap, .state = NO_STATE},
                 is_worker ? SYNC_PARALLEL : SYNC_NONE);
    }
}

static struct thread_wait *next_barrier(struct thread *thread)
{
    while (thread->next_barrier < thread->waits.count &&
           thread->waits.at[thread->next_barrier].barrier == NO_ID)
        thread->next_barrier++;
    return thread->next_barrier < thread->waits.count ? &thread->waits.at[thread->next_barrier]
                                                      : NULL;
}

/* When the first thread leaves a barrier, all its members have entered it. If only one thread is in
 * it, the others are not recorded. */
static bool number_next_barrier(const struct thread_search *s, struct team *team)
{
    time_ns first_exit = INT64_MAX;
    ARRAY_EACH (thread, team->threads)
        if (next_barrier(thread))
            first_exit = MIN(first_exit, next_barrier(thread)->span.to);
    if (first_exit == INT64_MAX)
        return false;
    size_t members = 0;
    struct thread *last = NULL;
    ARRAY_EACH (thread, team->threads) {
        struct thread_wait *wait = next_barrier(thread);
        if (wait && wait->span.from <= first_exit) {
            wait->barrier = team->barrier_count;
            thread->next_barrier++;
            members++;
            last = thread;
        }
    }
    if (members == 1) {
        last->waits.at[last->next_barrier - 1].barrier = NO_ID;
        find_waker(s, team, last->container, &last->waits.at[last->next_barrier - 1], false);
    }
    team->barrier_count += members > 1;
    return true;
}

static int compare_waits(const void *left, const void *right)
{
    const struct thread_wait *a = left;
    const struct thread_wait *b = right;
    if (a->span.from != b->span.from)
        return COMPARE(a->span.from, b->span.from);
    return a->span.to != b->span.to ? COMPARE(a->span.to, b->span.to)
                                    : state_compare(a->state, b->state);
}

static void search_team(const struct thread_search *s, struct team *team)
{
    ARRAY_EACH (thread, team->threads) {
        add_sync_states(s, team, thread);
        if (s->records_functions && team->threads.count > 1)
            add_gaps(s, team, thread);
        ARRAY_SORT_IF_NEEDED(thread->waits, compare_waits);
    }
    while (number_next_barrier(s, team))
        continue;
}

/* A thread that is first seen while its creator waits for threads was created before that wait. */
static time_ns creation_time(const struct mpi_facts *facts, uint32_t creator, time_ns first_seen)
{
    struct index_range own = facts->containers[creator].thread_waits;
    size_t next =
        own.first + LOWER_BOUND(i, own.last - own.first,
                                facts->thread_waits.at[own.first + i].span.to <= first_seen);
    return next < own.last ? MIN(first_seen, facts->thread_waits.at[next].span.from) : first_seen;
}

static void keep_team(struct mpi_facts *facts, struct team *team)
{
    const struct container *leader = trace_container(facts->trace, team->threads.at[0].container);
    ARRAY_EACH (thread, team->threads) {
        struct container_facts *own = &facts->containers[thread->container];
        struct span life = trace_container(facts->trace, thread->container)->life;
        own->thread_waits.first = facts->thread_waits.count;
        ARRAY_EACH (wait, thread->waits) {
            wait->barrier += wait->barrier != NO_ID ? facts->barrier_count : 0;
            ARRAY_PUSH(facts->thread_waits, *wait);
            if (wait->waker != NO_ID)
                ARRAY_PUSH(facts->handoffs, (struct handoff){wait->woken_at, wait->waker});
        }
        own->thread_waits.last = facts->thread_waits.count;
        if (life.from > leader->life.from) {
            own->creator = team->threads.at[0].container;
            own->created_at = creation_time(facts, own->creator, life.from);
            ARRAY_PUSH(facts->handoffs, (struct handoff){own->created_at, own->creator});
        }
        ARRAY_FREE(thread->waits);
    }
    facts->barrier_count += team->barrier_count;
}

static int compare_handoffs(const void *left, const void *right)
{
    const struct handoff *a = left;
    const struct handoff *b = right;
    return a->container != b->container ? COMPARE(a->container, b->container)
                                        : COMPARE(a->at, b->at);
}

static void index_handoffs(struct mpi_facts *facts)
{
    ARRAY_SORT(facts->handoffs, compare_handoffs);
    for (size_t i = 0; i < facts->handoffs.count; i++) {
        struct index_range *own = &facts->containers[facts->handoffs.at[i].container].handoffs;
        *own = (struct index_range){own->last > 0 ? own->first : i, i + 1};
    }
}

static bool is_thread(const struct trace *trace, const struct container *container)
{
    const char *type = trace_type(trace, container->type)->name;
    return container->tracks.count > 0 && strcmp(type, ACCELERATOR_TYPE) != 0 &&
           strcmp(type, STREAM_TYPE) != 0;
}

/* A rank's threads follow each other in the order of the lanes. */
static void list_teams(struct thread_search *s)
{
    uint32_t rank_lane = NO_ID;
    for (uint32_t position = 0; position < trace_container_count(s->trace); position++) {
        uint32_t id = trace_container_at(s->trace, position);
        if (s->facts->containers[id].rank_lane == NO_ID ||
            !is_thread(s->trace, trace_container(s->trace, id)))
            continue;
        if (s->facts->containers[id].rank_lane != rank_lane)
            ARRAY_PUSH(s->teams, (struct team){0});
        else
            s->records_functions |=
                level_has(s, trace_level(s->trace, stack_of(s->trace, id)->levels.at[0]), SYNC_NONE,
                          SYNC_BLOCKS);
        rank_lane = s->facts->containers[id].rank_lane;
        ARRAY_PUSH(ARRAY_LAST(s->teams).threads, (struct thread){.container = id});
    }
}

void infer_threads(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    struct thread_search s = {
        .trace = trace, .facts = facts, .syncs = NEW(uint8_t, trace_value_count(trace))};
    ARRAY_EACH (value, trace->used_values)
        s.syncs[*value] = (uint8_t)sync_of(trace_value(trace, *value));
    list_teams(&s);
    for (size_t i = 0; i < s.teams.count; i++) {
        if (watch_report(watch, i, s.teams.count))
            search_team(&s, &s.teams.at[i]);
        keep_team(facts, &s.teams.at[i]);
        ARRAY_FREE(s.teams.at[i].threads);
    }
    index_handoffs(facts);
    ARRAY_FREE(s.teams);
    memory_free(s.syncs);
}
