/* Profiles and matrices of random selections, against sums over a plain list. */
#include "analysis/matrix.h"
#include "analysis/profile.h"
#include "support/calls.h"
#include "support/sample.h"

SUITE(profile);

static time_ns clipped(const struct plain_filter *filter, struct span span)
{
    return MAX(0, MIN(span.to, filter->window.to) - MAX(span.from, filter->window.from));
}

/* Such a state's time is already in the total of the one around it. */
static bool is_within_its_row(const struct sample *sample, const struct plain_filter *filter,
                              const struct plain_state *state, bool by_operation)
{
    for (int id = state->parent; id >= 0; id = sample->states.at[id].parent) {
        const struct plain_state *outer = &sample->states.at[id];
        if (plain_has_state(filter, outer) &&
            (!by_operation || outer->operation == state->operation))
            return true;
    }
    return false;
}

/* A negative rank or a NULL operation means any. */
static struct profile_row add_up(const struct sample *sample, const struct plain_filter *filter,
                                 int rank, const char *operation)
{
    struct profile_row sum = {.shortest = INT64_MAX};
    for (size_t i = 0; i < sample->states.count; i++) {
        const struct plain_state *state = &sample->states.at[i];
        time_ns length = clipped(filter, state->span);
        if (!plain_has_state(filter, state) || (rank >= 0 && state->rank != rank) ||
            (operation && strcmp(operation, operation_names[state->operation]) != 0))
            continue;
        sum.calls++;
        sum.total += is_within_its_row(sample, filter, state, operation) ? 0 : (double)length;
        sum.own += (double)length;
        sum.shortest = MIN(sum.shortest, length);
        sum.longest = MAX(sum.longest, length);
        ARRAY_EACH (child, sample->states)
            if (child->parent == (int)i)
                sum.own -= (double)clipped(filter, child->span);
    }
    return sum;
}

static void check_profile(const struct sample *sample, const struct plain_filter *filter,
                          const struct waits *waits, enum profile_axis axis)
{
    const struct trace *trace = sample->trace;
    struct profile profile =
        profile_make(waits, select_from(trace, filter->text), axis, &(struct watch){.parts = 1});
    uint64_t calls = 0;
    ARRAY_EACH (row, profile.rows) {
        struct profile_row sum =
            axis == PROFILE_BY_RANK
                ? add_up(sample, filter, (int)trace_container(trace, row->id)->rank, NULL)
                : add_up(sample, filter, -1, trace_value(trace, row->id)->name);
        cr_assert(row->calls == sum.calls && row->total == sum.total && row->own == sum.own,
                  "totals under %s", filter->text);
        cr_assert(sum.calls == 0 || (row->shortest == sum.shortest && row->longest == sum.longest),
                  "extremes under %s", filter->text);
        calls += row->calls;
    }
    cr_assert_eq(calls, add_up(sample, filter, -1, NULL).calls, "a row is missing under %s",
                 filter->text);
    profile_free(&profile);
}

static bool keeps_link(const struct sample *sample, const struct plain_filter *filter,
                       const struct plain_link *link)
{
    for (int side = 0; side < 2; side++)
        if (!plain_has_rank(filter, plain_rank(sample, link, side)) ||
            !plain_has_span(filter, (struct span){link->half[side].at, link->half[side].at}))
            return false;
    return plain_link_passes(filter, sample, link);
}

static void check_matrix(const struct sample *sample, const struct plain_filter *filter,
                         const struct waits *waits)
{
    enum { RANKS = 32 };
    double left[RANKS][RANKS][2] = {0};

    struct matrix matrix =
        matrix_make(waits, select_from(sample->trace, filter->text), &(struct watch){.parts = 1});
    ARRAY_EACH (pair, matrix.pairs) {
        double *cell = left[trace_container(sample->trace, pair->ends[SEND])->rank]
                           [trace_container(sample->trace, pair->ends[RECEIVE])->rank];
        cell[0] += pair->messages;
        cell[1] += pair->bytes;
    }
    ARRAY_EACH (link, sample->links) {
        double *cell = left[plain_rank(sample, link, SEND)][plain_rank(sample, link, RECEIVE)];
        cell[0] -= keeps_link(sample, filter, link);
        cell[1] -= keeps_link(sample, filter, link) ? link->bytes : 0;
    }
    for (int from = 0; from < sample->ranks; from++)
        for (int to = 0; to < sample->ranks; to++)
            if (left[from][to][0] != 0 || left[from][to][1] != 0)
                cr_assert_fail("from %d to %d under %s", from, to, filter->text);
    matrix_free(&matrix);
}

Test(profile, totals_equal_brute_force_under_random_selections)
{
    for (int seed = 0; seed < 60; seed++) {
        random_seed(seed);
        const struct sample *sample = sample_make(120);
        const struct waits *waits = waits_of(sample->trace);
        for (int attempt = 0; attempt < 8; attempt++) {
            struct plain_filter filter = filter_make(sample);
            check_profile(sample, &filter, waits, PROFILE_BY_OPERATION);
            check_profile(sample, &filter, waits, PROFILE_BY_RANK);
            check_matrix(sample, &filter, waits);
        }
    }
}
