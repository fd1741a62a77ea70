/* Whether the analysis of a trace fits in memory, and what part of it would. */
#pragma once

#include "model/trace.h"

struct analysis_budget {
    uint64_t needed, room; /* in bytes. The first is an estimate */
};

struct analysis_budget analysis_budget_of(const struct trace *trace);

static inline bool analysis_fits(struct analysis_budget budget)
{
    return budget.needed <= budget.room;
}

/* "the analysis of the whole run needs about 1.3 GiB, and 240 MiB are free" */
void analysis_budget_describe(struct buffer *out, struct analysis_budget budget);

/* The window and a little around it, where the causes of the waits at its edges lie. */
struct span analysis_margins(const struct trace *trace, struct span window);

/* The window, or else as much of it around `anchor` as can be cut out and analysed. */
struct span analysis_window(const struct trace *trace, struct analysis_budget budget,
                            struct span window, time_ns anchor);
