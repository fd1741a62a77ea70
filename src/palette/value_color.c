#include "palette/value_color.h"

#include "base/hash.h"
#include "base/text.h"
#include "model/query/time_by_value.h"
#include "palette/function_shades.h"

enum { OFF_BLACK = 236, OFF_WHITE = 251, NO_SHADE = 0 };

struct hue {
    color full, basic;
};

/* Families differ in both hue and lightness, so that they stay apart for colour-blind eyes. Sending
 * is blue, receiving vermilion and waiting amber. Collectives of all with all are purple, and those
 * with a root are green. */
static const struct hue family_hues[] = {
    [FAMILY_LOCAL] = {.full = NO_SHADE, .basic = CYAN},
    [FAMILY_SEND] = {.full = 26, .basic = BLUE},
    [FAMILY_RECEIVE] = {.full = 166, .basic = RED},
    [FAMILY_SEND_RECEIVE] = {.full = 30, .basic = CYAN},
    [FAMILY_PROBE] = {.full = 124, .basic = RED},
    [FAMILY_START] = {.full = 67, .basic = BLUE},
    [FAMILY_WAIT] = {.full = 130, .basic = YELLOW},
    [FAMILY_TEST] = {.full = 100, .basic = YELLOW},
    [FAMILY_ALL_TO_ALL] = {.full = 91, .basic = MAGENTA},
    [FAMILY_FROM_ROOT] = {.full = 35, .basic = GREEN},
    [FAMILY_TO_ROOT] = {.full = 71, .basic = GREEN},
    [FAMILY_SCAN] = {.full = 139, .basic = MAGENTA},
    [FAMILY_MAY_SYNCHRONISE] = {.full = NO_SHADE, .basic = CYAN},
};

static const struct hue sleeping_hue = {.full = 23, .basic = CYAN};

/* The tracer's own time is pale, as no call is. */
static const struct hue flush_hue = {.full = 223, .basic = WHITE};
static const struct hue gap_hue = {.full = 250, .basic = WHITE};

/* Functions have the table's greyish colours, and no call has one of those. */
static const struct hue function_hues[] = {
    {.full = 239, .basic = DEFAULT_COLOR},
    {.full = 65, .basic = GREEN},
    {.full = 95, .basic = RED},
    {.full = 66, .basic = CYAN},
    {.full = 96, .basic = MAGENTA},
    {.full = 101, .basic = YELLOW},
    {.full = 60, .basic = BLUE},
};

/* Calls that often appear together have shades of their own. The rest take their family's. */
static const color shades[OPERATION_COUNT] = {
    [OP_SEND] = 26,        [OP_ISEND] = 32,          [OP_SSEND] = 25,
    [OP_ISSEND] = 31,      [OP_BSEND] = 27,          [OP_IBSEND] = 33,
    [OP_RSEND] = 19,       [OP_IRSEND] = 68,         [OP_START] = 67,
    [OP_STARTALL] = 61,    [OP_SENDRECV] = 30,       [OP_SENDRECV_REPLACE] = 37,
    [OP_RECV] = 166,       [OP_IRECV] = 167,         [OP_PROBE] = 124,
    [OP_IPROBE] = 131,     [OP_WAIT] = 130,          [OP_WAITALL] = 136,
    [OP_WAITANY] = 137,    [OP_WAITSOME] = 94,       [OP_TEST] = 100,
    [OP_TESTALL] = 58,     [OP_TESTANY] = 106,       [OP_TESTSOME] = 142,
    [OP_BARRIER] = 54,     [OP_IBARRIER] = 55,       [OP_ALLREDUCE] = 126,
    [OP_IALLREDUCE] = 162, [OP_REDUCE_SCATTER] = 89, [OP_REDUCE_SCATTER_BLOCK] = 125,
    [OP_ALLGATHER] = 97,   [OP_ALLGATHERV] = 98,     [OP_IALLGATHER] = 104,
    [OP_ALLTOALL] = 132,   [OP_ALLTOALLV] = 133,     [OP_ALLTOALLW] = 134,
    [OP_IALLTOALL] = 168,  [OP_SCAN] = 128,          [OP_EXSCAN] = 140,
    [OP_BCAST] = 29,       [OP_IBCAST] = 36,         [OP_SCATTER] = 28,
    [OP_SCATTERV] = 34,    [OP_REDUCE] = 64,         [OP_IREDUCE] = 70,
    [OP_GATHER] = 22,      [OP_GATHERV] = 107,       [OP_INIT] = 73,
    [OP_INIT_THREAD] = 73, [OP_FINALIZE] = 62,       [OP_COMM_SPLIT] = 103,
    [OP_COMM_DUP] = 109,
};

static struct hue hue_of(const struct value *value)
{
    if (value->role == VALUE_SLEEPING)
        return sleeping_hue;
    if (value_is_tracer(value))
        return value->role == VALUE_FLUSH ? flush_hue : gap_hue;
    if (value->resembles == OP_UNNAMED)
        return family_hues[FAMILY_LOCAL];
    struct hue hue = family_hues[operations[value->resembles].family];
    if (shades[value->resembles] != NO_SHADE)
        hue.full = shades[value->resembles];
    return hue;
}

/* For states whose files give no colour, or one that another state has. Neighbours differ most. */
static const color choices[] = {25, 166, 29, 125, 136, 62,  30,  88, 64, 97,  131, 31,
                                94, 53,  72, 130, 56,  100, 132, 24, 28, 138, 90,  61};

static uint32_t stable_rgb(const char *name)
{
    return color_to_rgb(choices[hash_bytes(slice_of(name), 0) % COUNT_OF(choices)]);
}

