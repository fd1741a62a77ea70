#include "support/program.h"

#include "import/producers/spelling.h"
#include "model/operation.h"
#include "support/sample.h"

enum { THREADS = 3, LEAST_WORK_NS = 1000000 };

struct simulation {
    struct program_run run;
    struct buffer events;
    time_ns clocks[MOST_PROGRAM_RANKS][THREADS];
    int caller[MOST_PROGRAM_RANKS]; /* the thread that makes the rank's calls in this step */
    int scaled, requests;
    double factor;
};

static time_ns *clock_of(struct simulation *s, int rank)
{
    return &s->clocks[rank][s->caller[rank]];
}

static void emit(struct simulation *s, int rank, int thread, const char *event)
{
    buffer_printf(&s->events, "%d.%d %.9f %s\n", rank, thread,
                  (double)s->clocks[rank][thread] / 1e9, event);
}

static void compute(struct simulation *s, int rank, int thread)
{
    double work = LEAST_WORK_NS + random_below(9 * (int64_t)LEAST_WORK_NS);
    emit(s, rank, thread, "enter work");
    s->clocks[rank][thread] += (time_ns)(rank == s->scaled ? s->factor * work : work);
    emit(s, rank, thread, "leave work");
}

/* A call that can end once `partner` has come and `transfer` has passed since `start`. */
static void call(struct simulation *s, int rank, const char *name, const char *events[2],
                 time_ns partner, time_ns start)
{
    int thread = s->caller[rank];
    time_ns *clock = clock_of(s, rank);
    emit(s, rank, thread, format("enter MPI_%s", name));
    if (events[0])
        emit(s, rank, thread, events[0]);
    s->run.waited[rank] += MAX(partner - *clock, 0);
    *clock = MAX(*clock, MAX(partner, start) + PROGRAM_LATENCY_NS);
    if (events[1])
        emit(s, rank, thread, events[1]);
    emit(s, rank, thread, format("leave MPI_%s", name));
}

/* One end of a message or a collective, which began at `posted` and needs `partner`. A non-blocking
 * one computes before its Wait. `events` are those of a blocking call, a post and a completion. */
static void take_part(struct simulation *s, int rank, const char *name, const char *events[4],
                      time_ns partner)
{
    time_ns posted = *clock_of(s, rank);
    if (!operations[spelled_operation(slice_of(format("MPI_%s", name)))].nonblocking) {
        call(s, rank, name, events, partner, posted);
        return;
    }
    call(s, rank, name, (const char *[]){events[2], NULL}, 0, 0);
    compute(s, rank, s->caller[rank]);
    call(s, rank, "Wait", (const char *[]){NULL, events[3]}, partner, posted);
}

static void send_message(struct simulation *s)
{
    int from = random_below(s->run.ranks);
    int to = (from + 1 + random_below(s->run.ranks - 1)) % s->run.ranks;
    int id = ++s->requests;
    const char *send = (const char *[]){"Bsend", "Ibsend", "Ssend", "Issend"}[random_below(4)];
    time_ns sent = *clock_of(s, from);
    take_part(s, from, send,
              (const char *[]){format("send %d %d 8", to, id), NULL,
                               format("isend %d %d 8 %d", to, id, id), format("sent %d", id)},
              strcasestr(send, "ssend") ? *clock_of(s, to) : 0);
    take_part(s, to, random_below(2) ? "Recv" : "Irecv",
              (const char *[]){NULL, format("recv %d %d 8", from, id), format("irecv %d", id),
                               format("got %d %d 8 %d", from, id, id)},
              sent);
}

/* What MPI requires, by places in the communicator. */
static bool needs(enum family family, int member, int peer, int root)
{
    return family == FAMILY_FROM_ROOT ? peer == root
           : family == FAMILY_TO_ROOT ? member == root
           : family == FAMILY_SCAN    ? peer < member
                                      : true;
}

static enum operation random_collective(void)
{
    enum operation operation;
    do
        operation = (enum operation)random_below(OPERATION_COUNT);
    while (!operation_is_collective(operation) || operation == OP_FINALIZE);
    return operation;
}

/* Communicator 1 holds the odd ranks from the highest down. */
static void call_collective(struct simulation *s, bool *used)
{
    enum operation operation = random_collective();
    int communicator = s->run.ranks >= 4 && random_below(2);
    int size = s->run.ranks >> communicator;
    int root = random_below(size);
    int id = ++s->requests;
    int ranks[MOST_PROGRAM_RANKS];
    time_ns came[MOST_PROGRAM_RANKS];
    for (int member = 0; member < size; member++) {
        ranks[member] = communicator ? 2 * (size - member) - 1 : member;
        came[member] = *clock_of(s, ranks[member]);
    }
    const char *events[] = {NULL, format("collective %d %d", communicator, root),
                            format("begin %d", id),
                            format("done %d %d %d", communicator, root, id)};
    for (int member = 0; member < size; member++) {
        time_ns partner = 0;
        for (int peer = 0; peer < size; peer++)
            if (peer != member && needs(operations[operation].family, member, peer, root))
                partner = MAX(partner, came[peer]);
        take_part(s, ranks[member], operations[operation].name, events, partner);
    }
    used[operation] = true;
}

static void fork_team(struct simulation *s, int rank)
{
    for (int thread = THREADS - 1; thread >= 0; thread--) {
        s->clocks[rank][thread] = s->clocks[rank][0];
        emit(s, rank, thread, "enter !$omp parallel");
        compute(s, rank, thread);
    }
    s->caller[rank] = random_below(THREADS);
}

static void join_team(struct simulation *s, int rank)
{
    time_ns last = 0;
    for (int thread = 0; thread < THREADS; thread++) {
        compute(s, rank, thread);
        emit(s, rank, thread, "enter !$omp implicit barrier");
        last = MAX(last, s->clocks[rank][thread]);
    }
    for (int thread = 0; thread < THREADS; thread++) {
        s->clocks[rank][thread] = last + PROGRAM_LATENCY_NS;
        emit(s, rank, thread, "leave !$omp implicit barrier");
        emit(s, rank, thread, "leave !$omp parallel");
    }
    s->caller[rank] = 0;
}

/* In a step, each rank computes, perhaps forks, and communicates from any of its threads. */
static void take_step(struct simulation *s, bool has_threads, bool *used)
{
    bool forks[MOST_PROGRAM_RANKS] = {0};
    for (int rank = 0; rank < s->run.ranks; rank++) {
        compute(s, rank, 0);
        forks[rank] = has_threads && random_below(2);
        if (forks[rank])
            fork_team(s, rank);
    }
    if (random_below(2))
        send_message(s);
    else
        call_collective(s, used);
    for (int rank = 0; rank < s->run.ranks; rank++)
        if (forks[rank])
            join_team(s, rank);
}

struct program_run program_simulate(int seed, int scaled, double factor, bool *used)
{
    random_seed(seed);
    struct simulation s = {
        .run.ranks = 2 + random_below(MOST_PROGRAM_RANKS - 1), .scaled = scaled, .factor = factor};
    const char *no_events[2] = {0};
    for (int rank = 0; rank < s.run.ranks; rank++)
        call(&s, rank, "Init", no_events, 0, 0);
    for (int step = 0; step < PROGRAM_STEPS; step++)
        take_step(&s, seed % 3 != 0, used);
    for (int rank = 0; rank < s.run.ranks; rank++) {
        compute(&s, rank, 0);
        call(&s, rank, "Comm_size", no_events, 0, 0);
        s.run.ends[rank] = *clock_of(&s, rank);
    }
    s.run.events = keep(s.events.at, memory_free);
    return s.run;
}
