/* The incremental solver against one that shares everything out afresh at each start and end. */
#include "simulate/network/sharing.h"
#include "support/sample.h"

#include <math.h>

SUITE(sharing);

enum { MOST_RESOURCES = 40, MOST_FLOWS = 160, MOST_USES = 5 };

struct plain_resource {
    double capacity;
    bool fatpipe;
};

struct plain_flow {
    struct use uses[MOST_USES];
    struct demand demand;
    double start, work, efficiency;
    double left, rate, end; /* by the slow solver; the rate is 0 until it is fixed */
    bool running;
};

struct scene {
    struct plain_resource resources[MOST_RESOURCES];
    struct plain_flow flows[MOST_FLOWS]; /* by start */
    int resource_count, flow_count;
};

/* Round numbers tie all the time, and the others never. */
enum numbers { ROUND, UNEVEN, FAR_APART };

static double random_number(enum numbers numbers)
{
    if (numbers == ROUND)
        return 1 << random_below(3);
    double fraction = random_below(1000003) / 1000003.0;
    return numbers == UNEVEN ? 1 + 3 * fraction : pow(10, 4 * fraction - 2);
}

static double weight_on(const struct plain_flow *flow, int resource)
{
    for (size_t i = 0; i < flow->demand.use_count; i++)
        if (flow->uses[i].resource == (uint32_t)resource)
            return flow->uses[i].weight;
    return 0;
}

/* Resource 0 is a backbone that most flows use. As on a network, no cap exceeds the first link. */
static void choose_demand(const struct scene *scene, struct plain_flow *flow, enum numbers numbers)
{
    flow->demand = (struct demand){.uses = flow->uses, .penalty = random_number(numbers)};
    for (int tries = 1 + random_below(MOST_USES); tries > 0; tries--) {
        int resource = random_below(3) ? random_below(scene->resource_count) : 0;
        double weight = (const double[]){1, 1, 0.05, 1.05}[random_below(4)];
        if (weight_on(flow, resource) == 0)
            flow->uses[flow->demand.use_count++] = (struct use){(uint32_t)resource, weight};
    }
    flow->demand.cap = scene->resources[flow->uses[0].resource].capacity;
    if (random_below(3) == 0)
        flow->demand.cap /= 1 + random_number(numbers);
}

/* Where a fatpipe ties with a shared link, rounding decides who is held back. Uneven capacities
 * keep fatpipes out of such ties, and leave them those with caps, which have a rule. */
static void choose_scene(struct scene *scene, enum numbers numbers)
{
    int fatpipes_in_four = random_below(3);
    *scene = (struct scene){.resource_count = 1 + random_below(MOST_RESOURCES),
                            .flow_count = 1 + random_below(MOST_FLOWS)};
    for (int i = 0; i < scene->resource_count; i++) {
        bool fatpipe = random_below(4) < fatpipes_in_four;
        scene->resources[i] = (struct plain_resource){
            .capacity = random_number(fatpipe ? UNEVEN : numbers), .fatpipe = fatpipe};
    }
    scene->resources[0].capacity *= 1 << random_below(6);
    double gap = 1.0 / (1 << random_below(8));
    double start = 0;
    for (struct plain_flow *flow = scene->flows; flow < scene->flows + scene->flow_count; flow++) {
        start += random_below(2) * gap * random_number(numbers);
        *flow = (struct plain_flow){.start = start,
                                    .work = random_number(numbers),
                                    .efficiency = random_below(2) ? 1 : 0.5};
        choose_demand(scene, flow, numbers);
    }
}

/* The level at which the flows that are not yet fixed fill the resource. */
static double level_of(const struct scene *scene, int id)
{
    const struct plain_resource *resource = &scene->resources[id];
    double left = resource->capacity;
    double weight = 0;
    for (const struct plain_flow *f = scene->flows; f < scene->flows + scene->flow_count; f++) {
        double use = f->running ? weight_on(f, id) : 0;
        if (f->rate > 0)
            left -= resource->fatpipe ? 0 : use * f->rate;
        else if (resource->fatpipe)
            weight = fmax(weight, use / f->demand.penalty);
        else
            weight += use / f->demand.penalty;
    }
    return weight > 0 ? left / weight : INFINITY;
}

/* One step of progressive filling. Resources that tie fill together, and before a cap. */
static bool fix_lowest(struct scene *scene)
{
    struct plain_flow *end = scene->flows + scene->flow_count;
    double levels[MOST_RESOURCES] = {0};
    double lowest = INFINITY;
    for (int id = 0; id < scene->resource_count; id++) {
        levels[id] = level_of(scene, id);
        lowest = fmin(lowest, levels[id]);
    }
    for (struct plain_flow *flow = scene->flows; flow < end; flow++)
        if (flow->running && flow->rate == 0)
            lowest = fmin(lowest, flow->demand.cap * flow->demand.penalty);
    for (struct plain_flow *flow = scene->flows; flow < end; flow++) {
        bool held = flow->demand.cap * flow->demand.penalty == lowest;
        for (size_t i = 0; i < flow->demand.use_count; i++)
            held |= levels[flow->uses[i].resource] == lowest;
        if (held && flow->running && flow->rate == 0)
            flow->rate = lowest / flow->demand.penalty;
    }
    return lowest < INFINITY;
}

