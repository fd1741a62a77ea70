/* Ranks leave a meeting at nearly the same time, which gives each clock a first offset and drift.
 * Then every effect that still precedes its cause moves its clock forward, until none does. That is
 * tried with an offset alone, and then with ever more freedom, so the simplest correction that fits
 * is taken. */
#include "import/clocks/fit.h"

#include "base/quantile.h"
#include "model/link.h"

#include <math.h>

/* Each pass carries a correction at least one message further. */
enum { MOST_PASSES = 64, LEAST_BUDGET = 20000, FEWEST_FOR_DRIFT = 6 };
static const size_t knot_counts[] = {1, 2, 9, 65};

/* An effect is put this long after its cause, which leaves room for rounding. */
static const double margin_ns = 4;

/* A drift counts if it moves the clock by so many median absolute deviations of the meetings' ends.
 */
static const double drift_deviations = 3;

/* A real clock is off by far less. More would turn time round. */
static const double most_drift = 0.25;

static double on_line(const struct clock_correction *c, time_ns at)
{
    return (double)at + c->offset + c->drift * (double)(at - c->anchor);
}

struct knot_weight {
    size_t first;
    double of_next;
};

static struct knot_weight weight_at(const struct clock_fit *fit, double at)
{
    double last = (double)(fit->knot_count - 1);
    double position = CLAMP(
        last * (at - (double)fit->span.from) / (double)MAX(span_length(fit->span), 1), 0, last);
    return (struct knot_weight){(size_t)position, position - floor(position)};
}

static double corrected(const struct clock_fit *fit, uint32_t clock, time_ns at)
{
    const struct clock_correction *c = &fit->corrections[clock];
    double lined = on_line(c, at);
    struct knot_weight w = weight_at(fit, lined);
    return lined + (1 - w.of_next) * c->knots[w.first] + w.of_next * c->knots[w.first + 1];
}

/* Moves the two knots around the effect as little as makes it follow the cause. True if it did not.
 */
static bool keep_after(struct clock_fit *fit, uint32_t clock, time_ns at, double cause)
{
    double early = cause - corrected(fit, clock, at);
    struct clock_correction *c = &fit->corrections[clock];
    if (early <= 0)
        return false;
    struct knot_weight w = weight_at(fit, on_line(c, at));
    double step = (early + margin_ns) / (w.of_next * w.of_next + (1 - w.of_next) * (1 - w.of_next));
    c->knots[w.first] += (1 - w.of_next) * step;
    c->knots[w.first + 1] += w.of_next * step;
    return true;
}

typedef ARRAY(struct timed_message) conflict_list;

static bool keep_in_order(struct clock_fit *fit, const struct timed_message *m)
{
    return keep_after(fit, m->clocks[RECEIVE], m->at[RECEIVE],
                      corrected(fit, m->clocks[SEND], m->at[SEND]) + margin_ns / 2);
}

/* A meeting counts as a message from the entry of its last member to the exit of each other one. */
static void order_meeting(struct clock_fit *fit, const struct clock_evidence *e, size_t meeting,
                          conflict_list *conflicts)
{
    struct timed_message m = {0};
    double last_came = -INFINITY;
    for (uint32_t clock = 0; clock < e->clocks.count; clock++) {
        time_ns entry = e->clocks.at[clock].meetings.at[meeting].from;
        if (corrected(fit, clock, entry) > last_came) {
            last_came = corrected(fit, clock, entry);
            m = (struct timed_message){.clocks[SEND] = clock, .at[SEND] = entry};
        }
    }
    for (m.clocks[RECEIVE] = 0; m.clocks[RECEIVE] < e->clocks.count; m.clocks[RECEIVE]++) {
        m.at[RECEIVE] = e->clocks.at[m.clocks[RECEIVE]].meetings.at[meeting].to;
        if (m.clocks[RECEIVE] != m.clocks[SEND] && keep_in_order(fit, &m))
            ARRAY_PUSH(*conflicts, m);
    }
}

/* Two quick messages in opposite directions undo most of each other's correction. So the conflicts
 * of a pass are gone over many times, for about the cost of another pass. */
static void resolve(struct clock_fit *fit, conflict_list conflicts, size_t budget)
{
    for (size_t work = 0, moved = 1; moved > 0 && work < budget; work += conflicts.count) {
        moved = 0;
        ARRAY_EACH (m, conflicts)
            moved += keep_in_order(fit, m);
    }
}

