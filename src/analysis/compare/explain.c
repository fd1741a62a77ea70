/* Puts a comparison into words. */
#include "analysis/compare/comparison_internal.h"

#include "base/quantile.h"
#include "base/quantity.h"

#include <math.h>

/* A change of less than this share of the run is not worth explaining. */
static const double least_change = 0.005;

/* Two recordings of one program often differ by less than this. */
static const double least_sure_change = 0.02;

/* An operation is named if its change is at least the first share of the run's change. A rank is
 * named if its computing changes by the second share more than that of the least changed ranks. */
static const double notable_operation = 0.15;
static const double notable_rank = 0.4;

enum { MOST_OPERATIONS = 3, MOST_FAULTS = 4, LONGEST_LIST = 30 };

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

/* The baseline is the change of the least changed ranks. A median would hide a change in half of
 * the ranks. */
static double usual_change(const struct comparison *c, double sign)
{
    const double lower_quartile = 0.25;
    double *changes = NEW(double, c->ranks.count);
    size_t count = 0;
    ARRAY_EACH (rank, c->ranks)
        if (!isnan(computing_change(rank)))
            changes[count++] = sign * computing_change(rank);
    double usual = quantile(changes, count, lower_quartile);
    memory_free(changes);
    return usual;
}

static bool some_fault_changes(const struct comparison *c)
{
    ARRAY_EACH (fault, c->faults)
        if (fault->fate != FAULT_STAYS)
            return true;
    return false;
}

/* Work also shifts among ranks by chance, or because a fault elsewhere has gone. So if some
 * findings have changed, only the ranks that findings name are named. */
static void list_suspects(const struct comparison *c, struct pair_map *ranks)
{

    ARRAY_EACH (fault, c->faults) {
        int run = fault_change_run(fault);

        ARRAY_EACH (lane, fault->findings[run]->culprits)
            *pair_map_at(ranks, (uint32_t)comparison_rank_of(c, run, *lane), 0) = 1;
    }
}

/* Only where both runs have the same ranks. */
static void add_changed_ranks(struct buffer *out, const struct comparison *c, double change)
{
    if (comparison_run_size(c, RUN_A) != comparison_run_size(c, RUN_B))
        return;
    double sign = change < 0 ? -1 : 1;
    double usual = fmax(usual_change(c, sign), 0);
    double sum = 0;
    struct pair_map suspects = {0};
    bool has_suspects = some_fault_changes(c);
    list_suspects(c, &suspects);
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
        buffer_add_text(out, ranks.count == 1 ? "" : " on average");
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
    buffer_printf(out, "the average %s spends ", c->ranks.count > 0 ? "rank" : "lane");
    for (size_t i = 0; i < count; i++) {
        add_and(out, i, count);
        add_amount(out, comparison_mean_change(c, &c->operations.at[i]));
        buffer_printf(out, " in %s", c->operations.at[i].short_name);
    }
}

static void add_fault(struct buffer *out, const struct comparison *c,
                      const struct fault_change *fault)
{
    const struct finding *finding = fault->findings[fault_change_run(fault)];
    id_list ranks = {0};
    ARRAY_EACH (lane, finding->culprits) {
        int32_t rank = comparison_rank_of(c, fault_change_run(fault), *lane);
        if (rank != NO_RANK)
            ARRAY_PUSH(ranks, (uint32_t)rank);
    }
    ARRAY_SORT(ranks, compare_ids);
    buffer_printf(out, "The %s%s", finding_names[finding->kind].noun,
                  ranks.count > 0 ? " of " : "");
    if (ranks.count > 0)
        add_ranks(out, &ranks);
    ARRAY_FREE(ranks);
}

static void add_fate(struct buffer *out, const struct comparison *c,
                     const struct fault_change *fault)
{
    double shares[RUNS];
    for (int run = RUN_A; run < RUNS; run++)
        shares[run] = fault->gains[run] / account_focus_length(&c->runs[run]->account);
    if (fault->fate == FAULT_UNKNOWN)
        buffer_add_text(
            out,
            fault->findings[RUN_A]
                ? " shows in the first run, but the second trace cannot tell whether it has it."
                : " shows in the second run, but the first trace cannot tell whether it has it.");
    else if (fault->fate != FAULT_STAYS)
        buffer_printf(out, " is %s.", fate_name(fault->fate));
    else if (fabs(shares[RUN_B] - shares[RUN_A]) >= least_sure_change)
        buffer_printf(out, " stays, and its fix would now gain %s in place of %s.",
                      decimal_format_percent(shares[RUN_B]).text,
                      decimal_format_percent(shares[RUN_A]).text);
    else
        buffer_add_text(out, " stays.");
}

