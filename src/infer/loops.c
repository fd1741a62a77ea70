#include "infer/loops.h"

#include "base/quantile.h"

#include <math.h>

/* By Boyer and Moore's vote. */
uint64_t majority(const uint64_t *values, size_t count, double *share)
{
    uint64_t usual = 0;
    size_t votes = 0;
    for (size_t i = 0; i < count; i++) {
        usual = votes == 0 ? values[i] : usual;
        votes = values[i] == usual ? votes + 1 : votes - 1;
    }
    votes = 0;
    for (size_t i = 0; i < count; i++)
        votes += values[i] == usual;
    *share = count > 0 ? (double)votes / (double)count : 0;
    return usual;
}

static double gap_before(const struct loops *s, const id_list *calls, size_t i)
{
    return (double)(s->calls.at[calls->at[i]].computing - s->calls.at[calls->at[i - 1]].computing);
}

/* The first of each burst: of calls with less than that much computing between them. None unless
 * most bursts have the same number of calls, which mends those that a delay has split or joined.
 * One place in the program makes that number each time. */
static id_list find_bursts(const struct loops *s, const id_list *calls, double shortest_gap)
{
    ARRAY(uint64_t) sizes = {0};
    id_list marks = {0};
    double share;
    for (size_t i = 0; i < calls->count; i++) {
        if (i == 0 || gap_before(s, calls, i) >= shortest_gap)
            ARRAY_PUSH(sizes, 0);
        ARRAY_LAST(sizes)++;
    }
    uint64_t usual = majority(sizes.at, sizes.count, &share);
    if (s->has_stacks && usual > 0 && calls->count % usual == 0) {
        sizes.at[0] = calls->count;
        sizes.count = 1;
    }
    for (size_t i = 0, first = 0; usual > 1 && share >= least_alike && i < sizes.count; i++) {
        uint64_t size = sizes.at[i];
        while (size < usual && i + 1 < sizes.count && size + sizes.at[i + 1] <= usual)
            size += sizes.at[++i];
        for (uint64_t k = 0; k < size; k += size % usual == 0 ? usual : size)
            ARRAY_PUSH(marks, calls->at[first + k]);
        first += size;
    }
    ARRAY_FREE(sizes);
    return marks;
}

/* A call that now and then comes a few times in a row is an extra one there, as for output. A long
 * row is rounds in which the rank has no work. */
static id_list without_doubles(const id_list *calls)
{
    enum { LONGEST_ROW = 8 };
    id_list marks = {0};
    for (size_t first = 0, last = 0; first < calls->count; first = last) {
        while (last < calls->count && calls->at[last] - calls->at[first] == last - first)
            last++;
        for (size_t i = first; i < (last - first > LONGEST_ROW ? last : first + 1); i++)
            ARRAY_PUSH(marks, calls->at[i]);
    }
    if ((double)marks.count < least_alike * (double)calls->count) {
        ARRAY_FREE(marks);
        marks = *calls;
        ARRAY_UNSHARE(marks);
    }
    return marks;
}

/* No one round may be most of the loop, as where a call comes before and after it. */
static bool fills_most(const struct loops *s, const struct loop *loop)
{
    const struct loop_call *calls = s->calls.at;
    double longest = 0;
    for (size_t i = 1; i < loop->marks.count; i++)
        longest = fmax(longest, (double)(calls[loop->marks.at[i]].span.to -
                                         calls[loop->marks.at[i - 1]].span.to));
    double length =
        (double)(calls[ARRAY_LAST(loop->marks)].span.to - calls[loop->marks.at[0]].span.to);
    return loop->count >= FEWEST_ROUNDS && longest <= 0.9 * length &&
           length / (double)(loop->marks.count - 1) * (double)loop->count >=
               (double)span_length(s->active) / 3;
}

