/* Guesses which Wait or Test of one container completed each of its Isends and non-blocking
 * collectives. Unlike a receive, these leave no record where they end. */
#pragma once

#include "model/trace.h"

/* A Wait, a Test or one of their kin. */
struct completing_call {
    struct state_ref call;
    struct span span;
    enum operation operation;
    bool receives; /* a message ends in it */
    bool runs_on;  /* the very next call is such a call too */
    /* These two are worked out here. */
    uint32_t later; /* the requests that the rest of that run needs */
    bool completes_collective;
};

struct posted_request {
    uint32_t id; /* the caller's own */
    struct state_ref post;
    struct span posted;
    time_ns partner_came; /* when its receive was posted, or the last member entered */
    bool needs_partner;   /* it is sure not to complete before then */
    const struct completing_call *completion; /* the result, or NULL */
};

typedef ARRAY(struct completing_call) completing_calls;
typedef ARRAY(struct posted_request) posted_requests;

/* All of a container's, with `receives` left for the caller to set. */
completing_calls list_completing_calls(const struct trace *trace, uint32_t container);

/* The calls must be in their order. The requests are sorted into theirs. */
void guess_completions(completing_calls *calls, posted_requests *sends,
                       posted_requests *collectives);
