#include "analysis/findings/culprits.h"

/* Each costs a few passes over the phases. */
enum { MOST_KINDS_TRIED = 6 };

static struct culprits begin(const struct search *s)
{
    return (struct culprits){
        .excess = {NEW(bool, s->unevenness->phases->kinds.count), NEW(bool, s->waits->ranks.count)},
        .surplus = NEW(double, s->waits->ranks.count)};
}

void culprits_free(struct culprits *culprits)
{
    memory_free(culprits->excess.kinds);
    memory_free(culprits->excess.ranks);
    memory_free(culprits->surplus);
    ARRAY_FREE(culprits->ranks);
}

id_list culprits_lanes(const struct culprits *c, const struct search *s)
{
    id_list lanes = {0};
    ARRAY_EACH (rank, c->ranks)
        ARRAY_PUSH(lanes, search_lane(s, *rank));
    return lanes;
}

/* Returns the standard deviation that jitter gives a surplus. */
static double add_up_surplus(struct culprits *c, const struct search *s)
{
    const struct unevenness *u = s->unevenness;
    double squares = 0;
    c->loss = c->mean = 0;
    memset(c->surplus, 0, s->waits->ranks.count * sizeof *c->surplus);
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        struct index_range range = phase_stints(u->phases, id);
        double mean = u->figures[id].mean;
        if (!c->excess.kinds[u->phases->list.at[id].kind])
            continue;
        for (size_t i = range.first; i < range.last; i++)
            c->surplus[u->phases->stints.at[i].rank] += isnan(u->loads[i]) ? 0 : u->loads[i] - mean;
        c->loss += u->figures[id].loss;
        c->mean += mean;
        squares += mean * mean;
    }
    return u->deviation * sqrt(squares);
}

static double loss_without(const struct unevenness *u, const bool *ranks, size_t phase)
{
    struct index_range range = phase_stints(u->phases, phase);
    double largest = 0;
    for (size_t i = range.first; u->figures[phase].loss > 0 && i < range.last; i++)
        largest = ranks[u->phases->stints.at[i].rank] ? largest : fmax(largest, u->loads[i]);
    return fmax(0, largest - phase_ceiling(u, phase));
}

static int compare_surplus(const void *left, const void *right, void *surplus)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    const double *of = surplus;
    return of[a] != of[b] ? COMPARE(of[b], of[a]) : COMPARE(a, b);
}

static void list_ranks(struct culprits *c, const struct search *s)
{
    c->ranks.count = 0;
    for (uint32_t rank = 0; rank < s->waits->ranks.count; rank++)
        if (c->excess.ranks[rank])
            ARRAY_PUSH(c->ranks, rank);
    if (c->ranks.count > 1)
        qsort_r(c->ranks.at, c->ranks.count, sizeof *c->ranks.at, compare_surplus, c->surplus);
}

/* Each must account for a part of the loss alone, and together for most of it. What the other ranks
 * lose now and then shows how large a surplus chance can give. */
static bool choose_ranks(struct culprits *c, const struct search *s)
{
    const struct unevenness *u = s->unevenness;
    double chance = least_deviations * add_up_surplus(c, s);
    double largest = 0;
    double squares = 0;
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++)
        largest = fmax(largest, c->surplus[rank]);
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++)
        c->excess.ranks[rank] =
            c->surplus[rank] > fmax(chance, (graph_is_unreliable(s->graph) ? nearly_all : a_part) *
                                                fmax(c->loss, largest));
    c->loss_without = 0;
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        double loss =
            c->excess.kinds[u->phases->list.at[id].kind] ? loss_without(u, c->excess.ranks, id) : 0;
        c->loss_without += loss;
        squares += loss * loss;
    }
    list_ranks(c, s);
    c->noise = c->loss_without;
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++)
        if (!c->excess.ranks[rank])
            c->noise = fmin(c->noise, fmax(0, c->loss_without - c->surplus[rank]));
    if (c->loss_without >= most * c->loss || c->noise >= (1 - nearly_all) * c->loss ||
        largest < least_deviations * sqrt(squares))
        c->ranks.count = 0;
    return c->ranks.count > 0;
}