/* Returns whether every effect now follows its cause. */
static bool settle(struct clock_fit *fit, const struct clock_evidence *e)
{
    conflict_list conflicts = {0};
    bool is_settled = false;
    for (int pass = 0; pass < MOST_PASSES && !is_settled; pass++) {
        conflicts.count = 0;
        for (size_t i = 0; e->meetings_bind && i < e->meeting_count; i++)
            order_meeting(fit, e, i, &conflicts);
        ARRAY_EACH (m, e->messages)
            if (keep_in_order(fit, m))
                ARRAY_PUSH(conflicts, *m);
        is_settled = conflicts.count == 0;
        resolve(fit, conflicts, MAX(e->messages.count, (size_t)LEAST_BUDGET));
    }
    ARRAY_FREE(conflicts);
    return is_settled;
}

static struct clock_fit fit_of_no_change(const struct clock_evidence *e)
{
    struct clock_fit fit = {.corrections = NEW(struct clock_correction, e->clocks.count),
                            .knot_count = 1};
    for (size_t clock = 0; clock < e->clocks.count; clock++)
        fit.corrections[clock].knots = NEW(double, knot_counts[COUNT_OF(knot_counts) - 1] + 1);
    return fit;
}

void clock_fit_free(struct clock_fit *fit, size_t clocks)
{
    for (size_t clock = 0; clock < clocks; clock++)
        memory_free(fit->corrections[clock].knots);
    memory_free(fit->corrections);
}

size_t clock_evidence_conflicts(const struct clock_evidence *evidence)
{
    size_t conflicts = 0;
    for (size_t i = 0; evidence->meetings_bind && i < evidence->meeting_count; i++) {
        struct span common = {TIME_MIN, TIME_MAX};
        ARRAY_EACH (clock, evidence->clocks)
            common = span_intersection(common, clock->meetings.at[i]);
        conflicts += common.from > common.to;
    }
    ARRAY_EACH (message, evidence->messages)
        conflicts += message->at[RECEIVE] < message->at[SEND];
    return conflicts;
}

struct exit_summary {
    time_ns at;
    double lead, deviation; /* of the first clock over this one: the median, and the median absolute
                               deviation */
};

static struct exit_summary summarise(const struct clock_evidence *e,
                                     const struct clock_readings *own, struct index_range meetings,
                                     double *values)
{
    size_t count = meetings.last - meetings.first;
    struct exit_summary summary = {.at = own->meetings.at[meetings.first + (count - 1) / 2].to};
    for (size_t i = 0; i < count; i++)
        values[i] = (double)(e->clocks.at[0].meetings.at[meetings.first + i].to -
                             own->meetings.at[meetings.first + i].to);
    summary.lead = quantile(values, count, 0.5);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - summary.lead);
    summary.deviation = quantile(values, count, 0.5);
    return summary;
}

/* How long a meeting takes once all have come. Its members leave it about so far apart. */
static double typical_length(const struct clock_evidence *e, double *values)
{
    for (size_t i = 0; i < e->meeting_count; i++) {
        values[i] = INFINITY;
        ARRAY_EACH (clock, e->clocks)
            values[i] = fmin(values[i], (double)span_length(clock->meetings.at[i]));
    }
    return quantile(values, e->meeting_count, 0.5);
}

/* Without meetings, the end of Init stands in for one. */
static void guess_lines(struct clock_fit *fit, const struct clock_evidence *e)
{
    size_t count = e->meeting_count;
    size_t part = MAX(count / FEWEST_FOR_DRIFT, (size_t)FEWEST_FOR_DRIFT / 2);
    double *values = NEW(double, count);
    double noise = 2 * typical_length(e, values);
    for (size_t clock = 1; clock < e->clocks.count; clock++) {
        const struct clock_readings *own = &e->clocks.at[clock];
        struct clock_correction *c = &fit->corrections[clock];
        if (count == 0 && own->started != TIME_MIN && e->clocks.at[0].started != TIME_MIN)
            c->offset = (double)(e->clocks.at[0].started - own->started);
        if (count == 0)
            continue;
        double lead = summarise(e, own, (struct index_range){0, count}, values).lead;
        c->offset = fabs(lead) > noise ? lead : 0;
        if (count < FEWEST_FOR_DRIFT)
            continue;
        struct exit_summary early = summarise(e, own, (struct index_range){0, part}, values);
        struct exit_summary late =
            summarise(e, own, (struct index_range){count - part, count}, values);
        if (fabs(late.lead - early.lead) >
                noise + drift_deviations * fmax(early.deviation, late.deviation) &&
            late.at > early.at)
            *c = (struct clock_correction){
                early.at, early.lead,
                CLAMP((late.lead - early.lead) / (double)(late.at - early.at), -most_drift,
                      most_drift),
                c->knots};
    }
    memory_free(values);
}

