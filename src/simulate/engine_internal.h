/* What the engine's own files share. */
#pragma once

#include "base/id_list.h"
#include "model/build/matcher.h"
#include "simulate/collectives/steps.h"
#include "simulate/engine.h"
#include "simulate/network/network.h"
#include "simulate/pending.h"
#include "simulate/timers.h"

#include <math.h>

/* One side of a message. A send also stands for the transfer. */
struct posted_end {
    struct message message; /* of a receive: as posted, until it is matched */
    enum side side;
    struct origin origin;
    double posted, ended;
    struct state_ref call;         /* that posted it */
    uint32_t partner, link;        /* NO_ID while unmatched, and for a message that is not shown */
    const struct channel *channel; /* once the transfer has started */
    double overhead;               /* that completing a receive costs */
    const struct transfer_change *change;
    uint32_t next_held; /* the next end of the same request, or 0; counted from 1 */
    int32_t awaiter;
    bool internal, pending, detached, arrived, done, awaited;
    uint8_t holders; /* its rank, and a send's transfer; at 0 it is spare */
};

struct rank {
    struct action action;
    struct state_ref call; /* the observer's name for that action */
    step_list steps;
    size_t next_step;
    id_list awaited;
    size_t missing; /* of those, not yet done */
    double waiting_since;
    struct pending_request tested;
    bool blocked;  /* until none is missing */
    bool choosing; /* until any pending request is done */
    bool waiting, in_action, paid_overhead, probing, finalized, finished;
};

struct engine {
    struct setup setup;
    double now;
    int32_t rank_count;
    struct rank *ranks;
    ARRAY(int32_t) ready;
    struct timers timers;
    struct sharing *sharing;
    struct network network;
    struct matcher *matcher;
    struct pending pending;

    ARRAY(struct posted_end) requests;
    id_list spare_requests;
    uint32_t *held;      /* by the program's request: its latest end, or 0; counted from 1 */
    uint32_t *unmatched; /* by the program's message: the end that came first, counted likewise */
    size_t under_way, polling; /* timers, flows and ready ranks; those of them that are a probe's */
    double tests, probes;      /* SimGrid backs off by counters that all ranks share */
    int32_t lucky_prober;      /* the rank whose probe was last seen to have a message */
    uint64_t actions_begun, turns;
    struct error *err;
    struct origin fault;
    bool failed, stopped;
};

static inline void observe_problem(const struct engine *e, int32_t rank, double at,
                                   struct problem problem)
{
    if (e->setup.observer.problem)
        e->setup.observer.problem(e->setup.observer.context, rank, at, problem);
}

/* engine.c */

/* Ends the run. `err` must already say why. */
void engine_fail(struct engine *e, struct origin origin);
void engine_wake(struct engine *e, int32_t rank);
void engine_set_timer(struct engine *e, double delay, uint32_t owner);
void engine_start_flow(struct engine *e, const struct demand *demand, double work,
                       double efficiency, uint32_t owner);

/* calls.c: turns the rank's next action into steps. False when it has none left. */
bool calls_begin_next(struct engine *e, int32_t id);

/* How a wait will name the request that this action posts for the message. */
struct request_name calls_request_name(const struct action *action, int32_t rank,
                                       struct message message);

/* execute.c: runs the rank until it blocks or ends. */
void execute_rank(struct engine *e, int32_t id);

/* messages.c */
void messages_post(struct engine *e, int32_t rank, const struct step_plan *step);
double messages_send_overhead(const struct engine *e, int32_t rank, const struct step_plan *step);
bool messages_probe(struct engine *e, int32_t rank);
void messages_await(struct engine *e, int32_t rank, uint32_t id);
void messages_await_held(struct engine *e, int32_t rank, uint32_t request);

/* Once all awaited requests are done: when the rank has paid for its receives, one after the other.
 */
double messages_paid_at(struct engine *e, int32_t rank, bool in_order);
void messages_collect(struct engine *e, int32_t rank);

void messages_end_latency(struct engine *e, uint32_t send);
void messages_arrive(struct engine *e, uint32_t send);

/* deadlock.c: once nothing more can happen, reports stuck ranks and messages left over. */
void report_leftovers(struct engine *e);
