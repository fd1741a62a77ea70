/* Each call gets a symbol for its operation, site and communicator. Splitting the sequence at every
 * nth occurrence of one symbol gives pieces. The loop is the finest split in which most pieces hold
 * the same calls, and nearly all hold some computing. */
#include "infer/period.h"

#include "base/pair_map.h"
#include "model/mpi.h"
#include "model/query/call_walk.h"

#include <assert.h>

/* The longest stride allows for a 3D halo exchange in both directions, which repeats one call
 * twelve times. */
enum { MOST_MARKERS = 12, LONGEST_STRIDE = 32, MOST_SAMPLES = 64, FEWEST_ITERATIONS = 3 };

/* The share of pieces that must hold the same calls. It is above a half, since a convergence check
 * in every second iteration would otherwise halve the period. */
static const double least_equal = 0.6;

/* A piece with less than this share of a long piece's computing is only a part of an iteration. The
 * limit is low because a rank can have ten times its usual work in some iterations. */
static const double least_computing = 0.06;

/* The share of the rank's time that the loop must fill. A shorter loop belongs to the set-up. */
static const double least_coverage = 0.25;

struct symbol_call {
    struct span span;
    uint64_t contents; /* an order-independent hash of the calls up to this one */
    time_ns computing; /* the sum up to this call */
    uint32_t symbol;
    bool ends_iteration; /* iterations tend to end with a call of this kind */
};

typedef ARRAY(uint32_t) occurrence_list;

struct sequence {
    ARRAY(struct symbol_call) calls;
    ARRAY(occurrence_list) occurrences; /* by symbol */
    struct span active;                 /* from Init to Finalize */
};

struct split {
    const occurrence_list *marks;
    size_t stride, pieces;
    uint64_t usual_contents;
};

