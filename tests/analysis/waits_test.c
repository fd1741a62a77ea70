/* What holds of the waits and the critical path of any run. */
#include "analysis/critical_path.h"
#include "import/import.h"
#include "support/calls.h"
#include "support/random_replay.h"
#include "support/sample.h"

SUITE(waits);

static void check_wait(const struct waits *waits, const struct wait *wait, int seed)
{
    struct span call = trace_state_span(waits->trace, wait->call);
    size_t steps = 0;
    for (const struct wait *link = wait; link && steps < 100000; steps++)
        link = wait_upstream(waits, link);
    if (wait->span.from < call.from || wait->span.to > call.to || span_length(wait->span) <= 0)
        cr_assert_fail("seed %d: a wait of %ld to %ld in a call of %ld to %ld", seed,
                       wait->span.from, wait->span.to, call.from, call.to);
    if (steps == 100000)
        cr_assert_fail("seed %d: causes go round in a loop", seed);
}

static size_t check_waits(const struct waits *waits, int seed)
{
    size_t count = 0;
    for (size_t id = 0; id < trace_container_count(waits->trace); id++) {
        ARRAY_EACH (wait, waits->lanes[id].waits)
            check_wait(waits, wait, seed);
        count += waits->lanes[id].waits.count;
    }
    return count;
}

static bool ends_a_wait_for(const struct waits *waits, struct leg leg, uint32_t peer)
{
    ARRAY_EACH (wait, waits->lanes[leg.container].waits)
        if (wait->span.to == leg.at && wait->peer == peer)
            return true;
    return false;
}

/* The path may pass through several ranks at one instant, which leaves no leg on them. */
/* NOLINTNEXTLINE(misc-no-recursion): `hops` bounds it */
static bool is_handed_over(const struct waits *waits, uint32_t from, struct leg to, int hops)
{
    if (ends_a_wait_for(waits, to, from))
        return true;
    ARRAY_EACH (between, waits->ranks)
        if (hops > 0 && ends_a_wait_for(waits, to, *between) &&
            is_handed_over(waits, from, (struct leg){to.at, *between}, hops - 1))
            return true;
    return false;
}

static size_t check_path(const struct waits *waits, int seed)
{
    struct span run = waits->trace->span;
    struct critical_path path = critical_path_find(waits, run);
    time_ns length = 0;
    for (size_t i = 0; i < path.legs.count; i++) {
        struct leg leg = path.legs.at[i];
        struct span span = {leg.at, i + 1 < path.legs.count ? path.legs.at[i + 1].at : run.to};
        cr_assert_gt(span_length(span), 0);
        cr_assert_eq(interval_set_time(&waits->lanes[leg.container].waiting, span), 0,
                     "seed %d: the path waits", seed);
        cr_assert(i == 0 || is_handed_over(waits, path.legs.at[i - 1].container, leg, 16),
                  "seed %d: the path jumps at %ld", seed, leg.at);
        length += span_length(span);
    }
    cr_assert_eq(length, span_length(run), "seed %d", seed);
    size_t legs = path.legs.count;
    critical_path_free(&path);
    return legs;
}

Test(waits, in_random_replays_none_exceeds_its_call_and_the_critical_path_is_whole)
{
    enum { SEEDS = 200 };
    size_t all_waits = 0;
    size_t all_legs = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        random_seed(seed);
        int ranks = 2 + random_below(14);
        write_random_platform(seed % PLATFORM_KINDS, ranks);
        write_random_actions(ranks);
        struct import_options options = {
            .replay = {.platform = "platform.xml", .hostfile = "hostfile", .internals = seed % 2}};
        struct error err;
        struct trace *trace =
            import_trace((struct paths){(const char *[]){"index.txt"}, 1}, &options, &err);
        cr_assert(trace, "%s", err.message);
        struct run *run = run_of_trace(trace, &(struct run_source){0});
        cr_assert(run_need(run, RUN_WAITS, (struct progress){0}));
        all_waits += check_waits(run->analysis.waits, seed);
        all_legs += check_path(run->analysis.waits, seed);
        run_release(run);
    }
    cr_assert(all_waits > 10UL * SEEDS && all_legs > 2UL * SEEDS, "too little was checked");
}

/* These have links at random, many of them backwards in time. */
Test(waits, in_random_paje_traces_none_exceeds_its_call)
{
    size_t count = 0;
    for (int seed = 0; seed < 100; seed++) {
        random_seed(seed);
        const struct waits *waits = waits_of(sample_make(200)->trace);
        count += check_waits(waits, seed);
    }
    cr_assert_gt(count, 100);
}
