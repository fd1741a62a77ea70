/* Puts a comparison into words. */
#include "analysis/compare/comparison_internal.h"

#include "analysis/findings/search.h"
#include "base/quantile.h"
#include "base/quantity.h"

#include <math.h>

/* A change of less than this share of the run is not worth explaining. */
static const double least_change = 0.005;

/* An operation is named if it changes by the first share of the run's change. A rank is named if
 * its computing changes by the second share more than the median rank's. */
static const double notable_operation = 0.15;
static const double notable_rank = 0.4;

enum { MOST_OPERATIONS = 3, MOST_FAULTS = 3, LONGEST_LIST = 30 };

static void add_amount(struct buffer *out, double change)
{
    buffer_printf(out, "%s %s", quantity_format(QUANTITY_TIME, fabs(change)).text,
                  change < 0 ? "less" : "more");
}

static void add_and(struct buffer *out, size_t place, size_t count)
{
    buffer_add_text(out, place == 0 ? "" : place + 1 < count ? ", " : " and ");
}

static void add_ranks(struct buffer *out, const id_list *rising)
{
    struct buffer list = {0};
    add_number_list(&list, rising);
    if (list.length > LONGEST_LIST)
        buffer_add_text(out, decimal_format_amount(rising->count, "rank").text);
    else
        buffer_printf(out, "rank%s %s", rising->count == 1 ? "" : "s", buffer_text(&list));
    buffer_free(&list);
}

static double computing_change(const struct rank_change *rank)
{
    return rank->computing[RUN_B] - rank->computing[RUN_A];
}

/* The ranks that changed the least are the yardstick, so that half of them can stand out. */
static double usual_change(const struct comparison *c, double sign)
{
    const double lower_quartile = 0.25;
    double *changes = NEW(double, c->ranks.count);
    size_t count = 0;
    ARRAY_EACH (rank, c->ranks)
        if (!isnan(computing_change(rank)))
            changes[count++] = sign * computing_change(rank);
    double usual = quantile(changes, count, lower_quartile);
    free(changes);
    return usual;
}

/* Work also shifts among ranks by chance, or because a fault elsewhere has gone. So if some
 * findings have changed, only the ranks that they name are named. False if none has. */
static bool list_suspects(const struct comparison *c, struct pair_map *ranks)
{
    bool has_changed = false;
    ARRAY_EACH (fault, c->faults) {
        int run = fault_change_run(fault);
        has_changed |= fault->fate != FAULT_STAYS;
        ARRAY_EACH (lane, fault->findings[run]->culprits)
            *pair_map_at(ranks, (uint32_t)trace_container(comparison_trace(c, run), *lane)->rank,
                         0) = 1;
    }
    return has_changed;
}

/* Only where both runs have the same ranks. */
static void add_changed_ranks(struct buffer *out, const struct comparison *c, double change)
{
    if (c->ranks.count != comparison_rank_count(c, RUN_A) ||
        c->ranks.count != comparison_rank_count(c, RUN_B))
        return;
    double sign = change < 0 ? -1 : 1;
    double usual = fmax(usual_change(c, sign), 0);
    double sum = 0;
    struct pair_map suspects = {0};
    bool has_suspects = list_suspects(c, &suspects);
    id_list ranks = {0};
    ARRAY_EACH (rank, c->ranks) {
        if (sign * computing_change(rank) - usual >= notable_rank * fabs(change) &&
            (!has_suspects || pair_map_get(&suspects, (uint32_t)rank->rank, 0) != NO_ID)) {
            ARRAY_PUSH(ranks, (uint32_t)rank->rank);
            sum += computing_change(rank);
        }
    }
    if (ranks.count > 0) {
        add_ranks(out, &ranks);
        buffer_add_text(out, ranks.count == 1 ? " computes for " : " compute for ");
        add_amount(out, sum / (double)ranks.count);
        buffer_add_text(out, ranks.count == 1 ? ", and " : " on average, and ");
    }
    pair_map_free(&suspects);
    ARRAY_FREE(ranks);
}

static size_t count_notable(const struct comparison *c, double least)
{
    size_t count = 0;
    while (count < MIN(c->operations.count, (size_t)MOST_OPERATIONS) &&
           fabs(comparison_mean_change(c, &c->operations.at[count])) > least)
        count++;
    return count;
}

static void add_operations(struct buffer *out, const struct comparison *c, size_t count)
{
    buffer_printf(out, "the average %s spends ",
                  comparison_rank_count(c, RUN_A) > 0 ? "rank" : "lane");
    for (size_t i = 0; i < count; i++) {
        add_and(out, i, count);
        add_amount(out, comparison_mean_change(c, &c->operations.at[i]));
        buffer_printf(out, " in %s", c->operations.at[i].short_name);
    }
}