static uint64_t scrambled(uint64_t number)
{
    number = (number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return (number ^ number >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

static uint32_t symbol_of(struct sequence *s, struct pair_map *symbols,
                          const struct call_walk *walk)
{
    struct call_details details = trace_call_details(walk->trace, walk->call);
    uint32_t path = level_state_path(trace_level(walk->trace, walk->call.level), walk->call.index);
    uint32_t *symbol = pair_map_at(
        symbols, (uint32_t)(scrambled((uint64_t)walk->call.level << 32 | path) >> 32),
        (uint32_t)(scrambled((uint64_t)details.site << 32 | details.communicator) >> 32));
    if (*symbol == NO_ID) {
        *symbol = (uint32_t)s->occurrences.count;
        ARRAY_PUSH(s->occurrences, (occurrence_list){0});
    }
    return *symbol;
}

/* Polls and Waitsome are left out of the sequence, since their number varies by chance. */
static bool is_counted(enum operation operation)
{
    enum family family = operations[operation].family;
    return (family != FAMILY_LOCAL || operation == OP_UNNAMED) && !operation_polls(operation) &&
           operation != OP_WAITSOME && operation != OP_FINALIZE;
}

static struct sequence read_calls(const struct trace *trace, uint32_t container)
{
    struct sequence s = {.active = trace_container(trace, container)->life};
    struct pair_map symbols = {0};
    struct symbol_call call = {0};
    struct call_walk walk = call_walk_begin(trace, container);
    for (time_ns free_from = s.active.from; call_walk_next(&walk); free_from = walk.span.to) {
        call.computing += walk.span.from - free_from;
        if (walk.operation == OP_INIT || walk.operation == OP_INIT_THREAD)
            s.active.from = walk.span.to;
        if (walk.operation == OP_FINALIZE)
            s.active.to = walk.span.from;
        if (!is_counted(walk.operation))
            continue;
        call.span = walk.span;
        call.symbol = symbol_of(&s, &symbols, &walk);
        call.contents += scrambled(call.symbol);
        call.ends_iteration =
            operation_is_collective(walk.operation) || operation_completes_requests(walk.operation);
        assert(call.symbol < s.occurrences.count && s.occurrences.at);
        ARRAY_PUSH(s.occurrences.at[call.symbol], (uint32_t)s.calls.count);
        ARRAY_PUSH(s.calls, call);
    }
    call_walk_free(&walk);
    pair_map_free(&symbols);
    return s;
}

/* The call that ends piece k - 1 and precedes piece k. */
static const struct symbol_call *mark(const struct sequence *s, const struct split *split, size_t k)
{
    return &s->calls.at[split->marks->at[k * split->stride]];
}

static uint64_t contents_of(const struct sequence *s, const struct split *split, size_t piece)
{
    return mark(s, split, piece + 1)->contents - mark(s, split, piece)->contents;
}

struct sample {
    size_t count;
    size_t pieces[MOST_SAMPLES];
    uint64_t contents[MOST_SAMPLES];
    double computing[MOST_SAMPLES];
};

/* Samples pieces away from the ends, which may be set-up and tear-down. The distance between
 * samples varies, so that it cannot resonate with the loop. */
static void take_sample(struct sample *sample, const struct sequence *s, const struct split *split)
{
    size_t margin = split->pieces / 8;
    size_t range = split->pieces - 2 * margin;
    sample->count = MIN(range, (size_t)MOST_SAMPLES);
    for (size_t i = 0; i < sample->count; i++) {
        size_t piece =
            margin + i * range / sample->count + (scrambled(i) >> 32) % (range / sample->count);
        sample->pieces[i] = piece;
        sample->contents[i] = contents_of(s, split, piece);
        sample->computing[i] =
            (double)(mark(s, split, piece + 1)->computing - mark(s, split, piece)->computing);
    }
}

/* Finds the most common contents with Boyer and Moore's majority vote. */
static bool find_usual_contents(struct split *split, const struct sample *sample)
{
    size_t votes = 0;
    for (size_t i = 0; i < sample->count; i++) {
        split->usual_contents = votes == 0 ? sample->contents[i] : split->usual_contents;
        votes = sample->contents[i] == split->usual_contents ? votes + 1 : votes - 1;
    }
    votes = 0;
    for (size_t i = 0; i < sample->count; i++)
        votes += sample->contents[i] == split->usual_contents;
    return (double)votes >= least_equal * (double)sample->count;
}

/* Compares pieces with the second longest one, since the longest may be a stall. */
static bool all_pieces_compute(struct sample *sample)
{
    double longest[2] = {0};
    size_t idle = 0;
    for (size_t i = 0; i < sample->count; i++) {
        longest[1] = MAX(longest[1], MIN(longest[0], sample->computing[i]));
        longest[0] = MAX(longest[0], sample->computing[i]);
    }
    for (size_t i = 0; i < sample->count; i++)
        idle += sample->computing[i] < least_computing * longest[sample->count > FEWEST_ITERATIONS];
    return idle <= sample->count / MOST_SAMPLES;
}

static size_t start_of_piece(const struct split *split, size_t piece)
{
    return split->marks->at[piece * split->stride] + 1;
}

static time_ns computing_before(const struct sequence *s, size_t call)
{
    return s->calls.at[call].computing - s->calls.at[call - 1].computing;
}

/* The offset within a piece of the call that follows the longest computing. */
static size_t busiest_offset(const struct sequence *s, const struct split *split, size_t piece)
{
    size_t most = start_of_piece(split, piece);
    for (size_t call = most; call < start_of_piece(split, piece + 1); call++)
        most = computing_before(s, call) > computing_before(s, most) ? call : most;
    return most - start_of_piece(split, piece);
}

/* If an iteration repeats the same calls, any multiple of them gives pieces with equal contents.
 * Only the true period puts the longest computing at the same offset in each piece. */
static bool work_has_one_offset(const struct sequence *s, const struct split *split,
                                const struct sample *sample)
{
    enum { PARTS_OF_BUSIEST = 4 };
    size_t compared = 0;
    size_t alike = 0;
    for (size_t i = 0; i < sample->count; i++) {
        size_t next = sample->pieces[i] + 1;
        if (next == split->pieces || sample->contents[i] != split->usual_contents ||
            contents_of(s, split, next) != split->usual_contents)
            continue;
        size_t start = start_of_piece(split, next);
        compared++;
        alike += computing_before(s, start + busiest_offset(s, split, next - 1)) >=
                 computing_before(s, start + busiest_offset(s, split, next)) / PARTS_OF_BUSIEST;
    }
    return (double)alike >= least_equal * (double)compared;
}

static bool is_loop(const struct sequence *s, struct split *split, bool must_compute)
{
    struct sample sample;
    double length = (double)(mark(s, split, split->pieces)->span.to - mark(s, split, 0)->span.to);
    if (length < least_coverage * (double)span_length(s->active))
        return false;
    take_sample(&sample, s, split);
    return find_usual_contents(split, &sample) &&
           (!must_compute ||
            (all_pieces_compute(&sample) && work_has_one_offset(s, split, &sample)));
}

/* The range of the sequence that repeats, and the pieces in it that have the usual contents. */
struct loop_extent {
    struct index_range calls, pieces;
    size_t period;
};

/* A piece with extra calls, such as a convergence check, is an iteration if such pieces recur. */
static bool is_iteration(const struct sequence *s, const struct split *split, size_t piece)
{
    uint64_t contents = contents_of(s, split, piece);
    size_t alike = 0;
    for (size_t other = piece - MIN(piece, (size_t)MOST_SAMPLES);
         other < MIN(split->pieces, piece + MOST_SAMPLES); other++)
        alike += contents_of(s, split, other) == contents;
    return contents == split->usual_contents || alike >= FEWEST_ITERATIONS;
}

static struct loop_extent find_extent(const struct sequence *s, const struct split *split)
{
    struct loop_extent e = {.pieces = {0, split->pieces}};
    size_t usual = 0;
    while (contents_of(s, split, usual) != split->usual_contents)
        usual++;
    while (!is_iteration(s, split, e.pieces.first))
        e.pieces.first++;
    while (!is_iteration(s, split, e.pieces.last - 1))
        e.pieces.last--;
    const struct symbol_call *step = &s->calls.at[start_of_piece(split, usual)];
    e.period = start_of_piece(split, usual + 1) - start_of_piece(split, usual);
    e.calls = (struct index_range){start_of_piece(split, e.pieces.first),
                                   start_of_piece(split, e.pieces.last)};
    for (size_t i = 0; e.calls.first > 0 && s->calls.at[e.calls.first - 1].symbol ==
                                                step[e.period - 1 - i % e.period].symbol;
         i++)
        e.calls.first--;
    for (size_t i = 0; e.calls.last < s->calls.count &&
                       s->calls.at[e.calls.last].symbol == step[i % e.period].symbol;
         i++)
        e.calls.last++;
    return e;
}

/* The first call of each iteration, and then the call after the last iteration. Set-up or tear-down
 * may contain calls like those of the loop. The surplus is left out at the end that looks less like
 * an iteration. */
static occurrence_list list_first_calls(const struct sequence *s, const struct split *split)
{
    struct loop_extent e = find_extent(s, split);
    size_t early = (start_of_piece(split, e.pieces.first) - e.calls.first) % e.period;
    size_t late = (e.calls.last - start_of_piece(split, e.pieces.last)) % e.period;
    size_t back =
        s->calls.at[e.calls.last - 1].ends_iteration ? (e.period - late) % e.period : early;
    occurrence_list starts = {0};
    size_t first = start_of_piece(split, e.pieces.first);
    for (size_t at = e.calls.first + (early + e.period - back) % e.period; at + back < first;
         at += e.period)
        ARRAY_PUSH(starts, (uint32_t)at);
    for (size_t piece = e.pieces.first; piece <= e.pieces.last; piece++) {
        size_t at = start_of_piece(split, piece);
        if (at >= e.calls.first + back && (starts.count == 0 || at - back > ARRAY_LAST(starts)))
            ARRAY_PUSH(starts, (uint32_t)(at - back));
    }
    while (starts.count > 0 && ARRAY_LAST(starts) + e.period <= e.calls.last) {
        uint32_t next = ARRAY_LAST(starts) + (uint32_t)e.period;
        ARRAY_PUSH(starts, next);
    }
    return starts;
}

static struct span gap_before(const struct sequence *s, size_t call)
{
    struct span gap = {call > 0 ? s->calls.at[call - 1].span.to : s->active.from,
                       call < s->calls.count ? s->calls.at[call].span.from : s->active.to};
    return (struct span){MIN(gap.from, gap.to), gap.to};
}

/* The computing between two iterations counts toward the later one. It counts toward the earlier
 * one if similar computing follows the last iteration and does not precede the first. */
static edge_list list_edges(const struct sequence *s, const struct split *split)
{
    occurrence_list starts = list_first_calls(s, split);
    edge_list edges = {0};
    if (starts.count > FEWEST_ITERATIONS) {
        time_ns first = span_length(gap_before(s, starts.at[0]));
        time_ns second = span_length(gap_before(s, starts.at[1]));
        time_ns last = span_length(gap_before(s, ARRAY_LAST(starts)));
        time_ns last_but_one = span_length(gap_before(s, starts.at[starts.count - 2]));
        bool trails =
            2 * MIN(first, TIME_MAX / 2) < second && 2 * MIN(last, TIME_MAX / 2) >= last_but_one;
        ARRAY_EACH (start, starts)
            ARRAY_PUSH(edges, MAX(trails ? gap_before(s, *start).to : gap_before(s, *start).from,
                                  edges.count > 0 ? ARRAY_LAST(edges) : TIME_MIN));
    }
    ARRAY_FREE(starts);
    return edges;
}

static int compare_frequency(const void *left, const void *right)
{
    const occurrence_list *a = left;
    const occurrence_list *b = right;
    return a->count != b->count ? COMPARE(b->count, a->count) : COMPARE(a->at[0], b->at[0]);
}

static int compare_cuts(const void *left, const void *right)
{
    const struct split *a = left;
    const struct split *b = right;
    if (a->pieces != b->pieces)
        return COMPARE(b->pieces, a->pieces);
    return a->stride != b->stride ? COMPARE(a->stride, b->stride) : COMPARE(a->marks, b->marks);
}

/* Whether many pieces compute much more or much less than their predecessor, as the parts of one
 * iteration do. */
static bool is_uneven(const struct sequence *s, const struct split *split)
{
    const double most_ratio = 1.5;
    enum { PARTS_OF_PIECES = 5 };
    size_t count = MIN(split->pieces - 1, (size_t)MOST_SAMPLES);
    size_t uneven = 0;
    for (size_t i = 0, k = (split->pieces - 1 - count) / 2; i < count; i++, k++) {
        double one = (double)(mark(s, split, k + 1)->computing - mark(s, split, k)->computing);
        double next = (double)(mark(s, split, k + 2)->computing - mark(s, split, k + 1)->computing);
        uneven += MAX(one, next) > most_ratio * MIN(one, next);
    }
    return uneven * PARTS_OF_PIECES > count;
}

/* Uneven pieces are an inner loop if a rarer call marks a loop around them. Without such a call
 * they may be iterations whose work moves between the ranks. */
static const struct split *outer_loop(const struct sequence *s, struct split *inner,
                                      const struct split *end)
{
    for (struct split *split = inner + 1; split < end && is_uneven(s, inner); split++)
        if (split->stride == 1 && 2 * split->pieces <= inner->pieces &&
            split->pieces >= (size_t)2 * FEWEST_ITERATIONS && is_loop(s, split, true))
            return split;
    return inner;
}

edge_list period_find(const struct trace *trace, uint32_t container, size_t wanted)
{
    struct sequence s = read_calls(trace, container);
    ARRAY(struct split) splits = {0};
    edge_list edges = {0};
    ARRAY_SORT(s.occurrences, compare_frequency);
    for (size_t i = 0; i < MIN(s.occurrences.count, (size_t)MOST_MARKERS); i++)
        for (size_t stride = 1; stride <= LONGEST_STRIDE &&
                                (s.occurrences.at[i].count - 1) / stride + 1 >= FEWEST_ITERATIONS;
             stride++)
            ARRAY_PUSH(splits, (struct split){.marks = &s.occurrences.at[i],
                                              .stride = stride,
                                              .pieces = (s.occurrences.at[i].count - 1) / stride});
    ARRAY_SORT(splits, compare_cuts);
    for (size_t i = 0; i < splits.count && edges.count == 0; i++) {
        bool may_fit =
            wanted == 0 || (splits.at[i].pieces + 1 >= wanted && splits.at[i].pieces < 2 * wanted);
        if (may_fit && is_loop(&s, &splits.at[i], wanted == 0))
            edges = list_edges(&s, wanted > 0
                                       ? &splits.at[i]
                                       : outer_loop(&s, &splits.at[i], splits.at + splits.count));
        if (wanted > 0 && edges.count != wanted + 1)
            ARRAY_FREE(edges);
    }
    ARRAY_EACH (marks, s.occurrences)
        ARRAY_FREE(*marks);
    ARRAY_FREE(s.occurrences);
    ARRAY_FREE(s.calls);
    ARRAY_FREE(splits);
    return edges;
}
