/* Compares the ranks' computing iteration by iteration, and finds those that are slow all the time.
 */
#include "analysis/findings/search.h"

#include "base/quantile.h"

#include <math.h>

/* Ranks may differ by this much for good, and by so many standard errors by chance. */
static const double least_excess = 0.04;
static const double standard_errors = 4;

/* With few iterations the noise cannot be measured. This is that of steps which vary by a tenth. */
static const double assumed_noise = 0.075;
enum { ENOUGH_CELLS = 48 };

/* Turns a median deviation into a standard one. */
static const double deviations_in_sigma = 1.48;

/* Slow ranks whose excess differs by less than this share the same fault. */
static const double like_excess = 0.03;

/* More faults than this are one uneven distribution, which is fixed in so many steps. */
enum { MOST_GROUPS = 3, MOST_STEPS = 8 };

/* A rank that works while all others wait is a bottleneck and not merely slow. */
static const double nearly_alone = 0.9;
static const double mostly_alone = 0.5;

static double *row_of(const struct workload *w, size_t lane)
{
    return w->times + lane * w->count;
}

static void measure_lane(const struct fault_search *s, const struct workload *w, size_t lane)
{
    for (uint32_t k = 0; k < w->count; k++)
        row_of(w, lane)[k] = (double)interval_set_time(
            &s->waits->graph->timelines[w->lanes.at[lane]].rank_computing,
            iteration_span(s->iterations, w->lanes.at[lane], w->first_iteration + k));
}

/* Of the iterations that lie in the window, by the whole run's edges. */
static struct workload measure_workload(const struct fault_search *s, const id_list *lanes)
{
    struct workload w = {.lanes = *lanes};
    for (uint32_t k = 0; k < s->iterations->count; k++) {
        struct span span = iteration_of_run(s->iterations, k);
        if (span_middle(span) >= s->window.from && span_middle(span) <= s->window.to &&
            w.count++ == 0)
            w.first_iteration = k;
    }
    w.times = NEW(double, lanes->count *w.count);
    w.reference = NEW(double, w.count);
    double *column = NEW(double, lanes->count);
    for (size_t lane = 0; lane < lanes->count; lane++)
        measure_lane(s, &w, lane);
    for (uint32_t k = 0; k < w.count; k++) {
        for (size_t lane = 0; lane < lanes->count; lane++)
            column[lane] = row_of(&w, lane)[k];
        w.reference[k] = quantile(column, lanes->count, 0.5);
    }
    memory_free(column);
    return w;
}

static double ratio_at(const struct workload *w, size_t lane, uint32_t k)
{
    return (row_of(w, lane)[k] + 1) / (w->reference[k] + 1);
}

/* Sets each lane's median ratio, and returns how much a lane varies around its own. */
static double find_factors(const struct workload *w, double *factors)
{
    size_t cells = w->lanes.count * w->count;
    double *scratch = NEW(double, cells);
    for (size_t lane = 0; lane < w->lanes.count; lane++) {
        double *ratios = scratch + lane * w->count;
        for (uint32_t k = 0; k < w->count; k++)
            ratios[k] = ratio_at(w, lane, k);
        factors[lane] = quantile(ratios, w->count, 0.5);
        for (uint32_t k = 0; k < w->count; k++)
            ratios[k] = fabs(ratios[k] / factors[lane] - 1);
    }
    /* One lane is the reference of each iteration, and so shows no noise. */
    double noise =
        deviations_in_sigma * quantile(scratch, cells, 0.5 + 0.5 / (double)MAX(w->lanes.count, 2));
    memory_free(scratch);
    return cells < ENOUGH_CELLS && noise > 0 ? fmax(noise, assumed_noise) : noise;
}

/* The median is safe from stalls, but the mean of the iterations near it is more exact. */
static void refine_factors(const struct workload *w, double *factors, double noise)
{
    for (size_t lane = 0; lane < w->lanes.count; lane++) {
        double own = 1;
        double usual = 1;
        for (uint32_t k = 0; k < w->count; k++) {
            if (fabs(ratio_at(w, lane, k) / factors[lane] - 1) <=
                standard_errors * noise + least_excess) {
                own += row_of(w, lane)[k];
                usual += w->reference[k];
            }
        }
        factors[lane] = own / usual;
    }
}

struct slow_lane {
    uint32_t place;
    double factor; /* against a usual lane */
};