/* To all kinds whose loss the same ranks cause. */
static void widen(struct culprits *c, const struct unevenness *u, const bool *allowed)
{
    double *left = NEW(double, u->phases->kinds.count);
    for (size_t id = 0; id < phase_count(u->phases); id++)
        left[u->phases->list.at[id].kind] += loss_without(u, c->excess.ranks, id);
    for (size_t kind = 0; kind < u->phases->kinds.count; kind++)
        c->excess.kinds[kind] =
            (!allowed || allowed[kind]) && left[kind] < most * u->kind_losses[kind];
    memory_free(left);
}

/* Where the load moves, some rank is the busiest in a phase that comes only once, too. */
static bool is_like_others(const struct culprits *c, const struct unevenness *u,
                           const bool *allowed)
{
    size_t others = 0;
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        uint32_t kind = u->phases->list.at[id].kind;
        others += (!allowed || allowed[kind]) && !c->excess.kinds[kind] &&
                  u->figures[id].loss > a_part * c->loss;
    }
    return others >= FEWEST_REPEATS;
}

/* The costliest kinds are tried one by one, since ranks can be loaded in one and idle in another,
 * and then all together. Where the trace hides waits, only the totals can be trusted. */
struct culprits culprits_find(struct search *s, const bool *kinds)
{
    const struct unevenness *u = search_unevenness(s);
    size_t count = u->phases->kinds.count;
    struct culprits c = begin(s);
    id_list order = {0};
    for (uint32_t kind = 0; kind < count; kind++)
        if ((!kinds || kinds[kind]) && u->kind_losses[kind] > 0)
            ARRAY_PUSH(order, kind);
    if (order.count > 1)
        qsort_r(order.at, order.count, sizeof *order.at, compare_surplus, u->kind_losses);
    size_t singles = graph_is_unreliable(s->graph) ? 0 : MIN(order.count, (size_t)MOST_KINDS_TRIED);
    for (size_t tried = 0; tried <= singles && c.ranks.count == 0; tried++) {
        memset(c.excess.kinds, 0, count);
        for (size_t i = 0; i < order.count; i++)
            c.excess.kinds[order.at[i]] = tried == i || tried == singles;
        if (!choose_ranks(&c, s))
            continue;
        if (!graph_is_unreliable(s->graph))
            widen(&c, u, kinds);
        if (!choose_ranks(&c, s) || c.loss < least_gain * s->length || is_like_others(&c, u, kinds))
            c.ranks.count = 0;
    }
    ARRAY_FREE(order);
    return c;
}

bool culprits_stand_apart(const struct culprits *c, const struct search *s)
{
    double next = -INFINITY;
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++)
        next = c->excess.ranks[rank] ? next : fmax(next, c->surplus[rank]);
    return c->ranks.count > 0 && next < most * c->surplus[ARRAY_LAST(c->ranks)];
}

struct culprits culprits_find_steady(struct search *s)
{
    const struct unevenness *u = search_unevenness(s);
    struct culprits c = begin(s);
    memset(c.excess.kinds, true, u->phases->kinds.count);
    add_up_surplus(&c, s);
    double *slow_time = NEW(double, s->waits->ranks.count);
    double all = 0;
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        struct index_range range = phase_stints(u->phases, id);
        double median = u->figures[id].median;
        for (size_t i = range.first; i < range.last; i++)
            slow_time[u->phases->stints.at[i].rank] +=
                u->loads[i] > median * (1 + most_jitter) ? median : 0;
        all += median;
    }
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++)
        c.excess.ranks[rank] = slow_time[rank] > nearly_all * all && c.surplus[rank] > 0;
    list_ranks(&c, s);
    memory_free(slow_time);
    return c;
}
