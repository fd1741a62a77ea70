/* The steps of each action. */
#include "simulate/engine_internal.h"

#include "base/numeric.h"

/* No line of a trace can give this tag. */
enum { ISENDRECV_TAG = INT32_MIN };

static void add_step(struct rank *rank, enum step_kind kind, double amount)
{
    ARRAY_PUSH(rank->steps, (struct step_plan){.kind = kind, .amount = amount});
}

/* An Isendrecv is one request with two ends. SimGrid's wait names it by its source and destination,
 * each less 1, and by a tag that the call itself does not record. */
static struct request_name isendrecv_name(int32_t rank, int32_t source, int32_t destination)
{
    return (struct request_name){rank, MAX(source, -1), MAX(destination, -1), ISENDRECV_TAG};
}

struct request_name calls_request_name(const struct action *action, int32_t rank,
                                       struct message message)
{
    return action->kind == ACTION_SENDRECV
               ? isendrecv_name(rank, action->source - 1, action->destination - 1)
               : (struct request_name){rank, message.source, message.destination, message.tag};
}

static void add_post(struct engine *e, int32_t id, enum step_kind kind)
{
    struct rank *rank = &e->ranks[id];
    const struct action *action = &rank->action;
    bool pending = operations[action->call].nonblocking;
    int32_t peer = kind == STEP_SEND ? action->destination : action->source;
    bool is_copy =
        action->kind == ACTION_SENDRECV && action->source == id && action->destination == id;
    if (peer != NOBODY && !is_copy)
        ARRAY_PUSH(rank->steps,
                   (struct step_plan){.kind = kind,
                                      .peer = peer,
                                      .tag = action->tag,
                                      .blocking = !pending && action->kind == ACTION_SEND,
                                      .pending = pending,
                                      .bytes = kind == STEP_SEND ? action_bytes(action)
                                                                 : action->room_bytes});
    else if (pending && action->kind == ACTION_SENDRECV) /* its wait still takes two ends */
        pending_add(
            &e->pending,
            (struct pending_request){NO_ID, calls_request_name(action, id, (struct message){0})},
            false);
}

/* Any rank may post an end that has an identity. */
static void plan_known_end(struct rank *rank)
{
    const struct action *action = &rank->action;
    struct operation_info info = operations[action->call];
    ARRAY_PUSH(rank->steps,
               (struct step_plan){.kind = action->kind == ACTION_SEND ? STEP_SEND : STEP_RECEIVE,
                                  .tag = action->tag,
                                  .blocking = info.family == FAMILY_SEND && !info.nonblocking,
                                  .bytes = action_bytes(action)});
}

static void plan_message(struct engine *e, int32_t id)
{
    struct rank *rank = &e->ranks[id];
    const struct action *action = &rank->action;
    if (action->probes && action->source != NOBODY) {
        add_step(rank, STEP_POLL, 0);
        add_step(rank, STEP_PROBE, 0);
    }
    if (action->kind != ACTION_RECEIVE)
        add_post(e, id, STEP_SEND);
    if (action->kind != ACTION_SEND)
        add_post(e, id, STEP_RECEIVE);
}

static bool take_pending(struct engine *e, int32_t id, struct pending_request *taken)
{
    const struct action *action = &e->ranks[id].action;
    if (action->takes_latest)
        return pending_take_latest(&e->pending, id, taken);
    struct request_name name = {id, action->source, action->destination, action->tag};
    bool is_of_collective = action->tag < 0 && action->tag != ANY_TAG;
    return pending_take_named(&e->pending, name, taken) ||
           (!is_of_collective &&
            pending_take_named(&e->pending, isendrecv_name(id, action->source, action->destination),
                               taken));
}

static void await_pending(struct engine *e, int32_t id)
{
    struct pending_request taken;
    while (pending_take_oldest(&e->pending, id, &taken))
        if (taken.request != NO_ID)
            messages_await(e, id, taken.request);
}

/* A negative partner or tag stands for a request that was never posted here, such as a
 * collective's. */
static void await_named(struct engine *e, int32_t id)
{
    const struct action *action = &e->ranks[id].action;
    struct pending_request taken = {.request = NO_ID};
    if (!take_pending(e, id, &taken) && action->source >= 0 && action->destination >= 0 &&
        action->tag >= 0)
        observe_problem(e, id, e->now,
                        (struct problem){.kind = ANOMALY_UNMATCHED_WAIT, .origin = action->origin});
    if (taken.request != NO_ID)
        messages_await(e, id, taken.request);
    if (taken.name.tag == ISENDRECV_TAG && pending_take_named(&e->pending, taken.name, &taken) &&
        taken.request != NO_ID)
        messages_await(e, id, taken.request);
}

