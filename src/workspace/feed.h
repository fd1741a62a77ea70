/* Loads a run on a thread of its own, and carries it to the viewer: previews as it grows, and then
 * the whole. It also sets their pace, so that they take a small share of either thread's time. */
#pragma once

#include "base/error.h"
#include "base/progress_meter.h"
#include "workspace/run.h"

struct feed;

/* The source must outlive the feed. NULL if there is no thread to be had. */
struct feed *feed_start(const struct run_source *source, bool follows);

/* Waits for the load to end. */
void feed_free(struct feed *feed);

/* An eventfd that is written to when there is news. */
int feed_wake(const struct feed *feed);

enum feed_phase {
    FEED_DONE,
    FEED_LOADING,
    FEED_FOLLOWING, /* it has caught up with a file that may grow */
    FEED_FAILED,
};

struct feed_status {
    enum feed_phase phase;
    struct progress_meter meter;
    bool follows;
};

struct feed_news {
    struct feed_status status;
    struct run *run; /* the taker's, or NULL if there is no new one */
    double share;    /* of the run's time that it covers; 0 if that is unknown */
    bool is_restart;
    struct error message; /* why the load has failed */
};

/* A preview that is not taken now stays for later. The whole trace is always taken. */
struct feed_news feed_take(struct feed *feed, bool takes_preview);

/* Sleeps until there is a trace to take or the load has ended, but no longer than seems instant. */
void feed_await_first(struct feed *feed);

/* How long the viewer took to draw the last preview. */
void feed_charge(struct feed *feed, time_ns cost);

/* The load then finishes with what it has. */
void feed_stop(struct feed *feed);
