/* Each call gets a symbol for its operation, site and communicator. Cutting the calls at every nth
 * occurrence of one symbol gives pieces. The loop is the finest such cut whose pieces mostly hold
 * the same calls, and nearly all hold some of the computing. */
#include "infer/period.h"

#include "base/pair_map.h"
#include "model/mpi.h"
#include "model/query/call_walk.h"

#include <assert.h>

/* A halo in three dimensions, sent forth and back, repeats one call twelve times. */
enum { MOST_MARKERS = 12, LONGEST_STRIDE = 32, MOST_SAMPLES = 64, FEWEST_ITERATIONS = 3 };

/* Of the pieces, so many must hold the same calls. A check every other step leaves only half. */
static const double least_alike = 0.6;

/* A piece with less of a long one's computing is only a part of a step. One rank may well have ten
 * times its usual work now and then. */
static const double least_computing = 0.06;

/* Of the rank's time. A shorter loop is part of the set-up. */
static const double least_coverage = 0.25;

struct symbol_call {
    struct span span;
    uint64_t contents; /* a hash of the calls up to this one, whatever their order */
    time_ns computing; /* up to this one */
    uint32_t symbol;
    bool ends_step; /* a loop is likelier to end with such a call */
};

typedef ARRAY(uint32_t) occurrence_list;

struct sequence {
    ARRAY(struct symbol_call) calls;
    ARRAY(occurrence_list) occurrences; /* by symbol */
    struct span active;                 /* from Init to Finalize */
};

struct cut {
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

/* How often a rank polls, or needs a Waitsome, is down to chance. */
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
        call.ends_step =
            operation_is_collective(walk.operation) || operation_completes_requests(walk.operation);
        assert(call.symbol < s.occurrences.count && s.occurrences.at);
        ARRAY_PUSH(s.occurrences.at[call.symbol], (uint32_t)s.calls.count);
        ARRAY_PUSH(s.calls, call);
    }
    call_walk_free(&walk);
    pair_map_free(&symbols);
    return s;
}

/* Piece k follows this call, and ends with that of k + 1. */
static const struct symbol_call *mark(const struct sequence *s, const struct cut *cut, size_t k)
{
    return &s->calls.at[cut->marks->at[k * cut->stride]];
}

static uint64_t contents_of(const struct sequence *s, const struct cut *cut, size_t piece)
{
    return mark(s, cut, piece + 1)->contents - mark(s, cut, piece)->contents;
}

struct sample {
    size_t count;
    size_t pieces[MOST_SAMPLES];
    uint64_t contents[MOST_SAMPLES];
    double computing[MOST_SAMPLES];
};

/* The ends may be set-up and tear-down. The steps between samples vary, so as not to follow the
 * loop. */
static void take_sample(struct sample *sample, const struct sequence *s, const struct cut *cut)
{
    size_t margin = cut->pieces / 8;
    size_t range = cut->pieces - 2 * margin;
    sample->count = MIN(range, (size_t)MOST_SAMPLES);
    for (size_t i = 0; i < sample->count; i++) {
        size_t piece =
            margin + i * range / sample->count + (scrambled(i) >> 32) % (range / sample->count);
        sample->pieces[i] = piece;
        sample->contents[i] = contents_of(s, cut, piece);
        sample->computing[i] =
            (double)(mark(s, cut, piece + 1)->computing - mark(s, cut, piece)->computing);
    }
}

/* Boyer and Moore's vote. */
static bool find_usual_contents(struct cut *cut, const struct sample *sample)
{
    size_t votes = 0;
    for (size_t i = 0; i < sample->count; i++) {
        cut->usual_contents = votes == 0 ? sample->contents[i] : cut->usual_contents;
        votes = sample->contents[i] == cut->usual_contents ? votes + 1 : votes - 1;
    }
    votes = 0;
    for (size_t i = 0; i < sample->count; i++)
        votes += sample->contents[i] == cut->usual_contents;
    return (double)votes >= least_alike * (double)sample->count;
}

/* The longest piece may be a stall, so the second longest sets the measure. */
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