static struct planner planner_for(struct engine *e, int32_t id)
{
    const struct action *action = &e->ranks[id].action;
    struct group group =
        action->group.members ? action->group : (struct group){NULL, e->rank_count, id};
    return (struct planner){.steps = &e->ranks[id].steps,
                            .config = e->setup.config,
                            .members = group.members,
                            .self = group.self,
                            .size = group.size,
                            .only_posts = action->request != OWN_REQUEST};
}

static void plan_collective_call(struct engine *e, int32_t id)
{
    struct rank *rank = &e->ranks[id];
    plan_collective(planner_for(e, id), &rank->action);
    if (rank->action.flops > 0) {
        add_step(rank, STEP_BEGIN_COMPUTING, 0);
        add_step(rank, STEP_COMPUTE, rank->action.flops);
        add_step(rank, STEP_END_COMPUTING, 0);
    }
}

static void plan_action(struct engine *e, int32_t id)
{
    struct rank *rank = &e->ranks[id];
    enum action_kind kind = rank->action.kind;
    if (kind == ACTION_COMPUTE) {
        add_step(rank, STEP_COMPUTE, e->setup.config->computes ? rank->action.flops : 0);
    } else if (kind == ACTION_INIT) {
        add_step(rank, STEP_SLEEP, e->setup.config->init_seconds);
    } else if (kind == ACTION_SLEEP) {
        add_step(rank, STEP_SLEEP, rank->action.seconds);
    } else if (kind == ACTION_SUSPEND) {
        add_step(rank, STEP_SUSPEND, 0);
    } else if (kind == ACTION_COMPLETE) {
        for (size_t i = 0; i < rank->action.awaited_count; i++)
            messages_await_held(e, id, rank->action.awaited[i]);
    } else if ((kind == ACTION_SEND || kind == ACTION_RECEIVE) && rank->action.identity > 0) {
        plan_known_end(rank);
    } else if (kind == ACTION_SEND || kind == ACTION_RECEIVE || kind == ACTION_SENDRECV) {
        plan_message(e, id);
    } else if (kind == ACTION_WAIT) {
        await_named(e, id);
    } else if (kind == ACTION_TEST && take_pending(e, id, &rank->tested) &&
               rank->tested.request != NO_ID) {
        add_step(rank, STEP_SLEEP, e->tests * e->setup.config->test_seconds);
        add_step(rank, STEP_TEST, 0);
    } else if (kind == ACTION_WAITALL) {
        await_pending(e, id);
    } else if (kind == ACTION_WAITANY) {
        add_step(rank, STEP_CHOOSE, 0);
    } else if (action_is_collective(kind)) {
        plan_collective_call(e, id);
    }
}

/* At the end of its file a rank waits for the requests that are left. */
static void plan_ending(struct engine *e, int32_t id)
{
    e->ranks[id].finalized = true;
    await_pending(e, id);
    add_step(&e->ranks[id], STEP_AWAIT, 0);
    if (e->setup.config->final_barrier)
        plan_barrier(planner_for(e, id));
}

bool calls_begin_next(struct engine *e, int32_t id)
{
    struct rank *rank = &e->ranks[id];
    rank->steps.count = rank->next_step = 0;
    if (rank->finalized)
        return false;
    if (e->setup.program.next_action(e->setup.program.context, id, e->now, &rank->action)) {
        e->actions_begun++;
        plan_action(e, id);
        if (rank->action.is_last && rank->action.kind == ACTION_FINALIZE)
            plan_ending(e, id);
    } else {
        plan_ending(e, id);
        if (rank->awaited.count == 0 && !e->setup.config->final_barrier)
            return false;
        rank->action = (struct action){
            .kind = ACTION_FINALIZE, .call = OP_FINALIZE, .origin = rank->action.origin};
    }
    if (rank->action.request == OWN_REQUEST)
        add_step(rank, STEP_AWAIT, 0);
    if (e->setup.observer.enter)
        rank->call = e->setup.observer.enter(e->setup.observer.context, id, e->now, &rank->action);
    return true;
}
