/* What each stage of a run has to do in a simulation: the ends of messages and the collectives that
 * it posts, and those that it waits for. Every container is one of the simulator's ranks, which
 * this folder calls an actor. */
#pragma once

#include "predict/retime.h"
#include "simulate/engine.h"

/* In the order in which a stage does them. */
enum duty_kind {
    DUTY_RECEIVE, /* of a transfer */
    DUTY_SEND,
    DUTY_COLLECTIVE, /* of a member */
    DUTY_AWAIT,      /* a request */
    DUTY_NOTIFY,     /* sends a notice, once the puts before it have landed */
    DUTY_CLOSE_FENCE,
};

struct duty {
    uint32_t subject;
    enum duty_kind kind;
};

/* A message, a put or a get, or the notice with which a call opens or closes an epoch. */
struct transfer {
    int64_t bytes;
    uint32_t actors[2]; /* by side */
    uint32_t change;    /* counted from 1; 0 for none */
    uint8_t call;       /* the operation that decides whether it needs its receiver */
    bool is_simulated, is_send_awaited;
};

struct member_part {
    uint32_t collective, change;
    bool is_awaited_later;
};

struct duties {
    /* Stage by stage. A call that is no stage has its duties done before the next stage of its
     * lane, and one after the last leaves them at the start of the next lane. */
    ARRAY(struct duty) all;
    uint32_t *first;   /* by stage, and two more */
    bool *is_replaced; /* by stage: the simulation decides the call's time */

    ARRAY(struct transfer) transfers; /* the links, and then the signals */
    struct member_part *parts;        /* by member of a collective */
    int32_t *actor_of;                /* by member */
    bool *is_simulated;               /* by collective */
    ARRAY(struct transfer_change) changes;
    uint64_t kept_collectives; /* that move data, but keep their recorded time */
    bool estimates_counts;     /* of an Alltoallv */
};

/* False if the trace lacks a size. The duties are to be freed in either case. */
bool duties_find(struct duties *duties, const struct retiming *retiming, struct error *err);
void duties_free(struct duties *duties);

/* Each end of a transfer is a request, and so is each member's part in a collective. */
static inline uint32_t request_of_end(uint32_t transfer, enum side side)
{
    return 1 + 2 * transfer + side;
}

static inline uint32_t request_of_member(const struct duties *duties, uint32_t member)
{
    return 1 + 2 * (uint32_t)duties->transfers.count + member;
}

typedef ARRAY(double) count_list;

/* ACTION_NOTHING for a call that the simulator does not model. */
enum action_kind collective_kind(enum operation operation);

/* One member's part. `counts` is scratch that the action may point to. */
void collective_action(struct action *action, const struct duties *duties,
                       const struct mpi_facts *facts, uint32_t member, count_list *counts);
