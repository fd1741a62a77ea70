/* Random programs in which some clocks are ahead and drift must give the waits of the plain run. */
#include "support/archive.h"
#include "support/calls.h"
#include "support/program.h"

#include <math.h>

SUITE(clocks);

/* Each line starts with "RANK.THREAD SECONDS". */
static char *with_skew(const char *events, int skewed, double offset, double drift)
{
    struct buffer out = {0};
    lines all = split_lines(events);
    ARRAY_EACH (line, all) {
        char *rest;
        double at = strtod(strchr(*line, ' '), &rest);
        at += strtol(*line, NULL, 10) == skewed ? offset + drift * at : 0;
        buffer_printf(&out, "%.*s %.9f%s\n", (int)strcspn(*line, " "), *line, at, rest);
    }
    return keep(out.at, memory_free);
}

static double waiting_in(const struct trace *trace)
{
    const struct waits *waits = waits_of(trace);
    double total = 0;
    for (uint32_t id = 0; id < trace_container_count(trace); id++)
        ARRAY_EACH (wait, waits->lanes[id].waits)
            total += wait->kind == WAIT_THREAD ? 0 : (double)span_length(wait->span);
    return total;
}

/* A ring in which rank 2 is late for every step, with a barrier after each if there is one. */
static char *ring_of(int steps, bool has_barriers)
{
    struct buffer out = {0};
    for (int rank = 0; rank < 4; rank++) {
        for (int step = 0; step < steps; step++) {
            double came = step + (rank == 2 ? 0.5 : 0.1) + 0.01 * rank;
            double left = fmax(came, step + (rank == 3 ? 0.52 : 0.13)) + 1e-5;
            buffer_printf(&out,
                          "%d %.9f enter MPI_Sendrecv\n%d %.9f send %d 0 8\n%d %.9f recv %d 0 "
                          "8\n%d %.9f leave MPI_Sendrecv\n",
                          rank, came, rank, came, (rank + 1) % 4, rank, left, (rank + 3) % 4, rank,
                          left);
            if (has_barriers)
                buffer_printf(&out,
                              "%d %.9f enter MPI_Barrier\n%d %d.6 collective 0 0\n%d %d.6 leave "
                              "MPI_Barrier\n",
                              rank, fmax(left, step + 0.59999 * (rank == 2)), rank, step, rank,
                              step);
        }
    }
    return keep(out.at, memory_free);
}

Test(clocks, an_offset_and_a_drift_are_taken_out_of_any_format)
{
    char *events = ring_of(30, true);
    double plain = waiting_in(load_archive(4, events));
    for (int rank = 0; rank < 4; rank++) {
        const struct trace *trace =
            load_archive(4, with_skew(events, rank, 900, rank % 2 ? 0.004 : -0.004));
        cr_assert_float_eq(waiting_in(trace), plain, 1e-4 * plain, "rank %d", rank);
        cr_assert_float_eq((double)span_length(trace->span), 29.5e9, 1e6, "rank %d", rank);
        cr_assert(trace->anomalies[ANOMALY_BACKWARD_LINK].count == 0 &&
                      trace->anomalies[ANOMALY_SHIFTED_CLOCK].count == 1,
                  "%s", run("ranklane check archive | head").out);
        output_of("ranklane export archive --no-repair --force -o raw.paje && grep -v '^#' "
                  "raw.paje >other.paje");
        cr_assert_float_eq(waiting_in(load_file("other.paje")), plain, 1e-4 * plain,
                           "rank %d as Paje", rank);
    }
    cr_assert_gt(load_unrepaired("archive")->anomalies[ANOMALY_BACKWARD_LINK].count, 0);
}

Test(clocks, messages_alone_restore_their_order)
{
    const struct trace *trace = load_archive(4, with_skew(ring_of(30, false), 1, 900, 0.02));
    cr_assert_eq(trace->anomalies[ANOMALY_BACKWARD_LINK].count, 0, "%s",
                 run("ranklane check archive | head").out);
    cr_assert_lt(span_length(trace->span), 31e9);
}

/* On a busy host, most messages take milliseconds. The few quick ones leave a narrow corridor. */
Test(clocks, a_drift_is_found_where_few_messages_are_quick)
{
    struct buffer out = {0};
    for (int rank = 0; rank < 2; rank++) {
        for (int step = 0; step < 40; step++) {
            bool is_quick = (step >= 18 && step < 22) || step == 3 || step == 36;
            double at = 0.02 * step + (step % 2 == rank ? 0 : is_quick ? 1e-6 : 3e-3);
            const char *call = step % 2 == rank ? "Send" : "Recv";
            buffer_printf(&out, "%d %.9f enter MPI_%s\n%d %.9f %s %d 0 8\n%d %.9f leave MPI_%s\n",
                          rank, at, call, rank, at, step % 2 == rank ? "send" : "recv", 1 - rank,
                          rank, at, call);
        }
    }
    const struct trace *trace =
        load_archive(2, with_skew(keep(out.at, memory_free), 1, 900, 0.005));
    cr_assert_eq(trace->anomalies[ANOMALY_BACKWARD_LINK].count, 0, "%s",
                 run("ranklane check archive | head").out);
    double first =
        (double)trace_link(trace, 0).half[RECEIVE].at - (double)trace_link(trace, 0).half[SEND].at;
    cr_assert_float_eq(first, 3e6, 2e4);
}

Test(clocks, those_that_agree_are_left_alone)
{
    bool used[OPERATION_COUNT];
    for (int seed = 0; seed < 30; seed++) {
        struct program_run run = program_simulate(seed, -1, 1, used);
        cr_assert_eq(load_archive(run.ranks, run.events)->anomalies[ANOMALY_SHIFTED_CLOCK].count, 0,
                     "seed %d", seed);
    }
}
