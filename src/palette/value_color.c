#include "palette/value_color.h"

#include "base/hash.h"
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

static uint32_t stable_rgb(const char *name)
{
    static const color choices[] = {24, 25, 28, 29,  30, 31,  53,  56,  61,  62,  64,  72,
                                    88, 90, 94, 138, 97, 100, 125, 130, 131, 132, 136, 166};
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
    free(shade_of);
    return colors;
}
