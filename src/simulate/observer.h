/* What the simulator says about a run, as it happens. Times are seconds. */
#pragma once

#include "model/anomaly.h"
#include "model/mpi.h"
#include "simulate/action.h"

struct message {
    int32_t source, destination, tag;
    int64_t bytes;
};

/* One end of a message that its rank has seen complete. */
struct completed_end {
    struct message message;
    enum side side;
    uint32_t link;         /* as `send` returned it */
    struct state_ref post; /* as `enter` returned it */
    bool nonblocking, needs_receiver;
};

/* A rank at the end of a run, and what it waits for if it never finished. */
struct stuck_rank {
    const struct action *action; /* NULL if it did finish */
    struct message message;
    enum side side;
    int32_t peer;  /* negative for any source */
    bool internal; /* to a collective */
    bool in_cycle; /* following the peers leads back to it */
};

/* One that only wants to know of a deadlock leaves the other functions NULL. */
struct observer {
    void *context;
    /* Actions can nest. The result is the observer's own name for this one. */
    struct state_ref (*enter)(void *context, int32_t rank, double now, const struct action *action);
    void (*leave)(void *context, int32_t rank, double now);
    void (*finish)(void *context, int32_t rank, double now);
    /* The result is the observer's own number for the message. */
    uint32_t (*send)(void *context, double now, struct message message);
    void (*complete)(void *context, double now, const struct completed_end *end);
    void (*problem)(void *context, int32_t rank, double now, struct problem problem);
    /* Called once if any rank is stuck, with an entry for every rank. */
    void (*deadlock)(void *context, double now, const struct stuck_rank *ranks);
};
