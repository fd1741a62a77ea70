/* Work on more than one core. Helper threads never take a signal. */
#pragma once

#include "base/progress.h"

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* How many threads a job may use: the cores that the process is allowed, up to eight, since a login
 * node's cores are everyone's. RANKLANE_THREADS overrides that. */
enum { MOST_THREADS = 16 };
size_t parallel_threads(void);

/* False if the system has no thread to give, and the caller must do the work itself. */
bool parallel_start(pthread_t *thread, void *(*run)(void *context), void *context);

/* For a thread that works in the background: it leaves the cores to the one that answers keys. */
void parallel_give_way(void);

/* Runs `work` for each number below `count`, in any order and several at once. `steps` is roughly
 * how many records they go through in all: a small job stays on this thread. */
void parallel_each(size_t count, size_t steps, void (*work)(void *context, size_t number),
                   void *context);

/* The same as parallel_each, with reports from this thread. Once the watch is stopped, the rest is
 * left undone. */
void parallel_watch_each(struct watch *watch, size_t count, size_t steps,
                         void (*work)(void *context, size_t number), void *context);

/* The same for numbers that are each little work: `work` gets a few thousand at a time. */
void parallel_ranges(struct watch *watch, size_t count,
                     void (*work)(void *context, size_t first, size_t last), void *context);

/* The same for a few long parts, or with a count of 0 for one on each thread. A part reports to the
 * watch that it is given. */
void parallel_parts(struct watch *watch, size_t count, size_t steps,
                    void (*work)(void *context, size_t part, size_t parts, struct watch *watch),
                    void *context);

/* Runs both, at once if there is a core for that and `steps` are enough. Only the first runs on
 * this thread, so only it may report progress. */
void parallel_both(size_t steps, void (*first)(void *context), void (*second)(void *context),
                   void *context);