/* Returns the time of the next start or end. */
static double share_afresh(struct scene *scene, double now)
{
    struct plain_flow *end = scene->flows + scene->flow_count;
    double next = INFINITY;
    for (struct plain_flow *flow = scene->flows; flow < end; flow++) {
        flow->running = flow->start <= now && flow->end == 0;
        flow->left = flow->start < now ? flow->left : flow->work;
        flow->rate = 0;
    }
    while (fix_lowest(scene))
        continue;
    for (struct plain_flow *flow = scene->flows; flow < end; flow++)
        if (flow->end == 0)
            next = fmin(next, flow->running ? now + flow->left / (flow->rate * flow->efficiency)
                                            : flow->start);
    return next;
}

static void run_slowly(struct scene *scene)
{
    double now = 0;
    double next;
    while ((next = share_afresh(scene, now)) < INFINITY) {
        for (struct plain_flow *f = scene->flows; f < scene->flows + scene->flow_count; f++) {
            if (f->running && now + f->left / (f->rate * f->efficiency) <= next)
                f->end = next;
            f->left -= f->rate * f->efficiency * (next - now);
        }
        now = next;
    }
}

static void run_incrementally(const struct scene *scene, double *ends)
{
    struct sharing *sharing = sharing_new();
    for (int id = 0; id < scene->resource_count; id++)
        sharing_add_resource(sharing, scene->resources[id].capacity, scene->resources[id].fatpipe);
    int started = 0;
    for (double now = 0; now < INFINITY;) {
        for (uint32_t id; (id = sharing_take_finished(sharing, now)) != NO_ID;)
            ends[id] = now;
        for (; started < scene->flow_count && scene->flows[started].start <= now; started++) {
            const struct plain_flow *flow = &scene->flows[started];
            sharing_start(sharing, &flow->demand, flow->work, flow->efficiency, (uint32_t)started);
        }
        now = fmin(sharing_next_finish(sharing, now),
                   started < scene->flow_count ? scene->flows[started].start : INFINITY);
    }
    sharing_free(sharing);
}

static void compare_solvers(enum numbers numbers)
{
    const char *wanted = getenv("RANKLANE_SEEDS");
    struct scene *scene = keep(NEW(struct scene, 1), memory_free);
    for (int seed = 0; seed < (wanted ? strtol(wanted, NULL, 10) : 100); seed++) {
        double ends[MOST_FLOWS] = {0};
        random_seed(seed);
        choose_scene(scene, numbers);
        run_slowly(scene);
        run_incrementally(scene, ends);
        double worst = 0;
        for (int id = 0; id < scene->flow_count; id++)
            worst = fmax(worst, fabs(ends[id] / scene->flows[id].end - 1));
        cr_expect_leq(worst, 1e-9, "seed %d differs by %g", seed, worst);
    }
}

Test(sharing, agrees_with_the_slow_solver_where_levels_tie)
{
    compare_solvers(ROUND);
}

Test(sharing, agrees_with_the_slow_solver_where_levels_differ)
{
    compare_solvers(UNEVEN);
}

Test(sharing, agrees_with_the_slow_solver_across_orders_of_magnitude)
{
    compare_solvers(FAR_APART);
}

/* Flow i has i + 1 bytes, and all share one link of 1 GB/s. Between two ends, each flow
 * that is left moves one byte. */
Test(sharing, ends_the_flows_of_a_crowd_in_batches_and_less_than_one_percent_late)
{
    enum { FLOWS = 200000 };
    struct sharing *sharing = sharing_new();
    sharing_add_resource(sharing, 1e9, false);
    struct demand demand = {.uses = &(struct use){0, 1}, .use_count = 1, .penalty = 1, .cap = 1e9};
    for (uint32_t i = 0; i < FLOWS; i++)
        sharing_start(sharing, &demand, i + 1, 1, i);
    int ended = 0;
    int batches = 0;
    double least = INFINITY;
    double most = 0;
    for (double now = 0; (now = sharing_next_finish(sharing, now)) < INFINITY; batches++)
        for (uint32_t id; (id = sharing_take_finished(sharing, now)) != NO_ID; ended++) {
            double exact = (id + 1.0) * (FLOWS - id / 2.0) / 1e9;
            least = fmin(least, now / exact);
            most = fmax(most, now / exact);
        }
    sharing_free(sharing);
    cr_expect_eq(ended, FLOWS);
    cr_expect_lt(batches, FLOWS / 2, "%d batches", batches);
    cr_expect(least > 1 - 1e-9 && most < 1.01, "from %g to %g", least, most);
}