static color value_color(const struct value *value, int available, bool trace_palette)
{
    struct hue hue = hue_of(value);
    if (!trace_palette && hue.full != NO_SHADE)
        return (color)(available == ALL_COLORS ? hue.full : hue.basic);

    uint32_t rgb = value->rgb == NO_RGB && trace_palette ? value->tool_rgb : value->rgb;
    color nearest = color_nearest(rgb != NO_RGB ? rgb : stable_rgb(value->short_name), available);
    if (!trace_palette && (nearest == CUBE_BLACK || nearest == CUBE_WHITE))
        return nearest == CUBE_BLACK ? OFF_BLACK : OFF_WHITE; /* or it could match the terminal */
    return nearest;
}

static bool are_alike(color a, color b)
{
    enum { LEAST_DISTANCE = 100 }; /* over all three channels */
    int distance = 0;
    for (int shift = 0; shift <= 16; shift += 8)
        distance +=
            abs((int)(color_to_rgb(a) >> shift & 0xff) - (int)(color_to_rgb(b) >> shift & 0xff));
    return distance < LEAST_DISTANCE;
}

static bool is_taken(const color *taken, size_t count, color wanted)
{
    for (size_t i = 0; i < count; i++)
        if (are_alike(taken[i], wanted))
            return true;
    return false;
}

/* A file may give all its kernels one colour. Of the states that fill the most time, the first
 * keeps it and the others get their own. */
static void tell_apart(const struct trace *trace, color *colors)
{
    enum { MOST_THAT_MATTER = 12 };
    struct selection *everything = selection_of_everything(trace);
    struct time_by_value *times = time_by_value_new(everything);
    color taken[MOST_THAT_MATTER] = {function_hues[0].full}; /* the grey of computing */
    for (uint32_t track = 0; track < trace_track_count(trace); track++)
        time_by_value_add_track(times, track, trace->span);
    struct shares shares = time_by_value_take(times);
    ARRAY_SORT(shares, share_compare);
    for (size_t i = 0, count = 1; i < shares.count && count < MOST_THAT_MATTER; i++) {
        const struct value *value = trace_value(trace, shares.at[i].value);
        color *own = &colors[shares.at[i].value];
        for (size_t next = 0;
             value->role == VALUE_OTHER && next < COUNT_OF(choices) && is_taken(taken, count, *own);
             next++)
            *own = choices[next];
        if (value->role != VALUE_COMPUTING)
            taken[count++] = *own;
    }
    ARRAY_EACH (id, trace->used_values)
        colors[*id] = colors[trace_value(trace, *id)->display_id];
    time_by_value_free(times);
    selection_free(everything);
}

static bool has_other_states(const struct trace *trace)
{
    ARRAY_EACH (id, trace->used_values)
        if (trace_value(trace, *id)->role == VALUE_OTHER &&
            trace_type(trace, trace_value(trace, *id)->type)->kind == TYPE_STATE)
            return true;
    return false;
}

color *value_colors(const struct trace *trace, int available, bool trace_palette)
{
    color *colors = NEW(color, trace_value_count(trace));
    uint8_t *shade_of = function_shades(trace, COUNT_OF(function_hues));
    ARRAY_EACH (id, trace->used_values) {
        const struct value *value = trace_value(trace, *id);
        struct hue quiet = function_hues[shade_of[*id]];
        if (value->role == VALUE_FUNCTION)
            colors[*id] = (color)(available == ALL_COLORS ? quiet.full : quiet.basic);
        else
            colors[*id] = value_color(value, available, trace_palette);
        colors[value->display_id] = colors[*id];
    }
    memory_free(shade_of);
    if (!trace_palette && available == ALL_COLORS && has_other_states(trace))
        tell_apart(trace, colors);
    return colors;
}

static struct slice lower_case(struct buffer *scratch, const char *name)
{
    buffer_clear(scratch);
    text_add_lower_case(scratch, name);
    return buffer_slice(scratch);
}

uint32_t *value_counterparts(const struct trace *trace, const struct trace *other)
{
    uint32_t *counterparts = memory_no_ids(trace_value_count(trace));
    uint32_t *named = NEW(uint32_t, trace_value_count(other));
    struct intern names = {0};
    struct buffer scratch = {0};
    ARRAY_EACH (id, other->used_values)
        named[intern_add(&names, lower_case(&scratch, trace_value(other, *id)->short_name))] = *id;
    ARRAY_EACH (id, trace->used_values) {
        uint32_t name =
            intern_find(&names, lower_case(&scratch, trace_value(trace, *id)->short_name));
        counterparts[*id] = name == NO_ID ? NO_ID : named[name];
    }
    buffer_free(&scratch);
    intern_free(&names);
    memory_free(named);
    return counterparts;
}

color *value_colors_beside(const struct trace *trace, const struct trace *other, int available,
                           bool trace_palette)
{
    color *colors = value_colors(trace, available, trace_palette);
    color *others = value_colors(other, available, trace_palette);
    uint32_t *counterparts = value_counterparts(trace, other);
    bool is_used[ALL_COLORS] = {0};
    ARRAY_EACH (id, other->used_values)
        if (others[*id] >= 0)
            is_used[others[*id]] = true;
    ARRAY_EACH (id, trace->used_values) {
        bool is_free = trace_value(trace, *id)->role == VALUE_OTHER && available == ALL_COLORS &&
                       !trace_palette;
        for (size_t next = 0; is_free && next < COUNT_OF(choices) && is_used[colors[*id]]; next++)
            colors[*id] = choices[next];
        if (counterparts[*id] != NO_ID)
            colors[*id] = others[counterparts[*id]];
        colors[trace_value(trace, *id)->display_id] = colors[*id];
    }
    memory_free(counterparts);
    memory_free(others);
    return colors;
}