static size_t start_of_piece(const struct cut *cut, size_t piece)
{
    return cut->marks->at[piece * cut->stride] + 1;
}

static time_ns computing_before(const struct sequence *s, size_t call)
{
    return s->calls.at[call].computing - s->calls.at[call - 1].computing;
}

/* Counted from the piece's first call. */
static size_t busiest_place(const struct sequence *s, const struct cut *cut, size_t piece)
{
    size_t most = start_of_piece(cut, piece);
    for (size_t call = most; call < start_of_piece(cut, piece + 1); call++)
        most = computing_before(s, call) > computing_before(s, most) ? call : most;
    return most - start_of_piece(cut, piece);
}

/* Where a step repeats the same calls, any number of them gives like pieces. Only with the right
 * number does the work lie at the same place in each. */
static bool work_stays_in_place(const struct sequence *s, const struct cut *cut,
                                const struct sample *sample)
{
    enum { PARTS_OF_BUSIEST = 4 };
    size_t compared = 0;
    size_t alike = 0;
    for (size_t i = 0; i < sample->count; i++) {
        size_t next = sample->pieces[i] + 1;
        if (next == cut->pieces || sample->contents[i] != cut->usual_contents ||
            contents_of(s, cut, next) != cut->usual_contents)
            continue;
        size_t start = start_of_piece(cut, next);
        compared++;
        alike += computing_before(s, start + busiest_place(s, cut, next - 1)) >=
                 computing_before(s, start + busiest_place(s, cut, next)) / PARTS_OF_BUSIEST;
    }
    return (double)alike >= least_alike * (double)compared;
}

static bool is_loop(const struct sequence *s, struct cut *cut, bool must_compute)
{
    struct sample sample;
    double length = (double)(mark(s, cut, cut->pieces)->span.to - mark(s, cut, 0)->span.to);
    if (length < least_coverage * (double)span_length(s->active))
        return false;
    take_sample(&sample, s, cut);
    return find_usual_contents(cut, &sample) &&
           (!must_compute || (all_pieces_compute(&sample) && work_stays_in_place(s, cut, &sample)));
}

/* The calls that repeat, as a range of the sequence, and the pieces among them that are usual. */
struct loop_extent {
    struct index_range calls, pieces;
    size_t period;
};

/* A step with more calls, such as a check or a turn as the root, is part of the loop if it recurs.
 */
static bool is_step(const struct sequence *s, const struct cut *cut, size_t piece)
{
    uint64_t contents = contents_of(s, cut, piece);
    size_t alike = 0;
    for (size_t other = piece - MIN(piece, (size_t)MOST_SAMPLES);
         other < MIN(cut->pieces, piece + MOST_SAMPLES); other++)
        alike += contents_of(s, cut, other) == contents;
    return contents == cut->usual_contents || alike >= FEWEST_ITERATIONS;
}

