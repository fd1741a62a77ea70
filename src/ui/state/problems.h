/* The lines of the problems panel: for each kind a heading, then its first problems. */
#pragma once

#include "model/trace.h"

struct problem_line {
    enum anomaly_kind kind;
    const struct problem *problem; /* NULL in a heading */
};

/* A zeroed list is empty. */
struct problem_list {
    ARRAY(struct problem_line) lines;
    int current, top; /* the current one is never a heading */
};

enum { MOST_LISTED_PROBLEMS = 200 }; /* of a kind */

struct problem_list problem_list_make(const struct trace *trace);

/* By about `lines`, past headings, and no further than the ends. */
void problem_list_move(struct problem_list *list, int lines);

/* Scrolls as far as is needed to show the current line, and its heading if that is just above. */
void problem_list_reveal(struct problem_list *list, int height);
