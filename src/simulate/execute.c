/* Carries out a rank's steps. Each function returns whether the rank goes on at once. */
#include "simulate/engine_internal.h"

static bool sleep_for(struct engine *e, int32_t id, double seconds)
{
    if (seconds > 0)
        engine_set_timer(e, seconds, (uint32_t)id);
    return seconds <= 0;
}

static uint32_t host_of(const struct engine *e, int32_t id)
{
    return e->setup.starts[id].host;
}

static bool compute(struct engine *e, int32_t id, double flops)
{
    if (flops > 0)
        engine_start_flow(e, network_processor(&e->network, host_of(e, id)), flops, 1,
                          (uint32_t)id);
    return flops <= 0;
}

/* A step with an overhead runs twice: to sleep it off, and then to do its work. */
static bool has_paid(struct engine *e, int32_t id, double overhead)
{
    struct rank *rank = &e->ranks[id];
    rank->paid_overhead = !rank->paid_overhead && !sleep_for(e, id, overhead);
    rank->next_step -= rank->paid_overhead;
    return !rank->paid_overhead;
}

static bool send(struct engine *e, int32_t id, const struct step_plan *step)
{
    if (!has_paid(e, id, messages_send_overhead(e, id, step)))
        return false;
    messages_post(e, id, step);
    return true;
}

static bool await(struct engine *e, int32_t id, bool in_order)
{
    struct rank *rank = &e->ranks[id];
    if (!rank->waiting)
        rank->waiting_since = e->now;
    rank->waiting = true;
    rank->blocked = rank->missing > 0;
    rank->next_step -= rank->blocked;
    if (rank->blocked || !has_paid(e, id, messages_paid_at(e, id, in_order) - e->now))
        return false;
    rank->waiting = false;
    messages_collect(e, id);
    return true;
}

static bool choose(struct engine *e, int32_t id)
{
    struct rank *rank = &e->ranks[id];
    struct pending_request taken;
    bool found = pending_take_oldest_done(&e->pending, id, &taken);
    if (found)
        messages_await(e, id, taken.request);
    rank->choosing = !found && pending_has_request(&e->pending, id);
    rank->next_step -= rank->choosing;
    return !rank->choosing;
}

static bool start_polling(struct engine *e, int32_t id)
{
    e->ranks[id].probing = true;
    e->polling++;
    return compute(e, id,
                   e->probes * e->setup.config->probe_seconds *
                       e->setup.platform->nodes.at[host_of(e, id)].speed);
}

/* Whether anything but probes that find nothing is still going on. Every probe asks, so the search
 * starts where the last one ended. */
static bool can_change(struct engine *e)
{
    if (e->under_way > e->polling)
        return true;
    for (int32_t tried = 0; tried < e->rank_count; tried++) {
        if (e->ranks[e->lucky_prober].probing && messages_probe(e, e->lucky_prober))
            return true;
        e->lucky_prober = (e->lucky_prober + 1) % e->rank_count;
    }
    return false;
}

static bool probe(struct engine *e, int32_t id)
{
    struct rank *rank = &e->ranks[id];
    e->polling--;
    if (messages_probe(e, id)) {
        rank->probing = false;
        e->probes = 1;
        return true;
    }
    e->probes += e->setup.config->backs_off;
    rank->next_step -= 2;
    return can_change(e);
}

/* A request that has ended leaves a marker, which a later wait or test takes for nothing. */
static bool test(struct engine *e, int32_t id)
{
    struct pending_request taken = e->ranks[id].tested;
    bool done = e->requests.at[taken.request].done;
    e->tests = done ? 1 : e->tests + e->setup.config->backs_off;
    if (done) {
        messages_await(e, id, taken.request);
        taken.request = NO_ID;
    }
    pending_add(&e->pending, taken, false);
    return true;
}

static bool begin_computing(struct engine *e, int32_t id)
{
    const struct action *collective = &e->ranks[id].action;
    struct action computing = {
        .kind = ACTION_COMPUTE, .origin = collective->origin, .flops = collective->flops};
    e->setup.observer.enter(e->setup.observer.context, id, e->now, &computing);
    return true;
}

static bool take_step(struct engine *e, int32_t id, const struct step_plan *step)
{
    switch (step->kind) {
    case STEP_SEND:
        return send(e, id, step);
    case STEP_RECEIVE:
        messages_post(e, id, step);
        return true;
    case STEP_AWAIT:
    case STEP_AWAIT_IN_ORDER:
        return await(e, id, step->kind == STEP_AWAIT_IN_ORDER);
    case STEP_CHOOSE:
        return choose(e, id);
    case STEP_COMPUTE:
        return compute(e, id, step->amount);
    case STEP_BEGIN_COMPUTING:
        return begin_computing(e, id);
    case STEP_END_COMPUTING:
        e->setup.observer.leave(e->setup.observer.context, id, e->now);
        return true;
    case STEP_SLEEP:
        return sleep_for(e, id, step->amount);
    case STEP_SUSPEND:
        return false;
    case STEP_POLL:
        return start_polling(e, id);
    case STEP_PROBE:
        return probe(e, id);
    default:
        return test(e, id);
    }
}

void execute_rank(struct engine *e, int32_t id)
{
    struct rank *rank = &e->ranks[id];
    do {
        while (rank->next_step < rank->steps.count)
            if (!take_step(e, id, &rank->steps.at[rank->next_step++]) || e->failed)
                return;
        if (rank->in_action && e->setup.observer.leave)
            e->setup.observer.leave(e->setup.observer.context, id, e->now);
        rank->in_action = calls_begin_next(e, id);
    } while (rank->in_action);
    rank->finished = true;
    if (e->setup.observer.finish)
        e->setup.observer.finish(e->setup.observer.context, id, e->now);
}