typedef ARRAY(struct slow_lane) slow_lanes;

static int compare_factors(const void *left, const void *right)
{
    const struct slow_lane *a = left;
    const struct slow_lane *b = right;
    return a->factor != b->factor ? COMPARE(b->factor, a->factor) : COMPARE(a->place, b->place);
}

struct imbalance {
    struct fault_search *search;
    struct workload workload;
    slow_lanes slow;
    id_list others; /* the lanes that are not slow */
    size_t usual_place;
    double error; /* of a lane's factor, by chance */
};

/* The end of the group of like lanes that starts there. */
static size_t end_of_group(const struct imbalance *m, size_t first, double tolerance)
{
    size_t last = first + 1;
    while (last < m->slow.count &&
           m->slow.at[last].factor * (1 + tolerance) >= m->slow.at[first].factor)
        last++;
    return last;
}

static size_t count_groups(const struct imbalance *m, double tolerance)
{
    size_t groups = 0;
    for (size_t first = 0; first < m->slow.count; first = end_of_group(m, first, tolerance))
        groups++;
    return groups;
}

static double mean_factor(const struct imbalance *m, struct index_range group)
{
    double sum = 0;
    for (size_t i = group.first; i < group.last; i++)
        sum += m->slow.at[i].factor;
    return sum / (double)(group.last - group.first);
}

static void add_fix(const struct imbalance *m, struct finding *finding, struct index_range group,
                    bool is_whole)
{
    struct buffer change = {0};
    size_t before = finding->culprits.count;
    for (size_t i = group.first; i < group.last; i++)
        ARRAY_PUSH(finding->culprits, m->workload.lanes.at[m->slow.at[i].place]);
    if (is_whole)
        suspect_add_slow_parts(m->search, finding, &m->others, mean_factor(m, group));
    buffer_printf(&change, "scale:%.3g", 1 / mean_factor(m, group));
    add_lane_term(&change, m->search, "", finding->culprits.at + before, group.last - group.first);
    buffer_add_text(&change, buffer_text(&m->search->window_terms));
    suspect_add_what_if(finding, &change);
}

static void describe(const struct imbalance *m, struct finding *finding, struct index_range group)
{
    const struct fault_search *s = m->search;
    const struct workload *w = &m->workload;
    size_t slowest = m->slow.at[group.first].place;
    uint32_t worst = 0;
    double own = 0;
    for (uint32_t k = 0; k < w->count; k++) {
        worst = row_of(w, slowest)[k] - w->reference[k] >
                        row_of(w, slowest)[worst] - w->reference[worst]
                    ? k
                    : worst;
        own += row_of(w, slowest)[k];
    }
    double factor = mean_factor(m, group);
    double usual = own / m->slow.at[group.first].factor;
    finding->cost = own - usual;
    suspect_place_computing(s, finding, workload_cell(s, w, slowest, worst),
                            workload_cell(s, w, m->usual_place, worst));
    add_culprits(&finding->text, s, finding);
    buffer_printf(
        &finding->text, " compute%s %.*f times as long as the others (%s an iteration against %s)",
        finding->culprits.count == 1 ? "s" : "", factor < 1.25 ? 2 : 1, factor,
        duration_text(usual * factor / w->count).text, duration_text(usual / w->count).text);
    add_computing_place(&finding->text, s, finding);
    buffer_printf(&finding->text, ". Give %s less work, or check %s.",
                  finding->culprits.count == 1 ? "it" : "them",
                  finding->culprits.count == 1 ? "its host" : "their hosts");
}

static void report_slow_lanes(const struct imbalance *m)
{
    double tolerance = fmax(like_excess, 1.5 * m->error);
    bool is_one_fault = count_groups(m, tolerance) > MOST_GROUPS;
    while (count_groups(m, tolerance) > MOST_STEPS)
        tolerance *= 2;
    struct finding *finding = NULL;
    for (struct index_range group = {0}; group.first < m->slow.count; group.first = group.last) {
        group.last = end_of_group(m, group.first, tolerance);
        finding = finding && is_one_fault ? finding : suspect_add(m->search, FINDING_SLOW_RANKS);
        add_fix(m, finding, group, !is_one_fault);
        if (!is_one_fault || group.last == m->slow.count)
            describe(m, finding, is_one_fault ? (struct index_range){0, group.last} : group);
    }
}

