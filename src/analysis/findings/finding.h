/* One fault, with where it is, what it would gain to fix, and the changes that show that. */
#pragma once

#include "analysis/waits.h"

enum finding_kind {
    FINDING_SLOW_RANKS,
    FINDING_SLOW_PHASE,
    FINDING_STALL,
    FINDING_MOVING_IMBALANCE,
    FINDING_BOTTLENECK,
    FINDING_LATE_RECEIVES,
    FINDING_CHAIN,
    FINDING_SLOW_LINK,
    FINDING_TRANSFER,
    FINDING_STUCK,
};

typedef ARRAY(char *) change_texts;

struct finding {
    enum finding_kind kind;
    ARRAY(uint32_t) culprits; /* containers, the worst first; none if nobody is at fault */
    double gain; /* how much shorter the run is without it; NAN if that cannot be told */
    double cost; /* the same, or else the time that it takes on its own lane */
    struct span span;
    ARRAY(uint32_t) iterations; /* rising; none if it is not confined to some */
    char *site;                 /* or NULL */
    bool is_site_a_function;    /* and not a call */
    change_texts what_ifs;
    change_texts narrower; /* a fix that takes their place if it gains more */
    struct trace_location worst;
    struct span surroundings; /* around the worst instance */
    struct buffer text;
};

typedef ARRAY(struct finding) finding_list;

typedef ARRAY(uint32_t) id_list;

/* For sorting an id_list. */
static inline int compare_ids(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Appends rising numbers as in "0-1,3-63". */
void add_number_list(struct buffer *out, const id_list *rising);

/* As scripts see it. */
const char *finding_kind_name(enum finding_kind kind);

void finding_free(struct finding *finding);
