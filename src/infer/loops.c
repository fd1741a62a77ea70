#include "infer/loops.h"

#include "base/pair_map.h"
#include "base/quantile.h"
#include "model/query/call_walk.h"
#include "model/query/site.h"
#include "model/query/stack_keys.h"

#include <math.h>

enum { FEWEST_ROUNDS = 3 };

/* Polls and Waitsome are left out, since their number varies by chance. */
static bool is_counted(enum operation operation)
{
    enum family family = operations[operation].family;
    return (family != FAMILY_LOCAL || operation_is_on_file(operation) || operations[operation].is_one_sided) &&
           !operation_polls(operation) && operation != OP_WAITSOME && operation != OP_FINALIZE;
}

/* Code without symbols goes by its module's name, and all its frames are one. */
static bool shows_place(const struct trace *trace, struct state_ref call)
{
    const char *function = site_of(trace, call).function;
    return function && function[0] != '[' && site_shared_id(trace, call) != NO_ID;
}

struct reading {
    struct loops *loops;
    struct pair_map symbols;
    struct stack_keys keys;
    size_t placed_calls;
};

static void add_call(struct reading *r, struct state_ref state, uint64_t context, time_ns computing)
{
    const struct trace *trace = r->keys.trace;
    struct loops *s = r->loops;
    uint32_t *symbol = pair_map_at_wide(
        &r->symbols, key_mix(stack_key(&r->keys, state), context));
    if (*symbol == NO_ID) {
        *symbol = (uint32_t)s->symbols.count;
        ARRAY_PUSH(s->symbols, (struct symbol){.shows_place = shows_place(trace, state)});
        ARRAY_EACH (frame, r->keys.frames)
            ARRAY_PUSH(ARRAY_LAST(s->symbols).stack, (uint32_t)(frame->key >> 32));
    }
    r->placed_calls += s->symbols.at[*symbol].shows_place;
    uint64_t contents = s->calls.count > 0 ? ARRAY_LAST(s->calls).contents : 0;
    ARRAY_PUSH(s->symbols.at[*symbol].calls, (uint32_t)s->calls.count);
    ARRAY_PUSH(s->calls, (struct loop_call){trace_state_span(trace, state), contents + key_mix(0, *symbol),
                                            computing, *symbol, trace_state_operation(trace, state)});
}

/* In an instrumented program, the function that ran just before a call shows its place as a site
 * would. Traces with sites may have sampled functions, which come and go by chance. */
static void add_function_before(struct reading *r, struct state_ref call, struct span gap, time_ns computing)
{
    const struct trace *trace = r->keys.trace;
    struct state_ref before = {call.level, call.index - 1};
    if (call.index == 0 || trace_site_count(trace) > 0 ||
        trace_value(trace, trace_state_value(trace, before))->role != VALUE_FUNCTION ||
        trace_state_span(trace, before).from < gap.from)
        return;
    add_call(r, before, trace_state_operation(trace, call), computing - (gap.to - trace_state_span(trace, before).from));
    r->loops->has_stacks = true;
}

static void read_calls(struct loops *s, const struct trace *trace, uint32_t container)
{
    struct reading r = {.loops = s, .keys = {.trace = trace}};
    struct call_walk walk = call_walk_begin(trace, container);
    time_ns computing = 0;
    for (time_ns free_from = s->active.from; call_walk_next(&walk); free_from = walk.span.to) {
        computing += walk.span.from - free_from;
        if (walk.operation == OP_INIT || walk.operation == OP_INIT_THREAD)
            s->active.from = walk.span.to;
        if (walk.operation == OP_FINALIZE)
            s->active.to = walk.span.from;
        if (!is_counted(walk.operation))
            continue;
        add_function_before(&r, walk.call, (struct span){free_from, walk.span.from}, computing);
        add_call(&r, walk.call, trace_call_details(trace, walk.call).communicator, computing);
    }
    s->has_stacks |= 2 * r.placed_calls > s->calls.count;
    call_walk_free(&walk);
    ARRAY_FREE(r.keys.frames);
    pair_map_free(&r.symbols);
}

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
 * most bursts have the same number of calls, which mends those that a delay has split or joined. One place in the program makes that number each time. */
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

static bool is_like_another(const uint64_t *contents, size_t count, size_t own)
{
    enum { FARTHEST = 64 };
    size_t alike = 0;
    for (size_t i = own - MIN(own, (size_t)FARTHEST); i < MIN(count, own + FARTHEST); i++)
        alike += contents[i] == contents[own];
    return alike >= MIN((size_t)FEWEST_ROUNDS, count);
}

/* How many calls from there on, or back from there, are those of the usual round. */
static size_t match_round(const struct loops *s, size_t from, size_t usual, size_t length, bool back)
{
    size_t count = 0;
    while (count < length && (back ? count < from : from + count < s->calls.count) &&
           s->calls.at[back ? from - 1 - count : from + count].symbol ==
               s->calls.at[back ? usual + length - 1 - count : usual + count].symbol)
        count++;
    return count;
}

static bool is_in_round(const struct loops *s, const struct loop *loop, size_t call)
{
    for (size_t i = loop->marks.at[0]; i < loop->marks.at[1]; i++)
        if (s->calls.at[i].symbol == s->calls.at[call].symbol)
            return true;
    return false;
}