static size_t place_of_median(const double *factors, size_t count)
{
    double *copy = memcpy(NEW(double, count), factors, count * sizeof *factors);
    double median = quantile(copy, count, 0.5);
    size_t place = 0;
    while (factors[place] != median)
        place++;
    memory_free(copy);
    return place;
}

/* False for a lane whose excess comes and goes by more than jitter does. It has slow phases. Its
 * slowest iterations are left out, since they may be another fault. */
static bool is_steady(const struct workload *w, size_t place, double excess, double noise)
{
    double *ratios = NEW(double, w->count);
    for (uint32_t k = 0; k < w->count; k++)
        ratios[k] = ratio_at(w, place, k);
    double low = quantile(ratios, w->count, 0.15);
    double high = quantile(ratios, w->count, 0.65);
    memory_free(ratios);
    return high - low <= fmax(excess / 2, (2 * fmin(noise, assumed_noise) + least_excess) * high);
}

/* Returns what find_episodes does. */
static uint32_t compare_iterations(struct imbalance *m)
{
    const struct workload *w = &m->workload;
    double *factors = NEW(double, w->lanes.count);

    double noise = find_factors(w, factors);
    refine_factors(w, factors, noise);
    m->usual_place = place_of_median(factors, w->lanes.count);
    m->error = standard_errors * noise / sqrt(w->count);
    for (uint32_t place = 0; place < w->lanes.count; place++) {
        double factor = factors[place] / factors[m->usual_place];
        bool is_slow = factor > 1 + fmax(least_excess, m->error);
        if (is_slow && is_steady(w, place, factors[place] - factors[m->usual_place], noise)) {
            ARRAY_PUSH(m->slow, (struct slow_lane){place, factor});
            continue;
        }
        factors[place] = is_slow ? factors[m->usual_place] : factors[place];
        ARRAY_PUSH(m->others, w->lanes.at[place]);
    }
    ARRAY_SORT(m->slow, compare_factors);
    uint32_t bottleneck = find_bottleneck(m->search, &w->lanes,
                                          m->slow.count > 0 ? nearly_alone : mostly_alone, NO_ID);
    size_t kept = 0;
    ARRAY_EACH (lane, m->slow)
        if (w->lanes.at[lane->place] != bottleneck)
            m->slow.at[kept++] = *lane;
    m->slow.count = kept;
    report_slow_lanes(m);
    uint32_t recurring = find_episodes(m->search, w, factors, noise, bottleneck);
    memory_free(factors);
    return recurring;
}

static struct span set_up(const struct fault_search *s, uint32_t lane)
{
    return span_clip((struct span){TIME_MIN, iteration_edges(s->iterations, lane)[0]},
                     whole_run(s, lane));
}

static struct span tear_down(const struct fault_search *s, uint32_t lane)
{
    return span_clip(
        (struct span){iteration_edges(s->iterations, lane)[s->iterations->count], TIME_MAX},
        whole_run(s, lane));
}

/* By how much the slowest rank exceeds the usual one in many an iteration. As much before or after
 * the loop can be a part of its first or last step. */
static double common_excess(const struct workload *w)
{
    double *excess = NEW(double, w->count);
    for (size_t lane = 0; lane < w->lanes.count; lane++)
        for (uint32_t k = 0; k < w->count; k++)
            excess[k] = fmax(excess[k], row_of(w, lane)[k] - w->reference[k]);
    double common = quantile(excess, w->count, 0.75);
    memory_free(excess);
    return common;
}

void find_imbalance(struct fault_search *s, const id_list *lanes)
{
    if (find_worker_faults(s, lanes))
        return;
    struct imbalance m = {.search = s, .workload = measure_workload(s, lanes)};
    if (m.workload.count > 1) {
        uint32_t recurring = compare_iterations(&m);
        double least = 2 * common_excess(&m.workload);
        find_uneven_work(s, lanes, (struct run_part){set_up, " in the set-up", least}, recurring);
        find_uneven_work(s, lanes, (struct run_part){tear_down, " in the tear-down", least},
                         recurring);
    } else {
        find_uneven_work(s, lanes, (struct run_part){whole_run, "", 0},
                         find_bottleneck(s, lanes, mostly_alone, NO_ID));
    }
    ARRAY_FREE(m.slow);
    ARRAY_FREE(m.others);
    memory_free(m.workload.times);
    memory_free(m.workload.reference);
}
