/* A simulated run's times under each algorithm of a collective. */
#pragma once

#include "workspace/run.h"

struct trial {
    char *setting; /* KEY:VALUE */
    time_ns elapsed;
};

/* The fastest first. */
typedef ARRAY(struct trial) trial_list;

/* Whether `name` is a key that chooses a collective's algorithm, or the name of that collective. */
bool trials_check_key(const char *name, struct error *err);

/* Replays with each algorithm of that key or, if it is NULL, of each collective that the run calls.
 */
bool trials_run(struct run *run, const char *key, struct progress progress, trial_list *trials,
                struct error *err);
void trials_free(trial_list *trials);

/* A sentence on what the figures rest on. */
const char *trials_caveat(const struct trace *trace);

/* Appends the words that a setting can start with, with a blank after each. */
void trials_list_settings(struct buffer *out);