/* It takes the marks. */
static void add_loop(struct loops *s, id_list marks)
{
    struct loop loop = {.marks = marks, .count = marks.count};
    if (marks.count >= FEWEST_ROUNDS && (s->has_stacks || loop_find_ends(s, &loop)) &&
        fills_most(s, &loop))
        ARRAY_PUSH(s->list, loop);
    else
        ARRAY_FREE(loop.marks);
}

/* The gap that as much computing lies in longer ones as in shorter ones, to within a factor of two.
 */
static double typical_gap(const struct loops *s, const id_list *calls)
{
    struct octaves gaps = {0};
    for (size_t i = 1; i < calls->count; i++)
        octaves_add(&gaps, gap_before(s, calls, i));
    return octaves_quantile(&gaps, 0.5);
}

/* As a loop over neighbours has, whose number changes. Such calls mark nothing. */
static bool has_uneven_bursts(const struct loops *s, const id_list *calls, double shortest_gap)
{
    double close = 0;
    for (size_t i = 1; i < calls->count; i++)
        close += gap_before(s, calls, i) < shortest_gap;
    return !operation_is_collective(s->calls.at[calls->at[0]].operation) &&
           close > (1 - least_alike) / 2 * (double)calls->count;
}

/* Bursts are tried at several scales. Without stacks, one symbol may be all the calls of a step. */
static void add_loops_of(struct loops *s, const id_list *calls)
{
    enum { SCALES = 4, FACTOR = 4 };
    double longest = typical_gap(s, calls) * (s->has_stacks ? 0.1 : 0.4);
    size_t last = 0;
    for (int scale = 0; scale < SCALES; scale++) {
        id_list marks = find_bursts(s, calls, longest / pow(FACTOR, scale));
        bool is_new = 2 * marks.count > 3 * last;
        last = is_new ? marks.count : last;
        marks.count = is_new ? marks.count : 0;
        add_loop(s, marks);
    }
    if (!has_uneven_bursts(s, calls, longest))
        add_loop(s, without_doubles(calls));
}

static int compare_loops(const void *left, const void *right)
{
    const struct loop *a = left;
    const struct loop *b = right;
    return a->count != b->count ? COMPARE(b->count, a->count)
                                : COMPARE(a->marks.at[0], b->marks.at[0]);
}

static struct span extent(const struct loops *s, const struct loop *loop)
{
    return (struct span){s->calls.at[loop->marks.at[0]].span.from,
                         s->calls.at[ARRAY_LAST(loop->marks)].span.to};
}

/* Loops that follow each other, as dynamics and then a minimiser, are not nested. The longer stays.
 */
static void keep_longest_nest(struct loops *s)
{
    struct span longest = extent(s, s->list.at);
    size_t kept = 0;
    ARRAY_EACH (loop, s->list)
        if (!spans_meet(extent(s, loop), longest) &&
            span_length(extent(s, loop)) > span_length(longest))
            longest = extent(s, loop);
    ARRAY_EACH (loop, s->list) {
        if (spans_meet(extent(s, loop), longest))
            s->list.at[kept++] = *loop;
        else
            ARRAY_FREE(loop->marks);
    }
    s->list.count = kept;
}

struct loops loops_find(const struct trace *trace, uint32_t container)
{
    struct loops s = {.active = trace_container(trace, container)->life};
    loops_read_calls(&s, trace, container);
    ARRAY_EACH (symbol, s.symbols)
        if (symbol->calls.count >= FEWEST_ROUNDS)
            add_loops_of(&s, &symbol->calls);
    ARRAY_SORT(s.list, compare_loops);
    if (s.list.count > 0)
        keep_longest_nest(&s);
    return s;
}

void loops_free(struct loops *loops)
{
    ARRAY_EACH (symbol, loops->symbols) {
        ARRAY_FREE(symbol->calls);
        ARRAY_FREE(symbol->stack);
    }
    ARRAY_EACH (loop, loops->list)
        ARRAY_FREE(loop->marks);
    ARRAY_FREE(loops->symbols);
    ARRAY_FREE(loops->list);
    ARRAY_FREE(loops->calls);
}