static int compare_ids(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void add_fault(struct buffer *out, const struct comparison *c,
                      const struct fault_change *fault)
{
    static const char *const names[] = {[FINDING_SLOW_RANKS] = "slowness",
                                        [FINDING_SLOW_PHASE] = "slow phase",
                                        [FINDING_STALL] = "stall",
                                        [FINDING_MOVING_IMBALANCE] = "moving imbalance",
                                        [FINDING_BOTTLENECK] = "bottleneck",
                                        [FINDING_LATE_RECEIVES] = "late receiving",
                                        [FINDING_CHAIN] = "chain of blocking sends",
                                        [FINDING_SLOW_LINK] = "slow link",
                                        [FINDING_TRANSFER] = "excess of transfer time"};
    const struct finding *finding = fault->findings[fault_change_run(fault)];
    id_list ranks = {0};
    ARRAY_EACH (lane, finding->culprits) {
        int32_t rank = trace_container(comparison_trace(c, fault_change_run(fault)), *lane)->rank;
        if (rank != NO_RANK)
            ARRAY_PUSH(ranks, (uint32_t)rank);
    }
    ARRAY_SORT(ranks, compare_ids);
    buffer_printf(out, "the %s%s", names[finding->kind], ranks.count > 0 ? " of " : "");
    if (ranks.count > 0)
        add_ranks(out, &ranks);
    ARRAY_FREE(ranks);
}

static void add_faults(struct buffer *out, const struct comparison *c, enum fate fate)
{
    static const char *const endings[][2] = {
        [FAULT_GONE] = {"is gone", "are gone"},
        [FAULT_NEW] = {"is new", "are new"},
        [FAULT_STAYS] = {"stays", "stay"},
        [FAULT_UNKNOWN] = {"shows in one trace, but the other cannot tell",
                           "show in one trace, but the other cannot tell"}};
    size_t count = 0;
    size_t place = 0;
    size_t start = out->length + 1;
    ARRAY_EACH (fault, c->faults)
        count += fault->fate == fate ? 1U : 0U;
    if (count == 0)
        return;
    buffer_add_byte(out, ' ');
    ARRAY_EACH (fault, c->faults) {
        if (fault->fate == fate && place < MOST_FAULTS) {
            add_and(out, place++, count);
            add_fault(out, c, fault);
        }
    }
    if (count > place)
        buffer_printf(out, " and %zu more", count - place);
    out->at[start] = 'T';
    buffer_printf(out, " %s.", endings[fate][count > 1]);
}

static void add_scaling(struct buffer *out, const struct comparison *c)
{
    size_t a = comparison_rank_count(c, RUN_A);
    size_t b = comparison_rank_count(c, RUN_B);
    if (a == b || a == 0 || b == 0 || c->elapsed[RUN_B] == 0)
        return;
    double speedup = (double)c->elapsed[RUN_A] / (double)c->elapsed[RUN_B];
    buffer_printf(out,
                  " Going from %s to %s gives a speed-up of %.3g. That is an efficiency of %s if "
                  "the problem is the same, or %s if it grows with the ranks.",
                  decimal_format_count(a).text, decimal_format_amount(b, "rank").text, speedup,
                  decimal_format_percent(speedup * (double)a / (double)b).text,
                  decimal_format_percent(speedup).text);
}

static bool differs_anywhere(const struct comparison *c)
{
    bool differs = c->elapsed[RUN_A] != c->elapsed[RUN_B];
    ARRAY_EACH (operation, c->operations)
        differs |= operation->total[RUN_A] != operation->total[RUN_B];
    ARRAY_EACH (rank, c->ranks)
        differs |= rank->computing[RUN_A] != rank->computing[RUN_B] ||
                   rank->waiting[RUN_A] != rank->waiting[RUN_B];
    return differs;
}

static void write_headline(struct comparison *c)
{
    double slowdown = comparison_slowdown(c);
    if (slowdown == 0)
        buffer_add_text(&c->headline, "as fast");
    else if (isinf(slowdown))
        buffer_add_text(&c->headline, "slower");
    else if (fabs(slowdown) < least_change)
        buffer_add_text(&c->headline, "about as fast");
    else
        buffer_printf(&c->headline, "%.*f%% %s", fabs(slowdown) < 0.1 || (slowdown < -0.99),
                      100 * fabs(slowdown), slowdown < 0 ? "faster" : "slower");
}

void explain_change(struct comparison *c)
{
    struct buffer *out = &c->reason;
    double change = (double)(c->elapsed[RUN_B] - c->elapsed[RUN_A]);
    double floor = least_change * (double)c->elapsed[RUN_A];
    bool is_small = fabs(change) < floor;
    size_t notable = count_notable(c, is_small ? floor : notable_operation * fabs(change));
    write_headline(c);
    if (notable > 0) {
        if (!is_small)
            add_changed_ranks(out, c, change);
        add_operations(out, c, notable);
        if (!is_small)
            add_changed_phase(out, c);
        buffer_add_byte(out, '.');
    } else {
        buffer_add_text(out, differs_anywhere(c) ? "no operation changes by much."
                                                 : "the two differ nowhere.");
    }
    for (enum fate fate = FAULT_GONE; fate <= FAULT_UNKNOWN; fate++)
        add_faults(out, c, fate);
    add_scaling(out, c);
}

static void add_caveat(struct buffer *out, const struct trace *trace, const char *name)
{
    if (run_unfinished(trace))
        buffer_printf(
            out, "Cannot tell which run is faster, because in %s %s. As far as the traces go, ",
            name, run_unfinished(trace));
}

void comparison_add_text(struct buffer *out, const struct comparison *c, const char *name_a,
                         const char *name_b)
{
    bool is_even = fabs(comparison_slowdown(c)) < least_change;
    bool is_b_cut = run_unfinished(comparison_trace(c, RUN_B)) != NULL;
    add_caveat(out, comparison_trace(c, is_b_cut ? RUN_B : RUN_A), is_b_cut ? name_b : name_a);
    buffer_printf(out, "%s is %s %s %s (%s", name_b, buffer_text(&c->headline),
                  is_even ? "as" : "than", name_a, time_format(c->elapsed[RUN_B]).text);
    if (c->elapsed[RUN_A] != c->elapsed[RUN_B])
        buffer_printf(out, " against %s", time_format(c->elapsed[RUN_A]).text);
    buffer_printf(out, "): %s", buffer_text(&c->reason));
    if (!comparison_trace(c, RUN_A)->subset != !comparison_trace(c, RUN_B)->subset)
        buffer_printf(out, " Note that %s is only a subset of its run.",
                      comparison_trace(c, RUN_A)->subset ? name_a : name_b);
}