static void restart(struct clock_fit *fit, const struct clock_evidence *e, size_t knot_count)
{
    fit->knot_count = knot_count;
    fit->span = (struct span){TIME_MAX, TIME_MIN};
    for (size_t clock = 0; clock < e->clocks.count; clock++) {
        const struct clock_correction *c = &fit->corrections[clock];
        memset(c->knots, 0, (knot_count + 1) * sizeof *c->knots);
        fit->span.from =
            MIN(fit->span.from, (time_ns)fmax(on_line(c, e->clocks.at[clock].life.from), TIME_MIN));
        fit->span.to =
            MAX(fit->span.to, (time_ns)fmin(on_line(c, e->clocks.at[clock].life.to) + 1, TIME_MAX));
    }
}

/* Clocks were only ever moved forward. Taking off what the median one got keeps most ranks as they
 * are. */
static void centre(struct clock_fit *fit, size_t clocks)
{
    double *values = NEW(double, clocks);
    for (size_t knot = 0; knot < fit->knot_count; knot++) {
        for (uint32_t clock = 0; clock < clocks; clock++) {
            struct span moved = clock_fit_knot(fit, clock, knot);
            values[clock] = (double)span_length(moved);
        }
        double median = quantile(values, clocks, 0.5);
        for (size_t clock = 0; clock < clocks; clock++)
            fit->corrections[clock].knots[knot] -= median;
    }
    memory_free(values);
}

static bool keeps_order(const struct clock_fit *fit, size_t clocks)
{
    double step = (double)span_length(fit->span) / (double)MAX(fit->knot_count - 1, 1);
    for (size_t clock = 0; clock < clocks; clock++)
        for (size_t knot = 1; knot < fit->knot_count; knot++)
            if (fabs(fit->corrections[clock].knots[knot] -
                     fit->corrections[clock].knots[knot - 1]) > most_drift * step)
                return false;
    return true;
}

/* Offsets alone may not remove every conflict, but they bring the clocks close enough for knots to
 * work. */
static void keep_offsets(struct clock_fit *fit, size_t clocks)
{
    double first = fit->corrections[0].knots[0];
    for (size_t clock = 0; clock < clocks; clock++)
        fit->corrections[clock].offset += fit->corrections[clock].knots[0] - first;
}

struct clock_fit clock_fit_make(const struct clock_evidence *evidence)
{
    struct clock_fit fit = fit_of_no_change(evidence);
    guess_lines(&fit, evidence);
    for (size_t i = 0; i < COUNT_OF(knot_counts) && !fit.explains_all; i++) {
        restart(&fit, evidence, knot_counts[i]);
        fit.explains_all = settle(&fit, evidence) && keeps_order(&fit, evidence->clocks.count);
        if (i == 0 && !fit.explains_all && evidence->meeting_count == 0)
            keep_offsets(&fit, evidence->clocks.count);
    }
    if (!fit.explains_all)
        restart(&fit, evidence, 1);
    for (size_t clock = 0; fit.knot_count == 1 && clock < evidence->clocks.count; clock++)
        fit.corrections[clock].knots[1] = fit.corrections[clock].knots[0];
    size_t freedom = fit.knot_count;
    fit.knot_count = MAX(fit.knot_count, 2);
    centre(&fit, evidence->clocks.count);
    if (fit.explains_all) /* centring a drift can bring back a conflict of a few nanoseconds */
        settle(&fit, evidence);
    for (uint32_t clock = 0; clock < evidence->clocks.count; clock++)
        fit.parameters +=
            labs(span_length(clock_fit_knot(&fit, clock, 0))) > 1 ||
                    labs(span_length(clock_fit_knot(&fit, clock, fit.knot_count - 1))) > 1
                ? freedom
                : 0;
    fit.parameters = MAX(fit.parameters, freedom);
    return fit;
}

struct span clock_fit_knot(const struct clock_fit *fit, uint32_t clock, size_t knot)
{
    const struct clock_correction *c = &fit->corrections[clock];
    double lined = (double)span_parts(fit->span, knot, knot, fit->knot_count - 1).from;
    double own =
        round((double)c->anchor + (lined - c->offset - (double)c->anchor) / (1 + c->drift));
    double most = (double)TIME_MAX / 2;
    return (struct span){(time_ns)CLAMP(own, -most, most),
                         llround(CLAMP(lined + c->knots[knot], -most, most))};
}
