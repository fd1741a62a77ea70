/* A step often has parts with a synchronisation between them, and a rank may be slow in only one.
 * Scaling all of its computing would then leave that part slow. The parts are told apart by their
 * length, and each is compared with what the other ranks compute meanwhile. */
#include "analysis/findings/search.h"

#include "base/quantile.h"

#include <math.h>

enum { MOST_SAMPLES = 512, MOST_OTHERS = 15, MOST_PARTS = 6 };

/* Lengths that leave so wide a gap between them belong to different parts. */
static const double least_gap = 1.15;

/* A part counts if it has this share of the rank's computing. */
static const double least_share = 0.03;

/* A part is slow from this factor on. The rank is slow in only some if the factors differ by this.
 */
static const double least_factor = 1.1;
static const double least_difference = 1.25;

/* What the slow parts take too long must lie between these multiples of the rank's whole excess. */
static const double least_of_excess = 0.4;
static const double most_of_excess = 1.6;

struct stretch {
    double length, factor; /* the latter is NAN if no other rank computes meanwhile */
};

struct part {
    double shortest, longest, time, factor;
};

typedef ARRAY(struct stretch) stretch_list;
typedef ARRAY(struct part) part_list;

/* The whole length of the lane's stretch that covers most of the span, or 0. */
static double length_beside(const interval_set *computing, struct span span)
{
    struct span piece = interval_set_longest(computing, span);
    if (span_length(piece) == 0)
        return 0;
    return (double)span_length(
        interval_span(&computing->at[interval_set_within(computing, piece).first]));
}

/* A slow stretch begins with the others, and then outlasts them. */
static double factor_of(const struct fault_search *s, const id_list *others, struct span span)
{
    enum { PARTS_OF_STRETCH = 3 };
    struct span start = {span.from, span.from + span_length(span) / PARTS_OF_STRETCH + 1};
    double lengths[MOST_OTHERS];
    size_t count = 0;
    for (size_t i = 0; i < MIN(others->count, (size_t)MOST_OTHERS); i++) {
        uint32_t lane = others->at[i * others->count / MIN(others->count, (size_t)MOST_OTHERS)];
        lengths[count] = length_beside(&s->waits->graph->timelines[lane].rank_computing, start);
        count += lengths[count] > least_share * (double)span_length(span) ? 1U : 0U;
    }
    return count > 0 ? (double)span_length(span) / quantile(lengths, count, 0.5) : NAN;
}

static int compare_lengths(const void *left, const void *right)
{
    return COMPARE(((const struct stretch *)left)->length, ((const struct stretch *)right)->length);
}

/* They follow each other from the middle of the window, so that each part has its true share. Those
 * between two calls that belong together are too short to count. */
static stretch_list sample_stretches(const struct fault_search *s, uint32_t lane,
                                     const id_list *others)
{
    const interval_set *computing = &s->waits->graph->timelines[lane].rank_computing;
    struct index_range range = interval_set_within(computing, s->window);
    double mean =
        (double)interval_set_time(computing, s->window) / (double)MAX(range.last - range.first, 1);
    stretch_list stretches = {0};
    for (size_t i = range.last - range.first > (size_t)4 * MOST_SAMPLES
                        ? (range.first + range.last) / 2
                        : range.first;
         i < range.last && stretches.count < MOST_SAMPLES; i++) {
        struct span span = interval_span(&computing->at[i]);
        if ((double)span_length(span) >= least_share * mean)
            ARRAY_PUSH(stretches,
                       (struct stretch){(double)span_length(span), factor_of(s, others, span)});
    }
    ARRAY_SORT(stretches, compare_lengths);
    return stretches;
}

static struct part make_part(const struct stretch *stretches, size_t count)
{
    double factors[MOST_SAMPLES];
    size_t known = 0;
    struct part part = {.shortest = stretches[0].length, .longest = stretches[count - 1].length};
    for (size_t i = 0; i < count; i++) {
        part.time += stretches[i].length;
        factors[known] = stretches[i].factor;
        known += isnan(stretches[i].factor) ? 0U : 1U;
    }
    part.factor = 2 * known >= count ? quantile(factors, known, 0.5) : 1;
    return part;
}

/* Their times become shares of the whole. */
static part_list find_parts(const stretch_list *stretches)
{
    part_list parts = {0};
    double all = 0;
    ARRAY_EACH (stretch, *stretches)
        all += stretch->length;
    for (size_t first = 0, last = 1; first < stretches->count; first = last++) {
        while (last < stretches->count &&
               stretches->at[last].length < least_gap * stretches->at[last - 1].length)
            last++;
        struct part part = make_part(stretches->at + first, last - first);
        part.time /= all;
        if (part.time >= least_share && last - first > 2)
            ARRAY_PUSH(parts, part);
    }
    return parts;
}

/* As a share of the rank's computing. */
static double excess_of(const struct part *part)
{
    return part->factor >= least_factor ? part->time * (1 - 1 / part->factor) : 0;
}

static int compare_excess(const void *left, const void *right)
{
    return COMPARE(excess_of(right), excess_of(left));
}

/* Puts them first, and takes no more than the rank's whole excess calls for. 0 if all parts are
 * about equally slow, or the slow ones do not explain that excess. */
static size_t count_slow_parts(part_list *parts, double factor)
{
    const double enough = 0.85;
    double whole = 1 - 1 / factor;
    double lowest = INFINITY;
    double highest = 0;
    double excess = 0;
    size_t count = 0;
    ARRAY_SORT(*parts, compare_excess);
    ARRAY_EACH (part, *parts) {
        bool is_needed = excess_of(part) > 0 && excess < enough * whole;
        lowest = fmin(lowest, is_needed ? part->factor : 1);
        highest = fmax(highest, is_needed ? part->factor : 1);
        excess += is_needed ? excess_of(part) : 0;
        count += is_needed ? 1U : 0U;
    }
    return parts->count <= MOST_PARTS && highest >= least_difference * lowest &&
                   excess <= most_of_excess * whole && excess >= least_of_excess * whole
               ? count
               : 0;
}

void suspect_add_slow_parts(struct fault_search *s, struct finding *finding, const id_list *others,
                            double factor)
{
    stretch_list stretches = sample_stretches(s, finding->culprits.at[0], others);
    part_list parts = find_parts(&stretches);
    size_t slow = count_slow_parts(&parts, factor);
    for (size_t i = 0; i < slow; i++) {
        struct buffer change = {0};

        buffer_printf(&change, "scale:%.3g", 1 / parts.at[i].factor);
        add_lane_term(&change, s, "", finding->culprits.at, finding->culprits.count);
        add_duration_term(&change, ">", parts.at[i].shortest / sqrt(least_gap));
        add_duration_term(&change, "<", parts.at[i].longest * sqrt(least_gap));
        buffer_add_text(&change, buffer_text(&s->window_terms));
        ARRAY_PUSH(finding->narrower, change.at);
    }
    ARRAY_FREE(parts);
    ARRAY_FREE(stretches);
}
