/* A change to a run, as --what-if takes it: "scale:0.5 rank:7". */
#pragma once

#include "infer/facts.h"
#include "model/query/interval_set.h"
#include "model/query/selection.h"

enum change_kind { CHANGE_SCALE, CHANGE_BALANCE, CHANGE_OVERLAP, CHANGE_NETWORK };

struct run_change {
    enum change_kind kind;
    double factor;
    struct filter filter;
    /* Of a change to computing, it holds only the terms that choose ranks. Otherwise it holds all.
     */
    struct selection *selection;
    uint8_t *functions; /* by value: an enum function_match. NULL without op and site terms. */
};

enum function_match { FUNCTION_WANTED = 1, FUNCTION_BARRED = 2 };

static inline bool change_is_to_computing(const struct run_change *change)
{
    return change->kind == CHANGE_SCALE || change->kind == CHANGE_BALANCE;
}

/* Says what is wrong with the text, as far as that shows without a trace. */
bool change_check(const char *text, struct error *err);

/* The facts must outlive the change. On failure there is nothing to free. */
bool change_parse(struct run_change *change, const struct mpi_facts *facts, const char *text,
                  struct error *err);
void change_free(struct run_change *change);

/* The text of the change that undoes a valid one, for the caller to free. NULL if there is none. */
char *change_inverse(const char *text);

/* The time of a container that a change to computing applies to. The caller frees it. */
interval_set change_spans(const struct run_change *change, uint32_t container);