/* A sentence for each, but none twice. */
static void add_faults(struct buffer *out, const struct comparison *c)
{
    struct buffer sentence = {0};
    for (size_t i = 0; i < MIN(c->faults.count, (size_t)MOST_FAULTS); i++) {
        buffer_clear(&sentence);
        add_fault(&sentence, c, &c->faults.at[i]);
        add_fate(&sentence, c, &c->faults.at[i]);
        if (!strstr(buffer_text(out), buffer_text(&sentence)))
            buffer_printf(out, " %s", buffer_text(&sentence));
    }
    if (c->faults.count > MOST_FAULTS)
        buffer_printf(out, " The findings list %zu more.", c->faults.count - MOST_FAULTS);
    buffer_free(&sentence);
}

static void add_scaling(struct buffer *out, const struct comparison *c)
{
    size_t a = comparison_run_size(c, RUN_A);
    size_t b = comparison_run_size(c, RUN_B);
    double speedup = comparison_speedup(c);
    if (a == b || a == 0 || b == 0 || isnan(speedup))
        return;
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

/* Where the traces' lengths are not those of the runs, neither run is called faster. */
static void write_headline(struct comparison *c)
{
    static const char *const words[][3] = {{"fast", "faster", "slower"},
                                           {"long", "shorter", "longer"}};
    const char *const *word = words[c->doubt.length > 0];
    double slowdown = comparison_slowdown(c);
    if (fabs(slowdown) < least_change)
        buffer_printf(&c->headline, "%sas %s", slowdown == 0 ? "" : "about ", word[0]);
    else if (isinf(slowdown))
        buffer_add_text(&c->headline, word[2]);
    else
        buffer_printf(&c->headline, "%.*f%% %s", fabs(slowdown) < 0.1 || (slowdown < -0.99),
                      100 * fabs(slowdown), word[slowdown < 0 ? 1 : 2]);
}

/* A finding's gain is a share of the focus, so a long Init would seem to contradict it. */
static void add_focus(struct comparison *c)
{
    const double least_difference = 0.03;
    double slowdown = account_focus_length(&c->runs[RUN_B]->account) /
                          account_focus_length(&c->runs[RUN_A]->account) -
                      1;
    if (c->doubt.length == 0 && isfinite(slowdown) &&
        fabs(slowdown - comparison_slowdown(c)) >= least_difference)
        buffer_printf(&c->in_focus, "%.0f%% %s without Init and Finalize", 100 * fabs(slowdown),
                      slowdown < 0 ? "faster" : "slower");
}

static const char *no_operation_text(const struct comparison *c)
{
    if (c->operations.count == 0 && !selection_keeps_everything(c->runs[RUN_A]->selection))
        return "the filter keeps no state";
    return differs_anywhere(c) ? "no operation changes by much for the average rank"
                               : "the two differ nowhere";
}

void explain_change(struct comparison *c)
{
    struct buffer *out = &c->reason;
    double change = (double)(c->elapsed[RUN_B] - c->elapsed[RUN_A]);
    double size = fabs(comparison_slowdown(c));
    bool may_be_noise = size < least_sure_change && !some_fault_changes(c);
    size_t notable = count_notable(c, size < least_change ? least_change * (double)c->elapsed[RUN_A]
                                                          : notable_operation * fabs(change));
    write_headline(c);
    add_focus(c);
    if (!may_be_noise && size >= least_change)
        add_changed_ranks(out, c, change);
    buffer_add_text(out, out->length > 0 && notable > 0 ? ", and " : "");
    if (notable > 0)
        add_operations(out, c, notable);
    else if (out->length == 0)
        buffer_add_text(out, no_operation_text(c));
    add_changed_phase(out, c, !may_be_noise && size >= least_change);
    buffer_add_byte(out, '.');
    if (may_be_noise && size >= least_change && !comparison_trace(c, RUN_B)->predicted &&
        !comparison_trace(c, RUN_B)->platform)
        buffer_add_text(out, " So small a change can be noise.");
    add_faults(out, c);
    add_scaling(out, c);
}

void comparison_add_text(struct buffer *out, const struct comparison *c, const char *name_a,
                         const char *name_b)
{
    bool is_even = fabs(comparison_slowdown(c)) < least_change;
    if (c->doubt.length > 0)
        buffer_printf(out, "Cannot tell which run is faster, because %s. As far as they go, ",
                      buffer_text(&c->doubt));
    buffer_printf(out, "%s is %s %s %s (%s", name_b, buffer_text(&c->headline),
                  is_even ? "as" : "than", name_a, time_format(c->elapsed[RUN_B]).text);
    if (c->elapsed[RUN_A] != c->elapsed[RUN_B])
        buffer_printf(out, " against %s", time_format(c->elapsed[RUN_A]).text);
    buffer_printf(out, "%s%s): %s", c->in_focus.length > 0 ? ", or " : "",
                  buffer_text(&c->in_focus), buffer_text(&c->reason));
}
