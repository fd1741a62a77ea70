/* Finds the part of the run in which the time was gained or lost. */
#include "analysis/compare/comparison_internal.h"

/* A part accounts for the change if it holds this much of it. */
static const double most_of_change = 0.6;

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

/* The iterations in a row that hold the most beyond an even share, by Kadane's method. */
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

static void add_phase(struct buffer *out, const struct comparison *comparison, size_t count)
{
    enum { PARTS_OF_RUN = 2 }; /* a range that is longer than one is no phase */
    struct index_range all = {0, count};
    struct index_range range = densest(comparison, count);
    struct span loops[RUNS] = {span_of(comparison, RUN_A, all), span_of(comparison, RUN_B, all)};
    struct span runs[RUNS] = {comparison->runs[RUN_A]->span, comparison->runs[RUN_B]->span};
    bool is_dense = share_in(comparison, range) >= most_of_change &&
                    (double)(range.last - range.first) * PARTS_OF_RUN <= (double)count;
    if (is_dense && range.last - range.first == 1)
        buffer_printf(out, ", mostly in iteration %zu", range.first);
    else if (is_dense)
        buffer_printf(out, ", mostly in iterations %zu-%zu", range.first, range.last - 1);
    else if (share_in(comparison, all) >= most_of_change)
        buffer_printf(out, ", throughout the %s", decimal_format_amount(count, "iteration").text);
    else if (share_of_change(comparison, (struct span){runs[RUN_A].from, loops[RUN_A].from},
                             (struct span){runs[RUN_B].from, loops[RUN_B].from}) >= most_of_change)
        buffer_add_text(out, ", mostly in the set-up");
    else if (share_of_change(comparison, (struct span){loops[RUN_A].to, runs[RUN_A].to},
                             (struct span){loops[RUN_B].to, runs[RUN_B].to}) >= most_of_change)
        buffer_add_text(out, ", mostly in the tear-down");
}

void add_changed_phase(struct buffer *out, const struct comparison *comparison)
{
    struct number_text lengths[RUNS];
    size_t counts[RUNS];
    for (int run = RUN_A; run < RUNS; run++) {
        counts[run] = iterations_of(comparison, run)->count;
        if (counts[run] == 0 ||
            comparison->elapsed[run] != span_length(comparison_trace(comparison, run)->span))
            return;
        lengths[run] = time_format(
            span_length(span_of(comparison, run, (struct index_range){0, counts[run]})) /
            (time_ns)counts[run]);
    }
    if (counts[RUN_A] != counts[RUN_B])
        buffer_printf(out, ", over %s of %s in place of %s of %s",
                      decimal_format_amount(counts[RUN_B], "iteration").text, lengths[RUN_B].text,
                      decimal_format_count(counts[RUN_A]).text, lengths[RUN_A].text);
    else if (comparison->elapsed[RUN_A] != comparison->elapsed[RUN_B])
        add_phase(out, comparison, counts[RUN_A]);
}
