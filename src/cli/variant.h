/* Further runs that are made from a job's: the second one of a pair, a prediction or a rerun. */
#pragma once

#include "cli/job.h"
#include "ui/state/loader.h"

/* A job with its own copy of the options, changed by the variant, and no trace yet. */
struct job *variant_new(const struct job *job, struct run_variant variant);
void variant_free(struct job *variant);

/* Fails if the job's trace came through a pipe. */
bool variant_can_read_again(const struct job *job, struct error *err);

/* The variant's trace, read from the files of `job`. NULL on failure, and if the user stops it. */
struct trace *variant_read(const struct job *job, const struct options *options,
                           struct progress progress, struct error *err);

/* Whether `name` is a key that chooses a collective's algorithm, or the name of that collective. */
bool variant_check_algorithm_key(const char *name, struct error *err);

/* Replays with each algorithm of the job's `tried_key`, or else of each collective that it calls.
 */
bool variant_try_algorithms(const struct job *job, struct progress progress, trial_list *trials,
                            struct error *err);
