/* Runs a program's ranks against a platform, by the timing rules of SimGrid's SMPI. */
#pragma once

#include "base/id_list.h"
#include "base/progress.h"
#include "simulate/config.h"
#include "simulate/observer.h"
#include "simulate/platform/platform.h"

struct program {
    void *context;
    int32_t ranks; /* each thread of a recorded program counts as one */
    uint64_t action_count;
    uint32_t message_count, request_count; /* the highest numbers that its actions use */
    bool waits_take_receives_first;        /* where they name no request */
    /* False when the rank has none left. What the action points to need only last until the next
     * call, but for its change. */
    bool (*next_action)(void *context, int32_t rank, double now, struct action *action);
    /* The tag to match a message on, which is its own unless the program has lost tags. */
    int32_t (*matching_tag)(void *context, struct message message);
    id_list *resumed; /* where `next_action` puts the suspended ranks that may go on, or NULL */
};

struct rank_start {
    uint32_t host;
    double delay_flops;   /* that it computes before its first action */
    struct origin origin; /* of that delay */
};

struct setup {
    struct program program;
    struct observer observer;
    struct platform *platform;
    const struct rank_start *starts; /* by rank */
    const struct config *config;
    struct progress progress;
    bool internals; /* the messages inside collectives are observed too */
};

/* A deadlock is no failure: it is observed, and the run ends there. */
enum run_result { RUN_ENDED, RUN_STOPPED, RUN_FAILED };

/* After a failure, `fault` is the origin of the action that `err` is about. */
enum run_result engine_run(const struct setup *setup, struct origin *fault, struct error *err);
