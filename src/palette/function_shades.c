#include "palette/function_shades.h"

#include "base/pair_map.h"

/* Programs repeat themselves, so a sample of each level shows which functions meet. */
enum { MOST_SAMPLES = 200000, FEWEST_SAMPLES_OF_LEVEL = 8, MOST_SHADES = 16 };

struct border {
    uint32_t neighbour;
    double weight; /* the time of the shorter side, which is how much of a clash would show */
};

struct function {
    ARRAY(struct border) borders;
    double time; /* its own. The one with the most gets the first shade. */
    bool has_shade;
};

struct neighbourhood {
    const struct trace *trace;
    struct function *functions; /* by value */
    struct pair_map border_of;  /* by both values */
};

static bool is_function(const struct trace *trace, uint32_t value)
{
    return trace_value(trace, value)->role == VALUE_FUNCTION;
}

static void add_side(struct neighbourhood *n, uint32_t own, uint32_t other, double weight)
{
    uint32_t *place = pair_map_at(&n->border_of, own, other);
    if (*place == NO_ID) {
        *place = (uint32_t)n->functions[own].borders.count;
        ARRAY_PUSH(n->functions[own].borders, (struct border){.neighbour = other});
    }
    n->functions[own].borders.at[*place].weight += weight;
}

static void add_border(struct neighbourhood *n, uint32_t a, uint32_t b, double weight)
{
    if (a != b && is_function(n->trace, a) && is_function(n->trace, b)) {
        add_side(n, a, b, weight + 1);
        add_side(n, b, a, weight + 1);
    }
}

/* Samples come in runs, so that they cannot all fall on the same step of a loop. */
static void sample_level(struct neighbourhood *n, const struct level *level, size_t samples)
{
    size_t count = level_count(level);
    size_t stride = MAX(count / MAX(samples / FEWEST_SAMPLES_OF_LEVEL, 1), FEWEST_SAMPLES_OF_LEVEL);
    double scale = (double)stride / FEWEST_SAMPLES_OF_LEVEL;
    for (size_t first = 0; first < count; first += stride) {
        for (size_t i = first; i < MIN(first + FEWEST_SAMPLES_OF_LEVEL, count); i++) {
            uint32_t value = level_value(level, i);
            double time = scale * (double)span_length(level_span(level, i));
            struct state_ref parent =
                trace_state_parent(n->trace, (struct state_ref){level->id, (uint32_t)i});
            n->functions[value].time += time;
            if (state_exists(parent)) {
                n->functions[trace_state_value(n->trace, parent)].time -= time;
                add_border(n, value, trace_state_value(n->trace, parent), time);
            }
            if (i > 0)
                add_border(n, value, level_value(level, i - 1),
                           MIN(time, scale * (double)span_length(level_span(level, i - 1))));
        }
    }
}

static int compare_times(const void *left, const void *right, void *context)
{
    const struct function *functions = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return functions[a].time != functions[b].time ? COMPARE(functions[b].time, functions[a].time)
                                                  : COMPARE(a, b);
}

/* The shade that its neighbours have least, and of those the one that has been given out least. */
static uint8_t choose_shade(const struct neighbourhood *n, const struct function *function,
                            const uint8_t *shade_of, const unsigned *uses, unsigned shades)
{
    double clash[MOST_SHADES] = {0};
    ARRAY_EACH (border, function->borders)
        if (n->functions[border->neighbour].has_shade)
            clash[shade_of[border->neighbour]] += border->weight;
    unsigned best = 0;
    for (unsigned shade = 1; shade < shades; shade++)
        if (clash[shade] < clash[best] || (clash[shade] == clash[best] && uses[shade] < uses[best]))
            best = shade;
    return (uint8_t)best;
}

uint8_t *function_shades(const struct trace *trace, unsigned shades)
{
    uint8_t *shade_of = NEW(uint8_t, trace_value_count(trace));
    ARRAY(uint32_t) order = {0};
    ARRAY_EACH (value, trace->used_values)
        if (is_function(trace, *value))
            ARRAY_PUSH(order, *value);
    if (order.count == 0)
        return shade_of;

    struct neighbourhood n = {.trace = trace,
                              .functions = NEW(struct function, trace_value_count(trace))};
    for (uint32_t level = 0; level < trace_level_count(trace); level++)
        sample_level(&n, trace_level(trace, level), MOST_SAMPLES / trace_level_count(trace));
    qsort_r(order.at, order.count, sizeof *order.at, compare_times, n.functions);
    unsigned uses[MOST_SHADES] = {0};
    ARRAY_EACH (value, order) {
        shade_of[*value] = choose_shade(&n, &n.functions[*value], shade_of, uses, shades);
        uses[shade_of[*value]]++;
        n.functions[*value].has_shade = true;
        ARRAY_FREE(n.functions[*value].borders);
    }
    memory_free(n.functions);
    pair_map_free(&n.border_of);
    ARRAY_FREE(order);
    return shade_of;
}
