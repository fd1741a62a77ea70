/* Finds the part of the run in which the time was gained or lost. */
#include "analysis/compare/comparison_internal.h"

#include <math.h>

/* A part accounts for the change if it holds this much of it. */
static const double most_of_change = 0.6;

/* A part that gains or loses this share of the run is reported even if the whole run changes the
 * other way. */
static const double notable_part = 0.03;

enum part { SET_UP, LOOP, TEAR_DOWN, PARTS };

static const char *const part_names[PARTS] = {"the set-up", "the loop", "the tear-down"};

static const struct iterations *iterations_of(const struct comparison *comparison, int run)
{
    return &comparison->runs[run]->waits->facts->iterations;
}

static double share_of_change(const struct comparison *comparison, struct span a, struct span b)
{
    return (double)(span_length(b) - span_length(a)) /
           (double)(comparison->elapsed[RUN_B] - comparison->elapsed[RUN_A]);
}

static struct span span_of(const struct comparison *comparison, int run, struct index_range range)
{
    const time_ns *edges = iterations_of(comparison, run)->edges.at;
    return (struct span){edges[range.first], edges[range.last]};
}

static double share_in(const struct comparison *comparison, struct index_range range)
{
    return share_of_change(comparison, span_of(comparison, RUN_A, range),
                           span_of(comparison, RUN_B, range));
}

/* The range of iterations whose change most exceeds an even share, by Kadane's maximum subarray. */
static struct index_range densest(const struct comparison *comparison, size_t count)
{
    struct index_range best = {0, count};
    double most = 0;
    double sum = 0;
    for (size_t first = 0, k = 0; k < count; k++) {
        sum += share_in(comparison, (struct index_range){k, k + 1}) - 1 / (double)count;
        if (sum > most) {
            most = sum;
            best = (struct index_range){first, k + 1};
        } else if (sum <= 0) {
            sum = 0;
            first = k + 1;
        }
    }
    return best;
}

static struct span part_of(const struct comparison *comparison, int run, enum part part)
{
    struct span whole = comparison->runs[run]->span;
    struct span loop =
        span_of(comparison, run, (struct index_range){0, iterations_of(comparison, run)->count});
    return part == LOOP     ? loop
           : part == SET_UP ? (struct span){whole.from, loop.from}
                            : (struct span){loop.to, whole.to};
}

static double change_in(const struct comparison *comparison, enum part part)
{
    return (double)(span_length(part_of(comparison, RUN_B, part)) -
                    span_length(part_of(comparison, RUN_A, part)));
}

/* False, adding nothing, unless one part gains what another loses. */
static bool add_opposed_parts(struct buffer *out, const struct comparison *comparison)
{
    enum part best = SET_UP;
    enum part worst = SET_UP;
    for (enum part part = LOOP; part < PARTS; part++) {
        best = change_in(comparison, part) < change_in(comparison, best) ? part : best;
        worst = change_in(comparison, part) > change_in(comparison, worst) ? part : worst;
    }
    if (fmin(-change_in(comparison, best), change_in(comparison, worst)) <=
        notable_part * (double)comparison->elapsed[RUN_A])
        return false;
    buffer_printf(out, ". But while %s takes %s less, %s takes %s more", part_names[best],
                  time_format((time_ns)-change_in(comparison, best)).text, part_names[worst],
                  time_format((time_ns)change_in(comparison, worst)).text);
    return true;
}

static void add_loop(struct buffer *out, const struct comparison *comparison, size_t count)
{
    enum { PARTS_OF_RUN = 2 }; /* a range that is longer than half of the run is no phase */
    struct index_range range = densest(comparison, count);
    if (share_in(comparison, range) < most_of_change ||
        (range.last - range.first) * PARTS_OF_RUN > count)
        buffer_printf(out, ", spread over the %s", decimal_format_amount(count, "iteration").text);
    else if (range.last - range.first == 1)
        buffer_printf(out, ", mostly in iteration %zu", range.first);
    else
        buffer_printf(out, ", mostly in iterations %zu-%zu", range.first, range.last - 1);
}

static void add_part(struct buffer *out, const struct comparison *comparison, size_t count)
{
    for (enum part part = SET_UP; part < PARTS; part++) {
        if (share_of_change(comparison, part_of(comparison, RUN_A, part),
                            part_of(comparison, RUN_B, part)) < most_of_change)
            continue;
        if (part == LOOP)
            add_loop(out, comparison, count);
        else
            buffer_printf(out, ", mostly in %s", part_names[part]);
        return;
    }
}

/* Guards against two runs whose equal calls were split into iterations in different ways. */
static bool make_the_same_calls(const struct comparison *comparison)
{
    ARRAY_EACH (operation, comparison->operations)
        if (operation->is_call && operation->calls[RUN_A] != operation->calls[RUN_B])
            return false;
    return true;
}

void add_changed_phase(struct buffer *out, const struct comparison *comparison, bool is_clear)
{
    struct number_text lengths[RUNS];
    size_t counts[RUNS];
    for (int run = RUN_A; run < RUNS; run++) {
        counts[run] = iterations_of(comparison, run)->count;
        if (counts[run] == 0 ||
            comparison->elapsed[run] != span_length(comparison_trace(comparison, run)->span))
            return;
        lengths[run] =
            time_format(span_length(part_of(comparison, run, LOOP)) / (time_ns)counts[run]);
    }
    if (counts[RUN_A] != counts[RUN_B] && !make_the_same_calls(comparison))
        buffer_printf(out, ", over %s of %s in place of %s of %s",
                      decimal_format_amount(counts[RUN_B], "iteration").text, lengths[RUN_B].text,
                      decimal_format_count(counts[RUN_A]).text, lengths[RUN_A].text);
    else if (counts[RUN_A] == counts[RUN_B] && !add_opposed_parts(out, comparison) && is_clear)
        add_part(out, comparison, counts[RUN_A]);
}
