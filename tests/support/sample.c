#include "support/sample.h"

enum { DEEPEST = 3, TAGS = 3 };

const char *const operation_names[OPERATIONS] = {"PMPI_Send", "PMPI_Recv", "PMPI_Wait",
                                                 "PMPI_Bcast", "PMPI_Barrier"};

/* A record to write: a state opens or closes, or a link may have a half inside it. */
struct move {
    enum { OPEN, CLOSE, HALF } kind;
    int state, link, side;
    time_ns at;
};

typedef ARRAY(struct move) moves;

static unsigned short random_state[3];

void random_seed(int seed)
{
    memcpy(random_state, (unsigned short[]){1, (unsigned short)seed, 7}, sizeof random_state);
}

int random_below(int64_t bound)
{
    return (int)(erand48(random_state) * (double)bound);
}

/* Often no time at all, since ties are where the faults are. */
static time_ns random_pause(void)
{
    return random_below(3) == 0 ? 0 : 1 + random_below(random_below(10) == 0 ? 200 : 10);
}

static void make_rank(struct sample *sample, moves *script, int rank, int count)
{
    int open[DEEPEST];
    int depth = 0;
    for (time_ns at = random_pause(); count > 0 || depth > 0; at += random_pause()) {
        int choice = random_below(5);
        int top = depth > 0 ? open[depth - 1] : -1;
        if (count > 0 && (depth == 0 || (choice == 0 && depth < DEEPEST))) {
            open[depth++] = (int)sample->states.count;
            ARRAY_PUSH(*script, (struct move){OPEN, open[depth - 1], -1, 0, at});
            ARRAY_PUSH(sample->states,
                       (struct plain_state){rank, random_below(OPERATIONS), top, {at, at}});
            count--;
        } else if (choice <= 2) {
            ARRAY_PUSH(*script, (struct move){HALF, top, -1, 0, at});
        } else {
            ARRAY_PUSH(*script, (struct move){CLOSE, top, -1, 0, at});
            sample->states.at[open[--depth]].span.to = at;
        }
        sample->end = MAX(sample->end, at + 1);
    }
}

static void make_links(struct sample *sample, moves *script)
{
    for (size_t attempt = 0; attempt < 4 * script->count; attempt++) {
        struct move *a = &script->at[random_below((int64_t)script->count)];
        struct move *b = &script->at[random_below((int64_t)script->count)];
        if (a == b || a->kind != HALF || b->kind != HALF || a->link >= 0 || b->link >= 0 ||
            (llabs(a->at - b->at) > sample->end / 8 && random_below(10) > 0))
            continue;
        a->link = b->link = (int)sample->links.count;
        b->side = RECEIVE;
        ARRAY_PUSH(sample->links, (struct plain_link){{{a->state, a->at}, {b->state, b->at}},
                                                      random_below(TAGS),
                                                      random_below(100)});
    }
}

static void write_move(struct buffer *text, const struct sample *sample, struct move move)
{
    const struct plain_state *state = &sample->states.at[move.state];
    if (move.kind == OPEN) {
        buffer_printf(text, "push %lde-9 S r%d %s\n", move.at, state->rank,
                      operation_names[state->operation]);
    } else if (move.kind == CLOSE) {
        buffer_printf(text, "pop %lde-9 S r%d\n", move.at, state->rank);
    } else if (move.link >= 0) {
        const struct plain_link *link = &sample->links.at[move.link];
        buffer_printf(text, "%s %lde-9 L 0 PTP r%d %d_%d_%d_%d",
                      move.side == SEND ? "send" : "recv", move.at, state->rank,
                      plain_rank(sample, link, SEND) + 1, plain_rank(sample, link, RECEIVE) + 1,
                      link->tag, move.link);
        buffer_add_text(text, move.side == SEND ? format(" %d\n", link->bytes) : "\n");
    }
}

static void finish_rank(struct buffer *text, struct sample *sample, int rank)
{
    for (time_ns at = random_below(sample->end); at < sample->end;) {
        time_ns next = at + 1 + random_below(sample->end / 2);
        struct plain_mark mark = {rank, random_below(1000), at, MIN(next, sample->end)};
        buffer_printf(text, "event %lde-9 E r%d e%d\nlet %lde-9 V r%d %d\n", at, rank, mark.amount,
                      at, rank, mark.amount);
        ARRAY_PUSH(sample->marks, mark);
        at = next;
    }
    buffer_printf(text, "destroy %lde-9 P r%d\n", sample->end, rank);
}

