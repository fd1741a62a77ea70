/* Actions are made up in one global order, with both sides of a message together, so whatever a
 * rank waits for has been posted. */
#include "support/random_replay.h"

enum { COLLECTIVES = 15, MOST_TRIED_RANKS = 70 };

struct draft {
    struct buffer text;
    int ranks, next_tag;
    ARRAY(char *) pending[MOST_TRIED_RANKS]; /* the names of requests not yet waited for */
};

/* From nothing to beyond every threshold. */
static int random_count(void)
{
    static const int scales[] = {1, 4, 40, 300, 3000, 20000, 150000};
    return random_below(scales[random_below(COUNT_OF(scales))]);
}

static const char *random_type(void)
{
    return PICK("0", "1", "2", "6", "26");
}

static void add_message(struct draft *d)
{
    int from = random_below(d->ranks);
    int to = random_below(d->ranks);
    int style = random_below(12);
    int tag = style == 0 ? ++d->next_tag + 10 : random_below(3);
    int count = random_count();
    const char *type = random_type();
    bool isend = from == to || random_below(2);
    bool irecv = style > 5;
    char *name = format("%d %d %d", from, to, tag);
    buffer_printf(&d->text, "%d %s %d %d %d %s\n", from, isend ? "isend" : "send", to, tag, count,
                  type);
    buffer_printf(&d->text, "%d %s %d %d %d %s\n", to, irecv ? "irecv" : "recv",
                  style == 0 ? -555 : from, style == 1 ? -444 : tag,
                  style == 2 && to == 0 ? -1 : count, type);
    if (isend)
        ARRAY_PUSH(d->pending[from], name);
    if (irecv)
        ARRAY_PUSH(d->pending[to], name);
}

static void add_wait(struct draft *d)
{
    int rank = random_below(d->ranks);
    if (d->pending[rank].count == 0)
        return;
    char **chosen = &d->pending[rank].at[random_below((int64_t)d->pending[rank].count)];
    if (rank == 1)
        buffer_printf(&d->text, "1 test %s\n1 compute %d\n", *chosen, random_below(1000000));
    bool all = random_below(3) == 0;
    buffer_printf(&d->text, "%d %s\n", rank, all ? "waitall" : format("wait %s", *chosen));
    *chosen = d->pending[rank].at[--d->pending[rank].count];
    d->pending[rank].count *= !all;
}

static void add_shift(struct draft *d)
{
    int step = random_below(d->ranks);
    int count = random_count();
    for (int rank = 0; rank < d->ranks; rank++)
        buffer_printf(&d->text, "%d sendRecv %d %d %d %d 1 1\n", rank, count,
                      (rank + step) % d->ranks, count, (rank - step + d->ranks) % d->ranks);
}

static char *list_of(const int *counts, int ranks, int stride)
{
    char *list = "";
    for (int i = 0; i < ranks; i++)
        list = format("%s %d", list, counts[(ptrdiff_t)i * stride]);
    return list;
}

struct call {
    int kind, count, root, flops;
    const char *type;
    int counts[MOST_TRIED_RANKS][MOST_TRIED_RANKS];
};

static char *spell_call(const struct call *c, int rank, int ranks)
{
    static const char *const names[COLLECTIVES] = {
        "barrier", "bcast",    "reduce",     "allreduce", "scan",
        "exscan",  "alltoall", "allgather",  "gather",    "scatter",
        "gatherv", "scatterv", "allgatherv", "alltoallv", "reducescatter"};
    const char *types = format("%s %s", c->type, c->type);
    const char *list = c->kind >= 10 ? list_of(c->counts[0], ranks, 1) : "";
    int own = c->counts[0][rank];
    const char *reduction = format("%d %d %s", c->count, c->flops, c->type);
    const char *even = format("%d %d %s", c->count + 1, c->count + 1, types);
    const char *rooted = format("%d %d %d %s", c->count, c->count, c->root, types);
    const char *const arguments[COLLECTIVES] = {
        "",
        format("%d %d %s", c->count, c->root, c->type),
        format("%d %d %d %s", c->count, c->flops, c->root, c->type),
        reduction,
        reduction,
        reduction,
        even,
        even,
        rooted,
        rooted,
        format("%d %s %d %s", own, list, c->root, types),
        format("%s %d %d %s", list, own, c->root, types),
        format("%d %s %s", own, list, types),
        format("9999999 %s 9999999 %s %s", list_of(c->counts[rank], ranks, 1),
               list_of(&c->counts[0][rank], ranks, MOST_TRIED_RANKS), types),
        format("%s %d %s", list, c->flops, c->type)};
    return format("%s %s", names[c->kind], arguments[c->kind]);
}

