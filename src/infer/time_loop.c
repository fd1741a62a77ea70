/* The time loop is the outermost one. But a call in every tenth step looks just like a loop around
 * ten rounds, so each outer loop has to show that it is one. */
#include "infer/loops.h"

#include "base/search.h"

/* A step has a few stages, as Runge and Kutta's has up to four, or many iterations of a solver.
 * Output comes every five steps or more, and a run worth tracing has ten steps. */
enum { MOST_STAGES = 4, FEWEST_SOLVER_ROUNDS = 8, FEWEST_STEPS = 10, LONGEST_SHORT_RUN = 20 };

enum relation { ENCLOSES, IS_EXTRA, IS_UNCLEAR };

/* Loops with more than half the rounds of the first are one, with calls that some rounds skip. */
struct level_of_loops {
    const struct loop *first, *end;
    const struct loop *best; /* whose count is taken */
};

/* The count that most have. With stacks, one just below another is that of calls which a few rounds
 * skip. */
static struct level_of_loops level_at(const struct loops *s, const struct loop *first)
{
    struct level_of_loops level = {first, first, first};
    ptrdiff_t votes = 0;
    for (const struct loop *same = first;
         level.end < s->list.at + s->list.count && 2 * level.end->count > first->count;) {
        same = level.end->count == same->count ? same : level.end;
        bool is_skipped =
            s->has_stacks && FEWEST_STEPS * (level.best->count - same->count) <= level.best->count;
        if ((++level.end - same > votes && !is_skipped) || same == level.best) {
            votes = level.end - same;
            level.best = same;
        }
    }
    return level;
}

static size_t marks_before(const struct loop *loop, uint32_t call)
{
    return LOWER_BOUND(i, loop->marks.count, loop->marks.at[i] < call);
}

/* How the rounds of an inner loop lie between the marks of an outer one. */
struct nesting {
    size_t lead, trail;    /* before the first mark, and after the last */
    size_t usual;          /* between two marks */
    double regular, empty; /* the shares of the outer rounds that have so many, and none */
    bool holds_most;       /* of the computing lies between two inner marks with no outer one */
};

static struct nesting nest(const struct loops *s, const struct loop *inner,
                           const struct loop *outer)
{
    size_t pieces = outer->marks.count - 1;
    struct nesting n = {.lead = marks_before(inner, outer->marks.at[0]),
                        .trail =
                            inner->marks.count - marks_before(inner, ARRAY_LAST(outer->marks))};
    uint64_t *rounds = NEW(uint64_t, pieces);
    double within = 0;
    double count = 0;
    for (size_t i = 0; i < pieces; i++) {
        size_t first = marks_before(inner, outer->marks.at[i]);
        rounds[i] = marks_before(inner, outer->marks.at[i + 1]) - first;
        n.empty += rounds[i] == 0 ? 1 / (double)pieces : 0;
        within += rounds[i] > 0 ? loop_computing(s, inner, first, first + rounds[i] - 1) : 0;
        count += rounds[i] > 0 ? (double)rounds[i] - 1 : 0;
    }
    n.usual = majority(rounds, pieces, &n.regular);
    n.holds_most = 2 * within * (double)(inner->marks.count - 1) >
                   count * loop_computing(s, inner, 0, inner->marks.count - 1);
    memory_free(rounds);
    return n;
}

/* Whether it is of the same rounds as the level's best, and not of a loop beside that. */
static bool goes_with_best(const struct level_of_loops *level, const struct loop *loop)
{
    return loop->marks.at[0] <= level->best->marks.at[2] &&
           loop->marks.at[1] >= level->best->marks.at[0];
}

/* Whether the inner loop mostly goes on in the middle of a round after the other's marks. */
static bool lies_within_rounds(const struct level_of_loops *inner, const struct loop *other)
{
    const struct loop *opener = inner->best;
    size_t within = 0;
    for (const struct loop *each = inner->first; each < inner->end; each++)
        opener =
            goes_with_best(inner, each) && each->marks.at[0] < opener->marks.at[0] ? each : opener;
    ARRAY_EACH (mark, other->marks) {
        size_t own = marks_before(inner->best, *mark);
        size_t next = marks_before(opener, *mark);
        within +=
            own < inner->best->marks.count &&
            (next == opener->marks.count || inner->best->marks.at[own] < opener->marks.at[next]);
    }
    return 2 * within > other->marks.count;
}

static size_t common_frames(const struct loops *s, const struct loop *a, const struct loop *b)
{
    const id_list *one = &loop_symbol(s, a)->stack;
    const id_list *other = &loop_symbol(s, b)->stack;
    size_t count = 0;
    while (count < MIN(one->count, other->count) && one->at[count] == other->at[count])
        count++;
    return count;
}