const struct sample *sample_make(int most_states_per_rank)
{
    struct sample *sample = keep(NEW(struct sample, 1), memory_free);
    moves script = {0};
    struct buffer text = {0};
    sample->ranks = 2 + random_below(5);
    for (int rank = 0; rank < sample->ranks; rank++)
        make_rank(sample, &script, rank, 1 + random_below(most_states_per_rank));
    make_links(sample, &script);
    ARRAY_EACH (move, script)
        write_move(&text, sample, *move);
    for (int rank = 0; rank < sample->ranks; rank++)
        finish_rank(&text, sample, rank);
    write_file("trace.paje",
               format("%s%s%s", paje_header, paje_ranks(sample->ranks), buffer_text(&text)));
    sample->trace =
        load_unrepaired("trace.paje"); /* its times are random, and are no clocks to align */
    keep(sample->states.at, memory_free);
    keep(sample->links.at, memory_free);
    keep(sample->marks.at, memory_free);
    ARRAY_FREE(script);
    buffer_free(&text);
    return sample;
}

static bool sometimes(void)
{
    return random_below(3) == 0;
}

static unsigned add_operations(struct buffer *text, const char *opening)
{
    int first = random_below(OPERATIONS);
    int second = random_below(OPERATIONS);
    buffer_printf(text, " %s^%s$|%s", opening, operation_names[first] + strlen("PMPI_"),
                  operation_names[second]);
    return 1U << first | 1U << second;
}

struct plain_filter filter_make(const struct sample *sample)
{
    struct plain_filter f = {~0U, 0, 0, 0, {TIME_MIN, TIME_MAX}, -1, -1, -1, NULL};
    struct buffer text = {0};
    if (sometimes()) {
        int highest = random_below(sample->ranks);
        int other = random_below(sample->ranks);
        f.ranks = ((2U << highest) - 1) | 1U << other;
        buffer_printf(&text, " rank:0-%d,%d", highest, other);
    }
    f.wanted = sometimes() ? add_operations(&text, "op:") : 0;
    f.barred = sometimes() ? add_operations(&text, "!") : 0;
    if (sometimes())
        buffer_printf(&text, " dur>=%ldns", f.shortest = random_below(20));
    if (sometimes()) {
        f.window.from = random_below(sample->end);
        f.window.to = f.window.from + 1 + random_below(sample->end - f.window.from);
        buffer_printf(&text, " from:%ldns to:%ldns", f.window.from, f.window.to);
    }
    if (random_below(6) == 0)
        buffer_printf(&text, " tag:%d", f.tag = random_below(TAGS));
    if (random_below(6) == 0)
        buffer_printf(&text, " peer:%d", f.peer = random_below(sample->ranks));
    if (random_below(6) == 0)
        buffer_printf(&text, " size>=%d", f.fewest_bytes = random_below(100));
    f.text = format("%s", buffer_text(&text));
    buffer_free(&text);
    return f;
}

bool plain_has_rank(const struct plain_filter *filter, int rank)
{
    return filter->ranks >> rank & 1;
}

bool plain_has_span(const struct plain_filter *filter, struct span span)
{
    time_ns overlap = MIN(span.to, filter->window.to) - MAX(span.from, filter->window.from);
    return overlap > 0 || (overlap == 0 && span.from == span.to);
}

static bool has_operations(const struct plain_filter *filter, unsigned operations)
{
    return (!filter->wanted || filter->wanted & operations) && !(filter->barred & operations);
}

bool plain_has_state(const struct plain_filter *filter, const struct plain_state *state)
{
    return plain_has_rank(filter, state->rank) && has_operations(filter, 1U << state->operation) &&
           state->span.to - state->span.from >= filter->shortest &&
           plain_has_span(filter, state->span);
}

bool plain_link_passes(const struct plain_filter *filter, const struct sample *sample,
                       const struct plain_link *link)
{
    unsigned operations = 0;
    bool has_peer = filter->peer < 0;
    for (int side = 0; side < 2; side++) {
        operations |= 1U << sample->states.at[link->half[side].state].operation;
        has_peer |= plain_rank(sample, link, side) == filter->peer &&
                    plain_has_rank(filter, plain_rank(sample, link, !side));
    }
    return has_operations(filter, operations) && has_peer && link->bytes >= filter->fewest_bytes &&
           (filter->tag < 0 || link->tag == filter->tag);
}
