/* Finds communicators from groups that recur. A loop that reduces over rows and then over columns
 * has the same groups in every second round. Two ranks can share a group if, in all those rounds,
 * neither left before the other entered. A rank joins the possible group whose exit times are
 * closest to its own. */
#include "infer/groups.h"

#include "base/search.h"

#include <assert.h>
#include <math.h>

enum { LONGEST_PERIOD = 12, FEWEST_ROUNDS = 3 };

/* The members of a group leave together, so a rank is only compared with so many groups whose exits
 * add up to a little less than its own, and as many with a little more. */
enum { NEAREST_GROUPS = 64 };

/* In a correct grouping, no rank stays after its group's last entry for more than this multiple of
 * the round's shortest call. Longer stays may add up to the share of the run that follows. */
static const double most_lingering = 4;
static const double most_unexplained = 0.005;

struct meeting {
    time_ns last_came, first_left;
};

/* One rank's calls. */
struct call_row {
    uint32_t first, count;
};

struct candidate {
    uint32_t row;
    double inside; /* its time in the calls */
};

struct group_place {
    double exits; /* of its first member, added up */
    uint32_t group;
};

/* The rounds `first`, `first + period` and so on. */
struct partition {
    grouped_calls *calls;
    const struct call_row *rows; /* by rank; all are equally long */
    double allowance;            /* the unexplained time that each rank may have */
    uint32_t ranks, rounds, first, period, width;
    ARRAY(struct meeting) meetings;   /* by group, and `width` of them each */
    ARRAY(uint32_t) sizes;            /* by group */
    ARRAY(struct group_place) places; /* in their order */
    uint32_t *group_of;               /* by rank */
    double *quickest;                 /* by round: its shortest call */
};

static struct grouped_call *call_of(const struct partition *p, uint32_t row, uint32_t i)
{
    return &p->calls->at[p->rows[row].first + p->first + i * p->period];
}

static struct meeting *meetings_of(const struct partition *p, size_t group)
{
    return &p->meetings.at[group * p->width];
}

/* The distance between the rank's exits and the group's. It is infinite if the rank cannot belong
 * to the group, or if it exceeds the limit. `leeway` is a multiple of the round's shortest call. */
static double distance_to(const struct partition *p, size_t group, uint32_t row, double limit,
                          int leeway)
{
    double distance = 0;
    for (uint32_t i = 0; i < p->width; i++) {
        struct meeting meeting = meetings_of(p, group)[i];
        struct span span = call_of(p, row, i)->span;
        distance += fabs((double)(span.to - meeting.first_left));
        if ((double)MAX(span.from - meeting.first_left, meeting.last_came - span.to) >
                leeway * p->quickest[i] ||
            distance >= limit)
            return INFINITY;
    }
    return distance;
}

static double exits_of(const struct partition *p, uint32_t row)
{
    double sum = 0;
    for (uint32_t i = 0; i < p->width; i++)
        sum += (double)(call_of(p, row, i)->span.to - call_of(p, 0, i)->span.to);
    return sum;
}

static size_t place_for(const struct partition *p, double exits)
{
    return LOWER_BOUND(i, p->places.count, p->places.at[i].exits < exits);
}

/* The closest group that the rank can belong to, or NO_ID. Empty groups are skipped. */
static uint32_t nearest_group(const struct partition *p, uint32_t row, int leeway)
{
    uint32_t best = NO_ID;
    double least = INFINITY;
    size_t own = place_for(p, exits_of(p, row));
    for (size_t i = own - MIN(own, (size_t)NEAREST_GROUPS);
         i < MIN(own + NEAREST_GROUPS, p->places.count); i++) {
        uint32_t group = p->places.at[i].group;
        double distance =
            p->sizes.at[group] > 0 ? distance_to(p, group, row, least, leeway) : INFINITY;
        best = distance < least ? group : best;
        least = MIN(least, distance);
    }
    return best;
}

static uint32_t add_group(struct partition *p, uint32_t row)
{
    struct group_place fresh = {exits_of(p, row), (uint32_t)p->sizes.count};
    size_t place = place_for(p, fresh.exits);
    ARRAY_PUSH(p->places, fresh);
    memmove(&p->places.at[place + 1], &p->places.at[place],
            (p->places.count - 1 - place) * sizeof fresh);
    p->places.at[place] = fresh;
    ARRAY_PUSH(p->sizes, 0);
    for (uint32_t i = 0; i < p->width; i++)
        ARRAY_PUSH(p->meetings, (struct meeting){TIME_MIN, TIME_MAX});
    return fresh.group;
}

static void join_nearest(struct partition *p, uint32_t row)
{
    uint32_t group = nearest_group(p, row, 0);
    group = group == NO_ID ? add_group(p, row) : group;
    assert(group < p->sizes.count && p->sizes.at);
    p->sizes.at[p->group_of[row] = group]++;
    for (uint32_t i = 0; i < p->width; i++) {
        struct meeting *meeting = &meetings_of(p, group)[i];
        struct span span = call_of(p, row, i)->span;
        *meeting =
            (struct meeting){MAX(meeting->last_came, span.from), MIN(meeting->first_left, span.to)};
    }
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->inside != b->inside ? COMPARE(a->inside, b->inside) : COMPARE(a->row, b->row);
}

