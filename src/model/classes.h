/* Sorts the states of a level by what they add to a tally under one selection. */
#pragma once

#include "model/selection.h"

/* A selected state gains its time from the nearest selected state around it. */
struct effect {
    uint32_t gains; /* NO_ID for a state that is not selected */
    uint32_t loses; /* NO_ID if no selected state encloses it */
};

/* A level as the selection sees it. Unless that depends on durations, its classes are the level's
 * own paths, and the totals are borrowed. */
struct classes {
    uint32_t *of_state; /* only for a nested level under a filter by duration */
    struct totals totals;
    ARRAY(struct effect) effects;
    size_t hint, pace; /* where the last span ended, and how many states it took */
    uint64_t states;   /* that are selected */
    bool shows, has_instants;
};

/* By duration, an outermost state's class is twice its path, plus one if it lasts as asked. */
static inline uint32_t class_of(const struct classes *classes, const struct selection *s,
                                const struct level *level, size_t i)
{
    if (!s->by_duration)
        return level->path[i];
    return classes->of_state
               ? classes->of_state[i]
               : 2 * level->path[i] + selection_has_duration(s, level->end[i] - level->start[i]);
}

/* Fills zeroed classes. `above` is those of the enclosing level, or NULL. */
void classes_make(struct classes *classes, const struct selection *s, const struct level *level,
                  const struct classes *above);
void classes_free(struct classes *classes, const struct selection *s);