static void add_collective(struct draft *d)
{
    struct call call = {random_below(COLLECTIVES),
                        random_count(),
                        random_below(d->ranks),
                        random_below(2) * random_below(1000000),
                        random_type(),
                        {{0}}};
    int style = random_below(4);
    for (int from = 0; from < d->ranks; from++)
        for (int to = 0; to < d->ranks; to++)
            call.counts[from][to] = style == 0                ? call.count / 8
                                    : style == 1 && from == 0 ? random_below(1300000 / d->ranks)
                                                              : random_count() / 4;
    for (int rank = 0; rank < d->ranks; rank++)
        buffer_printf(&d->text, "%d %s\n", rank, spell_call(&call, rank, d->ranks));
}

static void add_work(struct draft *d)
{
    int rank = random_below(d->ranks);
    if (random_below(5) == 0)
        buffer_printf(&d->text, "%d sleep %de-6\n", rank, random_below(2000));
    else
        buffer_printf(&d->text, "%d compute %d\n", rank, random_below(2000000));
}

void write_random_actions(int ranks)
{
    static void (*const parts[])(struct draft * d) = {
        add_work, add_work, add_message, add_message, add_message, add_wait, add_wait};
    struct draft d = {.ranks = ranks};
    cr_assert_leq(ranks, MOST_TRIED_RANKS);
    for (int rank = 0; rank < ranks;
         rank++) /* a millisecond, so that whole nanoseconds are exact enough */
        buffer_printf(&d.text, "%d init\n%d sleep 1.%de-3\n", rank, rank, random_below(100000));
    for (int i = 0; i < 70; i++) {
        int choice = random_below(ranks > 20 ? 60 : 24);
        (choice == 0  ? add_shift
         : choice < 4 ? add_collective
                      : parts[random_below(COUNT_OF(parts))])(&d);
    }
    for (int rank = 0; rank < ranks; rank++) {
        buffer_printf(&d.text, "%d waitall\n%d compute 1\n%d finalize\n", rank, rank, rank);
        ARRAY_FREE(d.pending[rank]);
    }
    write_file("actions.txt", buffer_text(&d.text));
    write_file("index.txt", "actions.txt\n");
    buffer_free(&d.text);
}

static const char *sometimes(const char *setting)
{
    return random_below(4) == 0 ? format(" --cfg='%s'", setting) : "";
}

char *random_settings(int ranks, bool tuned)
{
    const char *pair = (ranks & (ranks - 1)) == 0 ? "pair" : "ring";
    char *algorithms =
        format("--cfg=smpi/bcast:%s --cfg=smpi/reduce:%s --cfg=smpi/allreduce:%s "
               "--cfg=smpi/allgather:%s --cfg=smpi/alltoall:%s",
               PICK("default", "binomial_tree", "flattree", "scatter_rdb_allgather"),
               PICK("default", "binomial", "flat_tree"), PICK("default", "redbcast", "rdb", "lr"),
               PICK("default", "ring", "rdb", "bruck"),
               PICK("default", "default", "basic_linear", "ring", "bruck", pair));
    const char *const settings[] = {
        PICK("network/model:CM02", "network/model:LV08", "smpi/bw-factor:100:0.5;30000:0.9",
             "smpi/lat-factor:5000:3;0:1.5"),
        "network/crosstraffic:no",
        "network/TCP-gamma:20000",
        "network/weight-S:100",
        "network/loopback-lat:3e-6",
        "network/loopback-bw:1e8",
        PICK("smpi/send-is-detached-thresh:2000", "smpi/async-small-thresh:1000"),
        "smpi/os:0:2e-5:1e-9;1000:5e-5:0",
        "smpi/ois:0:1e-5:2e-9",
        "smpi/or:0:3e-5:1e-9",
        "smpi/test:3e-5",
        "smpi/iprobe:2e-4"};
    for (size_t i = 0; tuned && i < COUNT_OF(settings); i++)
        algorithms = format("%s%s", algorithms, sometimes(settings[i]));
    return algorithms;
}
