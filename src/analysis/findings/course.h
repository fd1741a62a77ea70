/* When some ranks have too much work. */
#pragma once

#include "analysis/findings/loads.h"

/* The phases in which the culprits hold the others up. */
struct course {
    struct span span;
    double loss, largest; /* of all, and of one */
    double own, mean;     /* the computing of the busiest rank and of the mean one */
    double others;        /* that of the median rank */
    double early, late;   /* the loss in the first and the last third of the focus */
    double outside[2];    /* that before the first iteration, and after the last */
    id_list iterations;   /* rising, and each once */
    size_t phases;
    bool is_coarse; /* some of them span several iterations, or compare teams */
};

/* The caller frees its iterations. */
struct course course_of(const struct search *s, struct excess excess);

/* Appends " in iterations 20-29" or the like, if it is not all the time, and sets the kind to fit.
 */
void add_when(struct finding *finding, const struct search *s, const struct course *course);

static inline bool course_is_outside_loop(const struct course *course)
{
    return course->outside[0] + course->outside[1] > most * course->loss;
}