/* Places the ranks that enter last first, since a rank that waits for long overlaps with every
 * group. */
static bool form_groups(struct partition *p)
{
    struct candidate *order = NEW(struct candidate, p->ranks);
    for (uint32_t row = 0; row < p->ranks; row++) {
        order[row].row = row;
        for (uint32_t i = 0; i < p->width; i++)
            order[row].inside += (double)span_length(call_of(p, row, i)->span);
    }
    qsort(order, p->ranks, sizeof *order, compare_candidates);
    p->sizes.count = p->meetings.count = p->places.count = 0;
    for (uint32_t i = 0; i < p->ranks && 2 * p->sizes.count <= p->ranks + 2; i++)
        join_nearest(p, order[i].row);
    memory_free(order);
    return 2 * p->sizes.count <= p->ranks + 2;
}

static bool explains_waits(const struct partition *p, uint32_t row)
{
    double unexplained = 0;
    for (uint32_t i = 0; i < p->width; i++)
        unexplained += fmax(0, (double)(call_of(p, row, i)->span.to -
                                        meetings_of(p, p->group_of[row])[i].last_came) -
                                   most_lingering * p->quickest[i]);
    return unexplained <= p->allowance;
}

/* Two groups that meet at nearly the same time may have been merged, which leaves some of their
 * ranks without a group. This places those with more leeway, and returns false if one still fits
 * nowhere. */
static bool place_leftovers(struct partition *p)
{
    for (uint32_t row = 0; row < p->ranks; row++)
        if (p->sizes.at[p->group_of[row]] == 1 || !explains_waits(p, row))
            p->sizes.at[p->group_of[row]] = 0;
    for (uint32_t row = 0; row < p->ranks; row++) {
        if (p->sizes.at[p->group_of[row]] > 0)
            continue;
        p->group_of[row] = nearest_group(p, row, 1);
        if (p->group_of[row] == NO_ID || !explains_waits(p, row))
            return false;
    }
    return true;
}

static void find_quickest(struct partition *p)
{
    for (uint32_t i = 0; i < p->width; i++) {
        p->quickest[i] = INFINITY;
        for (uint32_t row = 0; row < p->ranks; row++)
            p->quickest[i] = fmin(p->quickest[i], (double)span_length(call_of(p, row, i)->span));
    }
}

/* A group's number is the index of its first rank's call. */
static void number_groups(const struct partition *p)
{
    uint32_t *first_of = memory_no_ids(p->sizes.count);
    for (uint32_t row = 0; row < p->ranks; row++) {
        uint32_t *first = &first_of[p->group_of[row]];
        *first = MIN(*first, row);
        for (uint32_t i = 0; i < p->width; i++)
            call_of(p, row, i)->group = (uint32_t)(call_of(p, *first, i) - p->calls->at);
    }
    memory_free(first_of);
}

static bool has_period(struct partition *p)
{
    for (p->first = 0; p->first < p->period; p->first++) {
        p->width = (p->rounds - p->first + p->period - 1) / p->period;
        find_quickest(p);
        if (!form_groups(p) || !place_leftovers(p))
            return false;
        number_groups(p);
    }
    return true;
}

static bool find_period(struct partition p)
{
    bool is_found = false;
    p.group_of = NEW(uint32_t, p.ranks);
    p.quickest = NEW(double, p.rounds);
    for (p.period = 1;
         !is_found && p.period <= MIN((uint32_t)LONGEST_PERIOD, p.rounds / FEWEST_ROUNDS);
         p.period++)
        is_found = has_period(&p);
    ARRAY_FREE(p.meetings);
    ARRAY_FREE(p.sizes);
    ARRAY_FREE(p.places);
    memory_free(p.group_of);
    memory_free(p.quickest);
    return is_found;
}

static int compare_rows(const void *left, const void *right)
{
    const struct call_row *a = left;
    const struct call_row *b = right;
    return a->count != b->count ? COMPARE(a->count, b->count) : COMPARE(a->first, b->first);
}

/* Ranks with different numbers of calls are assumed to share no group. */
bool group_by_recurrence(const struct trace *trace, grouped_calls *calls)
{
    ARRAY(struct call_row) rows = {0};
    for (uint32_t i = 0; i < calls->count; i++) {
        if (i == 0 || calls->at[i].lane != calls->at[i - 1].lane)
            ARRAY_PUSH(rows, (struct call_row){.first = i});
        ARRAY_LAST(rows).count++;
    }
    ARRAY_SORT(rows, compare_rows);
    bool is_found = true;
    for (size_t first = 0, last = 0; is_found && first < rows.count; first = last) {
        while (last < rows.count && rows.at[last].count == rows.at[first].count)
            last++;
        is_found = find_period(
            (struct partition){.calls = calls,
                               .rows = rows.at + first,
                               .allowance = most_unexplained * (double)span_length(trace->span),
                               .ranks = (uint32_t)(last - first),
                               .rounds = rows.at[first].count});
    }
    if (is_found)
        grouped_calls_sort(trace, calls);
    for (size_t i = 0; !is_found && i < calls->count; i++)
        calls->at[i].group = NO_ID;
    ARRAY_FREE(rows);
    return is_found;
}
