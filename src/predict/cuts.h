/* What phases.c and cuts.c share while they divide a run. */
#pragma once

#include "model/query/stack_keys.h"
#include "predict/phases.h"

/* A sort of call is an operation, any that follows some work, or an operation with one call stack.
 */
enum { AFTER_WORK = OPERATION_COUNT, FIRST_STACK };

/* A part of the run that is being cut. */
struct part {
    size_t first, count; /* among the members */
    uint32_t sort;       /* that it is cut at */
    uint32_t pieces_left;
    size_t members_done; /* if its pieces are teams, and not spans of time */
    bool is_by_team;
};

struct member {
    struct stint rest;
    uint32_t calls_per_piece;
};

/* How often the members of a part make one sort of call. */
struct tally {
    uint32_t own;     /* the calls of the member that is being read */
    uint32_t divisor; /* the greatest that all members' numbers have */
    bool is_equal;
    uint8_t operation;
};

struct cutter {
    const struct run_graph *graph;
    struct phases *phases;
    ARRAY(struct part) parts; /* a stack */
    ARRAY(struct member) members;
    ARRAY(struct tally) tallies; /* by sort */
    id_list common;              /* the sorts that all members of a part make */
    uint32_t *stack_of;          /* by stage: its sort, or 0. NULL in a trace without sites */
    double *least_work; /* by rank: less computing than this is only the way from call to call */
    struct stack_keys keys;
    struct pair_map kind_of;
};

struct cutter cutter_begin(const struct run_graph *graph, struct phases *phases);
void cutter_free(struct cutter *c);

/* Sets the part's sort and pieces. It gets no pieces if it cannot be cut. */
void cutter_choose(struct cutter *c, struct part *part);

/* Pushes the members of its next piece. */
void cutter_take_piece(struct cutter *c, struct part *part);