/* The first and last round of a pipeline lack some calls. They still count if the computing around
 * the loop is just that of one or two rounds. 0 if it is not. */
static size_t rounds_by_computing(const struct loops *s, const struct loop *loop)
{
    const double most_error = 0.05;
    size_t pieces = loop->marks.count - 1;
    size_t first = loop->marks.at[0];
    size_t end = ARRAY_LAST(loop->marks);
    while (first > 0 && loop->marks.at[0] - first < 2 * loop->length && is_in_round(s, loop, first - 1))
        first--;
    while (end + 1 < s->calls.count && end - ARRAY_LAST(loop->marks) < 2 * loop->length && is_in_round(s, loop, end))
        end++;
    double all = (double)(s->calls.at[end].computing - (first > 0 ? s->calls.at[first - 1].computing : 0));
    double rounds = all / loop_computing(s, loop, 0, pieces) * (double)pieces;
    return fabs(rounds - round(rounds)) <= most_error && rounds < (double)pieces + 2.5 ? (size_t)round(rounds) : 0;
}

/* Without stacks, set-up and tear-down make the same calls as the loop. So most rounds must hold
 * the same calls, those at the ends that are like no others are dropped, and what matches a round
 * before and after the rest counts too. False if the rounds differ too much. */
static bool trim(const struct loops *s, struct loop *loop)
{
    size_t count = loop->marks.count - 1;
    uint32_t *marks = loop->marks.at;
    uint64_t *contents = NEW(uint64_t, count);
    struct index_range kept = {0, count};
    double share;
    for (size_t i = 0; i < count; i++)
        contents[i] = s->calls.at[marks[i + 1]].contents - s->calls.at[marks[i]].contents;
    uint64_t usual = majority(contents, count, &share);
    double usual_time = 0;
    for (size_t i = 0; i < count; i++)
        usual_time += contents[i] == usual ? (double)(s->calls.at[marks[i + 1]].span.to - s->calls.at[marks[i]].span.to) : 0;
    loop->is_vague = share < least_alike || 2 * usual_time < (double)(s->calls.at[marks[count]].span.to - s->calls.at[marks[0]].span.to);
    size_t model = 0;
    while (contents[model] != usual)
        model++;
    while (kept.first < model && !is_like_another(contents, count, kept.first))
        kept.first++;
    while (kept.last > model + 1 && contents[kept.last - 1] != usual && !is_like_another(contents, count, kept.last - 1))
        kept.last--;
    memory_free(contents);
    loop->length = marks[model + 1] - marks[model];
    loop->before = match_round(s, marks[kept.first], marks[model], loop->length, true);
    loop->after = match_round(s, marks[kept.last], marks[model], loop->length, false);
    loop->marks.count = kept.last - kept.first + 1;
    memmove(marks, marks + kept.first, loop->marks.count * sizeof *marks);
    double ends = (double)(loop->before + loop->after) / (double)loop->length;
    loop->count = kept.last - kept.first + (size_t)(ends + (1 - least_alike) / 2);
    loop->count = MAX(loop->count, rounds_by_computing(s, loop));
    return 2 * share > 1;
}

/* No one round may be most of the loop, as where a call comes before and after it. */
static bool fills_most(const struct loops *s, const struct loop *loop)
{
    const struct loop_call *calls = s->calls.at;
    double longest = 0;
    for (size_t i = 1; i < loop->marks.count; i++)
        longest = fmax(longest, (double)(calls[loop->marks.at[i]].span.to - calls[loop->marks.at[i - 1]].span.to));
    double length = (double)(calls[ARRAY_LAST(loop->marks)].span.to - calls[loop->marks.at[0]].span.to);
    return loop->count >= FEWEST_ROUNDS && longest <= 0.9 * length &&
           length / (double)(loop->marks.count - 1) * (double)loop->count >= (double)span_length(s->active) / 3;
}

/* It takes the marks. */
static void add_loop(struct loops *s, id_list marks)
{
    struct loop loop = {.marks = marks, .count = marks.count};
    if (marks.count >= FEWEST_ROUNDS && (s->has_stacks || trim(s, &loop)) && fills_most(s, &loop))
        ARRAY_PUSH(s->list, loop);
    else
        ARRAY_FREE(loop.marks);
}

/* The gap that as much computing lies in longer ones as in shorter ones, to within a factor of two. */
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
    double gap = longest;
    size_t last = 0;
    for (int scale = 0; scale < SCALES; scale++, gap /= FACTOR) {
        id_list marks = find_bursts(s, calls, gap);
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
    return a->count != b->count ? COMPARE(b->count, a->count) : COMPARE(a->marks.at[0], b->marks.at[0]);
}

struct loops loops_find(const struct trace *trace, uint32_t container)
{
    struct loops s = {.active = trace_container(trace, container)->life};
    read_calls(&s, trace, container);
    ARRAY_EACH (symbol, s.symbols)
        if (symbol->calls.count >= FEWEST_ROUNDS)
            add_loops_of(&s, &symbol->calls);
    ARRAY_SORT(s.list, compare_loops);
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
