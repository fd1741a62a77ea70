/* Sorts the states of a level by which value they add their time to under one selection. */
#pragma once

#include "model/query/selection.h"

/* A selected state gains its time from the nearest selected state around it. */
struct effect {
    uint32_t gains; /* NO_ID for a state that is not selected */
    uint32_t loses; /* NO_ID if no selected state encloses it */
};

/* A level as the selection sees it. Unless that tells the states of one value apart, its classes
 * are the level's own paths, and so are its totals. */
struct state_classes {
    uint32_t *of_state; /* only for a nested level under such a filter */
    time_ns *totals;    /* under such a filter, in rows as level_totals has them */
    size_t stride;
    time_ns *edge_totals; /* of the states before `edge`, where the last long span ended */
    size_t edge;
    ARRAY(struct effect) effects;
    size_t hint, pace; /* where the last span ended, and how many states it took */
    uint64_t states;   /* that are selected */
    bool shows, has_instants;
    bool calls_are_whole; /* a call keeps the time of the states inside it */
};

/* Under such a filter, an outermost state's class is twice its path, plus one if it passes. */
static inline uint32_t class_of(const struct state_classes *classes, const struct selection *s,
                                const struct level *level, size_t i)
{
    if (!s->by_state)
        return level_state_path(level, i);
    return classes->of_state ? classes->of_state[i]
                             : 2 * level_state_path(level, i) + selection_has_instance(s, level, i);
}

/* Fills classes that are zeroed but for `calls_are_whole`. `above` is those of the enclosing level,
 * or NULL. */
void state_classes_make(struct state_classes *classes, const struct selection *s,
                        const struct level *level, const struct state_classes *above);

/* One level's part of time_by_value_sweep. */
void state_classes_sweep(const struct state_classes *classes, const struct selection *s,
                         const struct level *level, const bool *counts, const time_ns *edges,
                         size_t count, time_ns *totals);
void state_classes_free(struct state_classes *classes);
