/* Work on more than one core. Helper threads never take a signal. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* How many threads a job may use: the cores that the process is allowed, up to eight, since a login
 * node's cores are everyone's. RANKLANE_THREADS overrides that. */
enum { MOST_THREADS = 16 };
size_t parallel_threads(void);

/* With this many, a load gives one to pairing links, beside those that build and split lines. */
enum { THREADS_FOR_PAIRING = 3 };

/* False if the system has no thread to give, and the caller must do the work itself. */
bool parallel_start(pthread_t *thread, void *(*run)(void *context), void *context);

/* Runs `work` for each number below `count`, in any order and several at once. `steps` is roughly
 * how many records they go through in all: a small job stays on this thread. */
void parallel_each(size_t count, size_t steps, void (*work)(void *context, size_t number),
                   void *context);
