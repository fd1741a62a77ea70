/* Two panes that compare their runs. The one with the focus leads, and the other follows. */
#pragma once

#include "analysis/compare/comparison.h"
#include "ui/state/pane.h"

/* What the panes agree on. With either tie they share the filter and the scale of time. */
enum tie { TIE_TIME, TIE_ITERATION, TIE_NONE, TIES };

struct cached_comparison {
    struct comparison *comparison;
    unsigned generations[RUNS]; /* of what it was made from */
    bool was_tried;
};

struct run_pair {
    struct pane *panes[RUNS];
    enum tie tie;
    struct cached_comparison whole, filtered;
    unsigned generation; /* counts the filtered ones, over all pairs of an app */
};

static inline int pair_run_of(const struct pane *pane)
{
    return pane->pair && pane->pair->panes[RUN_B] == pane ? RUN_B : RUN_A;
}

/* These are NULL for a pane that is alone, and the second also for one that is not tied. */
static inline struct pane *pair_other(const struct pane *pane)
{
    return pane->pair ? pane->pair->panes[RUN_B - pair_run_of(pane)] : NULL;
}

static inline struct pane *pair_tied(const struct pane *pane)
{
    return pane->pair && pane->pair->tie != TIE_NONE ? pair_other(pane) : NULL;
}

/* Brings the pane that is tied to this one into line with it. */
void pair_follow(struct pane *leader);

/* Of the whole runs. NULL until both are analysed. */
const struct comparison *pair_whole_comparison(struct run_pair *pair);

/* Of what each pane's filter keeps of its marked range. NULL if the user stops the work. */
const struct comparison *pair_need_comparison(struct run_pair *pair);

void pair_drop_comparisons(struct run_pair *pair);
