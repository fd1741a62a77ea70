#include "analysis/findings/loads.h"

#include "base/quantile.h"
#include "predict/balance.h"

/* Jitter is measured in about so many phases. */
enum { SAMPLES = 1024 };

/* A median absolute difference of two values, as the standard deviation of each. */
static const double deviations_in_difference = 1.048;

/* Sending first only moves a rank's work past a call, which makes nothing uneven. */
static void stretch_by_fixes(struct search *s)
{
    change_list changes = {0};
    ARRAY_EACH (fix, s->fixes)
        if (fix->kind != CHANGE_SEND_FIRST)
            ARRAY_PUSH(changes, *fix);
    retiming_stretch(s->retiming, changes.at, changes.count);
    ARRAY_FREE(changes);
}

static void measure_phases(struct search *s, struct unevenness *u)
{
    stretch_by_fixes(s);
    struct cover cover = {s->graph, NULL, s->account->focus, NULL, s->retiming->shifts};
    struct phase_loads all = {0};
    struct pair_map last_of = {0}; /* by kind and first rank */
    double *times = NEW(double, s->waits->ranks.count);
    for (size_t i = 0; i < u->phases->stints.count; i++)
        u->loads[i] = NAN;
    for (uint32_t id = 0; id < phase_count(u->phases); id++) {
        struct phase phase = u->phases->list.at[id];
        struct phase_figures *own = &u->figures[id];
        phase_measure(&all, &cover, u->phases, id);
        *own = (struct phase_figures){all.mean, 0, 0, all.loads.at[0].stint, NO_ID};
        for (size_t i = 0; i < all.loads.count; i++) {
            times[i] = u->loads[all.loads.at[i].stint] = (float)all.loads.at[i].time;
            own->leader = times[i] > u->loads[own->leader] ? all.loads.at[i].stint : own->leader;
        }
        own->median = quantile(times, all.loads.count, 0.5);
        uint32_t *last =
            pair_map_at(&last_of, phase.kind, u->phases->stints.at[phase.first_stint].rank);
        if (*last != NO_ID && all.mean > 0)
            u->figures[*last].next = id;
        *last = all.mean > 0 ? id : *last;
    }
    memory_free(times);
    pair_map_free(&last_of);
    ARRAY_FREE(all.loads);
}

typedef ARRAY(double) number_list;

/* The median, which one rank's delay does not move, unless most ranks are idle. */
static double usual_load(const struct phase_figures *figures)
{
    return figures->median > a_part * figures->mean ? figures->median : figures->mean;
}

/* A rank that hardly computes has no jitter to speak of, and the median one shows none. */
static void add_differences(number_list *differences, const struct unevenness *u, size_t id)
{
    enum { MOST_RANKS = 64 };
    const struct phase_figures *own = &u->figures[id];
    struct index_range range = phase_stints(u->phases, id);
    size_t offset = phase_stints(u->phases, own->next).first - range.first;
    for (size_t i = range.first; i < range.last; i += (range.last - range.first) / MOST_RANKS + 1) {
        double before = u->loads[i] / usual_load(own);
        double after = u->loads[i + offset] / usual_load(&u->figures[own->next]);
        if (before + after >= most &&
            (before != 1 || after != 1 || range.last - range.first > 2 || own->mean == own->median))
            ARRAY_PUSH(*differences, 2 * fabs(after - before) / (before + after));
    }
}

static bool shows_jitter(const struct unevenness *u, size_t id)
{
    return u->figures[id].next != NO_ID &&
           !u->phases->kinds.at[u->phases->list.at[id].kind].joins_teams;
}

/* Jitter is what changes from one time to the next on most ranks. Long phases count for more. The
 * largest of n values lies about the root of ln n deviations above their mean. */
static void measure_jitter(struct unevenness *u, size_t ranks)
{
    number_list differences = {0};
    double all = 0;
    double due = 0;
    size_t taken = 0;
    size_t repeats = 0;
    for (size_t id = 0; id < phase_count(u->phases); id++)
        all += shows_jitter(u, id) ? u->figures[id].mean : 0;
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        repeats += shows_jitter(u, id);
        due += shows_jitter(u, id) ? u->figures[id].mean / all * SAMPLES : 0;
        for (; (double)taken + 1 <= due; taken++)
            add_differences(&differences, u, id);
    }
    u->deviation = deviations_in_difference * quantile(differences.at, differences.count, 0.5);
    u->jitter = u->deviation * sqrt(log((double)ranks));
    u->is_steady = u->jitter <= most_jitter;
    u->jitter = fmin(u->jitter, most_jitter);
    if (repeats < FEWEST_REPEATS) {
        u->deviation = most_jitter / least_deviations;
        u->jitter = 0;
    }
    ARRAY_FREE(differences);
}

const struct unevenness *search_unevenness(struct search *s)
{
    if (s->unevenness)
        return s->unevenness;
    const struct phases *phases = retiming_phases(s->retiming);
    struct unevenness *u = s->unevenness = NEW(struct unevenness, 1);
    *u = (struct unevenness){.phases = phases,
                             .loads = NEW(float, phases->stints.count),
                             .figures = NEW(struct phase_figures, phase_count(phases)),
                             .kind_losses = NEW(double, phases->kinds.count)};
    measure_phases(s, u);
    measure_jitter(u, s->waits->ranks.count);
    ARRAY_EACH (fix, s->fixes) /* what an earlier fix has left as jitter is no further fault */
        if (fix->kind == CHANGE_BALANCE || fix->kind == CHANGE_TRIM)
            u->jitter = fmax(u->jitter, fix->factor);
    for (size_t id = 0; id < phase_count(phases); id++) {
        struct phase_figures *own = &u->figures[id];
        own->loss = fmax(0, u->loads[own->leader] - phase_ceiling(u, id));
        u->kind_losses[phases->list.at[id].kind] += own->loss;
        u->loss += own->loss;
    }
    return u;
}

void unevenness_free(struct unevenness *unevenness)
{
    if (!unevenness)
        return;
    memory_free(unevenness->loads);
    memory_free(unevenness->figures);
    memory_free(unevenness->kind_losses);
    memory_free(unevenness);
}

double phase_ceiling(const struct unevenness *u, size_t phase)
{
    bool joins_teams = u->phases->kinds.at[u->phases->list.at[phase].kind].joins_teams;
    return u->figures[phase].mean * (1 + (joins_teams ? 0 : u->jitter));
}
