/* Finds all the loops that one rank's calls go through, nested or not. */
#pragma once

#include "base/id_list.h"
#include "model/trace.h"

enum { FEWEST_ROUNDS = 3 };

/* The share of rounds that must be alike. It is above a half, since a check in every second round
 * would otherwise halve the count. */
static const double least_alike = 0.6;

struct loop_call {
    struct span span;
    uint64_t contents; /* a hash of the calls up to this one, whatever their order */
    time_ns computing; /* the sum up to this call */
    uint32_t symbol;   /* the same for calls with one stack and communicator */
    enum operation operation;
};

/* The rounds of a loop are marked by the calls of one symbol. */
struct loop {
    id_list marks; /* calls. Of several that follow each other without computing, the first */
    size_t count;  /* of rounds. Those at the ends may lack their mark */
    size_t before,
        after; /* calls of its first and last round before the first mark and from the last on */
    size_t length; /* of a usual round, in calls; 0 if the stacks tell where it begins */
    bool is_vague; /* too many rounds, or most of its time, have other calls than the usual ones */
};

struct symbol {
    id_list calls;
    id_list stack; /* the keys of its frames, from the outermost on */
    bool shows_place;
};

struct loops {
    ARRAY(struct loop_call) calls;
    ARRAY(struct symbol) symbols;
    ARRAY(struct loop) list; /* those that fill most of the run, with the most rounds first */
    struct span active;      /* from Init to Finalize */
    bool has_stacks;         /* so that a symbol stands for one place in the program */
};

typedef ARRAY(time_ns) edge_list;

struct loops loops_find(const struct trace *trace, uint32_t container);
void loops_free(struct loops *loops);

static inline const struct symbol *loop_symbol(const struct loops *loops, const struct loop *loop)
{
    return &loops->symbols.at[loops->calls.at[loop->marks.at[0]].symbol];
}

/* Between two of its marks. */
static inline double loop_computing(const struct loops *loops, const struct loop *loop, size_t from,
                                    size_t to)
{
    return (double)(loops->calls.at[loop->marks.at[to]].computing -
                    loops->calls.at[loop->marks.at[from]].computing);
}

/* The value that most of them have, if any does. Sets its share. */
uint64_t majority(const uint64_t *values, size_t count, double *share);

/* The steps of loops_find, in loop_calls.c and loop_ends.c. */
void loops_read_calls(struct loops *s, const struct trace *trace, uint32_t container);
bool loop_find_ends(const struct loops *s, struct loop *loop);

/* loop_edges.c: where each round begins, and then where the last one ends. */
edge_list loop_edges(const struct loops *loops, const struct loop *loop);

/* time_loop.c: the loop whose rounds are the program's steps, or NULL if that is not clear. */
const struct loop *loops_time_loop(const struct loops *loops);

/* marked_steps.c: the same edges, by the states that a filter's op and site terms find. */
struct filter;
edge_list marked_steps(const struct trace *trace, uint32_t container, const struct filter *filter);
