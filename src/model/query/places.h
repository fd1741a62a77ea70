/* Applies a filter's site, comm and iter terms to every state. */
#pragma once

#include "model/iterations.h"
#include "model/query/filter.h"
#include "model/trace.h"

/* A wanted bit is set if all plain terms of that kind match, and so also if there is none. */
enum place_match {
    SITE_WANTED = 1,
    SITE_BARRED = 2,
    COMMUNICATOR_WANTED = 4,
    COMMUNICATOR_BARRED = 8,
    ITERATION_BARRED = 16,
    PLACE_PASSES = SITE_WANTED | COMMUNICATOR_WANTED,
};

struct places {
    uint8_t **of_state; /* by level and state */
    uint8_t *of_label;  /* the communicator's bits, by link label */
    uint8_t of_no_site;
};

/* False if a pattern runs away. Free the result either way. */
bool places_match(struct places *places, const struct trace *trace,
                  const struct iterations *iterations, const struct filter *filter,
                  struct filter_error *err);
void places_free(struct places *places, const struct trace *trace);

/* From the first start to the last end that any rank gives the filter's iterations. False if the
 * run has none of them. */
bool places_iteration_window(const struct iterations *iterations, const struct filter *filter,
                             struct span *window);

/* Its communicator passes, the site of one of its calls is wanted, and neither is barred. */
bool places_keep_link(const struct places *places, const struct link *link);