static struct loop_extent find_extent(const struct sequence *s, const struct cut *cut)
{
    struct loop_extent e = {.pieces = {0, cut->pieces}};
    size_t usual = 0;
    while (contents_of(s, cut, usual) != cut->usual_contents)
        usual++;
    while (!is_step(s, cut, e.pieces.first))
        e.pieces.first++;
    while (!is_step(s, cut, e.pieces.last - 1))
        e.pieces.last--;
    const struct symbol_call *step = &s->calls.at[start_of_piece(cut, usual)];
    e.period = start_of_piece(cut, usual + 1) - start_of_piece(cut, usual);
    e.calls = (struct index_range){start_of_piece(cut, e.pieces.first),
                                   start_of_piece(cut, e.pieces.last)};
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

/* The first call of each iteration, and then the call after the last. Where set-up or tear-down has
 * calls like the loop's, they are left over at the end that looks less like that of a step. */
static occurrence_list list_first_calls(const struct sequence *s, const struct cut *cut)
{
    struct loop_extent e = find_extent(s, cut);
    size_t early = (start_of_piece(cut, e.pieces.first) - e.calls.first) % e.period;
    size_t late = (e.calls.last - start_of_piece(cut, e.pieces.last)) % e.period;
    size_t back = s->calls.at[e.calls.last - 1].ends_step ? (e.period - late) % e.period : early;
    occurrence_list starts = {0};
    size_t first = start_of_piece(cut, e.pieces.first);
    for (size_t at = e.calls.first + (early + e.period - back) % e.period; at + back < first;
         at += e.period)
        ARRAY_PUSH(starts, (uint32_t)at);
    for (size_t piece = e.pieces.first; piece <= e.pieces.last; piece++) {
        size_t at = start_of_piece(cut, piece);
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

/* The computing between two iterations opens the later one, unless it is the last iteration that
 * has its like beside it, and not the first. */
static edge_list list_edges(const struct sequence *s, const struct cut *cut)
{
    occurrence_list starts = list_first_calls(s, cut);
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
    const struct cut *a = left;
    const struct cut *b = right;
    if (a->pieces != b->pieces)
        return COMPARE(b->pieces, a->pieces);
    return a->stride != b->stride ? COMPARE(a->stride, b->stride) : COMPARE(a->marks, b->marks);
}

/* Whether many pieces compute far more or less than the one before, as the parts of a step do. */
static bool is_uneven(const struct sequence *s, const struct cut *cut)
{
    const double most_ratio = 1.5;
    enum { PARTS_OF_PIECES = 5 };
    size_t count = MIN(cut->pieces - 1, (size_t)MOST_SAMPLES);
    size_t uneven = 0;
    for (size_t i = 0, k = (cut->pieces - 1 - count) / 2; i < count; i++, k++) {
        double one = (double)(mark(s, cut, k + 1)->computing - mark(s, cut, k)->computing);
        double next = (double)(mark(s, cut, k + 2)->computing - mark(s, cut, k + 1)->computing);
        uneven += MAX(one, next) > most_ratio * MIN(one, next);
    }
    return uneven * PARTS_OF_PIECES > count;
}

/* Uneven pieces are an inner loop, if a rarer call marks a loop around them. Without such a call
 * they may be steps whose work moves between the ranks. */
static const struct cut *outer_loop(const struct sequence *s, struct cut *inner,
                                    const struct cut *end)
{
    for (struct cut *cut = inner + 1; cut < end && is_uneven(s, inner); cut++)
        if (cut->stride == 1 && 2 * cut->pieces <= inner->pieces &&
            cut->pieces >= (size_t)2 * FEWEST_ITERATIONS && is_loop(s, cut, true))
            return cut;
    return inner;
}

edge_list period_find(const struct trace *trace, uint32_t container, size_t wanted)
{
    struct sequence s = read_calls(trace, container);
    ARRAY(struct cut) cuts = {0};
    edge_list edges = {0};
    ARRAY_SORT(s.occurrences, compare_frequency);
    for (size_t i = 0; i < MIN(s.occurrences.count, (size_t)MOST_MARKERS); i++)
        for (size_t stride = 1; stride <= LONGEST_STRIDE &&
                                (s.occurrences.at[i].count - 1) / stride + 1 >= FEWEST_ITERATIONS;
             stride++)
            ARRAY_PUSH(cuts, (struct cut){.marks = &s.occurrences.at[i],
                                          .stride = stride,
                                          .pieces = (s.occurrences.at[i].count - 1) / stride});
    ARRAY_SORT(cuts, compare_cuts);
    for (size_t i = 0; i < cuts.count && edges.count == 0; i++) {
        bool may_fit =
            wanted == 0 || (cuts.at[i].pieces + 1 >= wanted && cuts.at[i].pieces < 2 * wanted);
        if (may_fit && is_loop(&s, &cuts.at[i], wanted == 0))
            edges = list_edges(&s, wanted > 0 ? &cuts.at[i]
                                              : outer_loop(&s, &cuts.at[i], cuts.at + cuts.count));
        if (wanted > 0 && edges.count != wanted + 1)
            ARRAY_FREE(edges);
    }
    ARRAY_EACH (marks, s.occurrences)
        ARRAY_FREE(*marks);
    ARRAY_FREE(s.occurrences);
    ARRAY_FREE(s.calls);
    ARRAY_FREE(cuts);
    return edges;
}