/* Whether the function that makes all the inner loop's calls also makes the other's. */
static bool is_beside(const struct loops *s, const struct level_of_loops *inner,
                      const struct loop *other)
{
    bool is_inside = false;
    for (const struct loop *each = inner->first; each < inner->end; each++)
        is_inside |= goes_with_best(inner, each) &&
                     common_frames(s, inner->best, other) >= common_frames(s, inner->best, each);
    return is_inside ||
           common_frames(s, inner->best, other) + 1 >= loop_symbol(s, inner->best)->stack.count;
}

/* Whether it comes in just as many rounds as lack one of the inner loop's calls. */
static bool takes_place_of_call(const struct level_of_loops *inner,
                                const struct level_of_loops *outer)
{
    size_t lacking = inner->first->count - inner->end[-1].count;
    return lacking <= outer->best->count && 2 * lacking > outer->best->count;
}

/* Gathers, reductions to one rank, barriers and calls on files are what output is made of. */
static bool is_only_output(const struct loops *s, const struct level_of_loops *level)
{
    for (const struct loop *each = level->first; each < level->end; each++) {
        enum operation operation = s->calls.at[each->marks.at[0]].operation;
        if (operations[operation].family != FAMILY_TO_ROOT && !operation_is_on_file(operation) &&
            operation != OP_BARRIER)
            return false;
    }
    return true;
}

/* Of a call that comes after every so many rounds. */
static enum relation relate_by_counts(const struct loops *s, const struct level_of_loops *outer,
                                      size_t rounds, enum relation otherwise)
{
    if (rounds <= MOST_STAGES)
        return ENCLOSES;
    if (is_only_output(s, outer))
        return IS_EXTRA;
    return rounds < FEWEST_SOLVER_ROUNDS && outer->best->count >= FEWEST_STEPS ? ENCLOSES
                                                                               : otherwise;
}

/* The same call may be made in several places, so only exact repetition can be trusted. */
static enum relation relate_without_stacks(const struct loops *s,
                                           const struct level_of_loops *outer, struct nesting n,
                                           bool is_same_call)
{
    size_t count = outer->best->count;
    if (n.regular < (n.usual > MOST_STAGES || (is_same_call && !n.holds_most) ? least_alike : 1) ||
        n.usual == 0)
        return IS_UNCLEAR;
    if (!n.holds_most)
        return ENCLOSES;
    if (count < FEWEST_STEPS && n.lead % n.usual != 0 && n.trail % n.usual != 0)
        return IS_EXTRA;
    if (count < FEWEST_STEPS && n.usual <= MOST_STAGES && (n.lead + n.trail) % n.usual != 0)
        return IS_UNCLEAR;
    return relate_by_counts(s, outer, n.usual,
                            count < FEWEST_STEPS || n.usual > count ? IS_EXTRA : IS_UNCLEAR);
}

/* A true outer loop holds whole inner loops, so none of their rounds lie both before its first mark
 * and after its last. One that is known to have extra calls now and then is likely to have more. */
static enum relation relate(const struct loops *s, const struct level_of_loops *inner,
                            const struct level_of_loops *outer, bool has_extras)
{
    struct nesting n = nest(s, inner->best, outer->best);
    if (!s->has_stacks)
        return relate_without_stacks(s, outer, n,
                                     loop_symbol(s, inner->best) == loop_symbol(s, outer->best));
    bool is_in_function = is_beside(s, inner, outer->best);
    if ((n.holds_most && n.empty > 1 - least_alike) || (n.usual == 1 && n.regular == 1))
        return IS_EXTRA;
    if (!n.holds_most && !lies_within_rounds(inner, outer->best))
        return ENCLOSES;
    if ((n.lead > 0 && n.trail > 0) ||
        (is_in_function && (has_extras || takes_place_of_call(inner, outer))) ||
        lies_within_rounds(inner, outer->best))
        return IS_EXTRA;
    if (n.regular < least_alike)
        return n.empty > 0 ? IS_UNCLEAR : ENCLOSES;
    if (n.regular == 1 && n.lead + n.trail != n.usual)
        return IS_EXTRA;
    bool is_short = outer->best->count < FEWEST_STEPS && n.usual <= LONGEST_SHORT_RUN;
    return relate_by_counts(s, outer, n.usual,
                            is_in_function || has_extras || is_short ? IS_EXTRA : IS_UNCLEAR);
}

const struct loop *loops_time_loop(const struct loops *loops)
{
    if (loops->list.count == 0)
        return NULL;
    struct level_of_loops steps = level_at(loops, loops->list.at);
    bool is_unclear = false;
    bool has_extras = false;
    for (struct level_of_loops outer = steps; outer.end < loops->list.at + loops->list.count;) {
        outer = level_at(loops, outer.end);
        enum relation relation = relate(loops, &steps, &outer, has_extras);
        steps = relation == ENCLOSES ? outer : steps;
        is_unclear = relation != ENCLOSES && (is_unclear || relation == IS_UNCLEAR);
        has_extras = relation != ENCLOSES && (has_extras || relation == IS_EXTRA);
    }
    return is_unclear || steps.best->is_vague ? NULL : steps.best;
}
