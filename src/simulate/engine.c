/* The event loop. */
#include "base/numeric.h"
#include "simulate/engine_internal.h"

#include <assert.h>

#include <float.h>

/* SimGrid ends together the delays that end less than this apart. */
static const double timer_precision = 1e-9;

void engine_wake(struct engine *e, int32_t rank)
{
    e->under_way++;
    ARRAY_PUSH(e->ready, rank);
}

void engine_fail(struct engine *e, struct origin origin)
{
    e->failed = true;
    e->fault = origin;
}

void engine_set_timer(struct engine *e, double delay, uint32_t owner)
{
    e->under_way++;
    timers_set(&e->timers, fmin(e->now + delay, DBL_MAX), owner);
}

void engine_start_flow(struct engine *e, const struct demand *demand, double work,
                       double efficiency, uint32_t owner)
{
    e->under_way++;
    sharing_start(e->sharing, demand, work, efficiency, owner);
}

static void deliver(struct engine *e, uint32_t owner,
                    void (*to_send)(struct engine *e, uint32_t send))
{
    assert(e->under_way > 0);
    e->under_way--;
    if (owner & FOR_SEND)
        to_send(e, owner - FOR_SEND);
    else
        engine_wake(e, (int32_t)owner);
}

static void refuse_time(struct engine *e, uint32_t owner)
{
    error_set(e->err, "this would end after more than 126 years, which is beyond the limit");
    engine_fail(e, owner & FOR_SEND ? e->requests.at[owner - FOR_SEND].origin
                                    : e->ranks[owner].action.origin);
}

/* False when nothing is under way. */
static bool advance(struct engine *e)
{
    double timer = timers_first(&e->timers);
    double next = fmin(timer, sharing_next_finish(e->sharing, e->now));
    if (e->under_way == 0)
        return false;
    if (next > (double)TIME_MAX / 1e9) {
        refuse_time(e, next == timer ? timers_take(&e->timers)
                                     : sharing_take_finished(e->sharing, next));
        return false;
    }
    e->now = next;
    for (uint32_t owner; (owner = sharing_take_finished(e->sharing, next)) != NO_ID;)
        deliver(e, owner, messages_arrive);
    while (timers_first(&e->timers) - next < timer_precision)
        deliver(e, timers_take(&e->timers), messages_end_latency);
    return true;
}

static void start_ranks(struct engine *e)
{
    for (int32_t rank = 0; rank < e->rank_count; rank++) {
        const struct rank_start *start = &e->setup.starts[rank];
        if (start->delay_flops > 0) {
            e->ranks[rank].action.origin = start->origin;
            ARRAY_PUSH(e->ranks[rank].steps,
                       (struct step_plan){.kind = STEP_COMPUTE, .amount = start->delay_flops});
        }
        engine_wake(e, rank);
    }
}

static void wake_resumed(struct engine *e)
{
    id_list *resumed = e->setup.program.resumed;
    for (; resumed && resumed->count > 0; resumed->count--)
        engine_wake(e, (int32_t)ARRAY_LAST(*resumed));
}

static void tear_down(struct engine *e)
{
    for (int32_t rank = 0; rank < e->rank_count; rank++) {
        ARRAY_FREE(e->ranks[rank].steps);
        ARRAY_FREE(e->ranks[rank].awaited);
    }
    memory_free(e->ranks);
    ARRAY_FREE(e->ready);
    timers_free(&e->timers);
    ARRAY_FREE(e->requests);
    ARRAY_FREE(e->spare_requests);
    memory_free(e->held);
    memory_free(e->unmatched);
    sharing_free(e->sharing);
    network_free(&e->network);
    matcher_free(e->matcher);
    pending_free(&e->pending);
}

/* A turn is a round of the loop, or one rank's part in it: thousands of ranks can be ready at once,
 * each with routes to search. */
static bool may_go_on(struct engine *e)
{
    enum { TURNS_PER_REPORT = 64 }; /* a report reads the clock, which costs as much as a turn */
    if (++e->turns % TURNS_PER_REPORT == 0 && !e->stopped) {
        double all = (double)MAX(e->setup.program.action_count, 1);
        e->stopped =
            !progress_report(e->setup.progress,
                             (struct progress_update){.work = "Replaying",
                                                      .fraction = (double)e->actions_begun / all});
    }
    return !e->failed && !e->stopped;
}

enum run_result engine_run(const struct setup *setup, struct origin *fault, struct error *err)
{
    struct sharing *sharing = sharing_new();
    struct engine e = {
        .setup = *setup,
        .rank_count = setup->program.ranks,
        .ranks = NEW(struct rank, (size_t)setup->program.ranks),
        .sharing = sharing,
        .network = {.platform = setup->platform, .config = setup->config, .sharing = sharing},
        .matcher = matcher_new(),
        .pending = pending_new(setup->program.ranks),
        .held = NEW(uint32_t, (size_t)setup->program.request_count + 1),
        .unmatched = NEW(uint32_t, (size_t)setup->program.message_count + 1),
        .tests = 1,
        .probes = 1,
        .err = err};
    start_ranks(&e);
    do {
        for (size_t i = 0; i < e.ready.count && may_go_on(&e); i++) {
            e.under_way--;
            execute_rank(&e, e.ready.at[i]);
            wake_resumed(&e);
        }
        e.ready.count = 0;
    } while (may_go_on(&e) && advance(&e));
    if (!e.stopped && !e.failed)
        report_leftovers(&e);
    tear_down(&e);
    *fault = e.fault;
    return e.failed ? RUN_FAILED : e.stopped ? RUN_STOPPED : RUN_ENDED;
}
