/* Splits a run's length into parts that add up, by re-timing it without one loss after another. */
#pragma once

#include "predict/retime.h"

enum account_line {
    LINE_COMPUTING,
    LINE_IMBALANCE,
    LINE_SERIALISATION,
    LINE_TRANSFER,
    LINE_THREADS,
    LINE_IO,
    LINE_TRACER,
    LINE_UNKNOWN,
    LINE_START_UP,
    LINE_SHUT_DOWN,
    LINES
};

struct line_name {
    const char *key, *title, *meaning;
};

extern const struct line_name line_names[LINES];

struct account {
    struct span focus; /* from the last Init to the last Finalize, or else the user's window */
    double lines[LINES];
    double meant_idle; /* the part of serialisation in which servers or independent groups idle */
    struct buffer window_terms; /* of a change to the user's window, with a blank before each */
};

/* `window` is that of a filter. */
struct account account_begin(const struct run_graph *graph, struct span window);
void account_add_up(struct account *account, struct retiming *retiming);

/* Appends the change, which it confines to the user's window. */
void account_add_change(const struct account *account, const struct run_graph *graph,
                        const char *change, change_list *changes);

static inline double account_focus_length(const struct account *account)
{
    return (double)span_length(account->focus);
}

/* Of the focus. */
static inline double account_share(const struct account *account, enum account_line line)
{
    return account->lines[line] / MAX(account_focus_length(account), 1);
}

/* The time in which a rank computes. Of threads that share its work, it is their mean. */
double mean_thread_computing(const struct run_graph *graph, uint32_t lane, struct span span);
