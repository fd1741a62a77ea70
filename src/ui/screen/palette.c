#include "ui/screen/palette.h"

#include "base/hash.h"

#include <ctype.h>

enum { COMPUTING_PAPER = 239, COMPUTING_INK = 250, OFF_BLACK = 236, OFF_WHITE = 251 };

/* Families differ in both hue and lightness, so that they stay apart for colour-blind eyes. */
static const struct operation {
    const char *name;
    color full, basic;
} operations[] = {
    /* Sending is blue. */
    {"send", 26, BLUE},
    {"isend", 32, BLUE},
    {"ssend", 25, BLUE},
    {"issend", 31, BLUE},
    {"bsend", 27, BLUE},
    {"ibsend", 33, BLUE},
    {"rsend", 19, BLUE},
    {"irsend", 68, BLUE},
    {"start", 67, BLUE},
    {"startall", 61, BLUE},
    {"sendrecv", 30, CYAN},
    {"sendrecv_replace", 37, CYAN},
    /* Receiving is vermilion, waiting amber. */
    {"recv", 166, RED},
    {"irecv", 167, RED},
    {"probe", 124, RED},
    {"iprobe", 131, RED},
    {"wait", 130, YELLOW},
    {"waitall", 136, YELLOW},
    {"waitany", 137, YELLOW},
    {"waitsome", 94, YELLOW},
    {"test", 100, YELLOW},
    {"testall", 58, YELLOW},
    {"testany", 101, YELLOW},
    {"testsome", 142, YELLOW},
    /* Collectives of all with all are purple; those with a root are green. */
    {"barrier", 54, MAGENTA},
    {"ibarrier", 55, MAGENTA},
    {"allreduce", 126, MAGENTA},
    {"iallreduce", 162, MAGENTA},
    {"reduce_scatter", 89, MAGENTA},
    {"reducescatter", 89, MAGENTA},
    {"reduce_scatter_block", 125, MAGENTA},
    {"allgather", 97, MAGENTA},
    {"allgatherv", 98, MAGENTA},
    {"iallgather", 104, MAGENTA},
    {"alltoall", 132, MAGENTA},
    {"alltoallv", 133, MAGENTA},
    {"alltoallw", 134, MAGENTA},
    {"ialltoall", 168, MAGENTA},
    {"scan", 96, MAGENTA},
    {"exscan", 95, MAGENTA},
    {"bcast", 29, GREEN},
    {"ibcast", 36, GREEN},
    {"scatter", 28, GREEN},
    {"scatterv", 34, GREEN},
    {"reduce", 64, GREEN},
    {"ireduce", 70, GREEN},
    {"gather", 22, GREEN},
    {"gatherv", 65, GREEN},
    {"init", 66, CYAN},
    {"init_thread", 66, CYAN},
    {"finalize", 60, CYAN},
    {"sleeping", 23, CYAN},
    {"sleep", 23, CYAN},
};

/* SimGrid's own colours, in alphabetical order. */
static const struct {
    const char *name;
    uint32_t rgb;
} simgrid[] = {
    {"accumulate", 0xff4d00},
    {"allgather", 0xff0000},
    {"allgatherv", 0xff8585},
    {"allreduce", 0xff00ff},
    {"alltoall", 0x8500ff},
    {"alltoallv", 0xc785ff},
    {"barrier", 0x0063c7},
    {"bcast", 0x00c763},
    {"compare_and_swap", 0x4dff00},
    {"computing", 0x00ffff},
    {"exscan", 0xff8a40},
    {"file_read", 0xffff4d},
    {"finalize", 0x00ff00},
    {"gather", 0xffff00},
    {"gatherv", 0xffff85},
    {"get", 0x00ff4d},
    {"get_accumulate", 0x00ff4d},
    {"init", 0x00ff00},
    {"irecv", 0xff8585},
    {"isend", 0x8585ff},
    {"put", 0x4dff00},
    {"recv", 0xff0000},
    {"reduce", 0x00ff00},
    {"reducescatter", 0x85ff85},
    {"scan", 0xff943b},
    {"scatter", 0xffbd8a},
    {"scatterv", 0x850085},
    {"send", 0x0000ff},
    {"sendrecv", 0x00ffff},
    {"sleeping", 0x008080},
    {"test", 0x858500},
    {"wait", 0xffff00},
    {"waitall", 0xc7c700},
    {"waitany", 0xc7c794},
    {"win_complete", 0xccff00},
    {"win_fence", 0xff004d},
    {"win_flush", 0xff004d},
    {"win_flush_all", 0xffcc00},
    {"win_flush_local", 0xff00cc},
    {"win_flush_local_all", 0xff004d},
    {"win_lock", 0xff004d},
    {"win_lock_all", 0xff00cc},
    {"win_post", 0xff00cc},
    {"win_start", 0xcc00ff},
    {"win_unlock", 0xff004d},
    {"win_unlock_all", 0xffcc00},
    {"win_wait", 0xffcc00},
};

/* The entry of that name, or failing that the first one contained in it. */
static uint32_t simgrid_rgb(const char *name)
{
    uint32_t rgb = NO_RGB;
    for (size_t i = 0; i < COUNT_OF(simgrid); i++)
        if (strcasecmp(name, simgrid[i].name) == 0 ||
            (rgb == NO_RGB && strcasestr(name, simgrid[i].name)))
            rgb = simgrid[i].rgb;
    return rgb;
}

static const struct operation *operation_for(const struct value *value)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (strcasecmp(value->short_name, operations[i].name) == 0)
            return &operations[i];
    return NULL;
}

static uint32_t stable_rgb(const char *name)
{
    static const color choices[] = {24, 25, 28, 29, 30, 31,  53,  60,  61,  62,  64,  66,
                                    88, 90, 94, 95, 97, 100, 125, 130, 131, 132, 136, 166};
    return color_to_rgb(choices[hash_bytes(slice_of(name), 0) % COUNT_OF(choices)]);
}

static struct pen pen_for(const struct value *value, const struct theme *theme)
{
    bool full = theme->colors == 256;
    const struct operation *operation = theme->trace_palette ? NULL : operation_for(value);
    color paper;
    if (operation) {
        paper = (color)(full ? operation->full : operation->basic);
    } else {
        uint32_t rgb = value->rgb;
        if (rgb == NO_RGB && theme->trace_palette && value->role != VALUE_OTHER)
            rgb = simgrid_rgb(value->short_name);
        paper = color_nearest(rgb != NO_RGB ? rgb : stable_rgb(value->short_name), theme->colors);
    }
    if (!theme->trace_palette && (paper == CUBE_BLACK || paper == CUBE_WHITE))
        paper = paper == CUBE_BLACK ? OFF_BLACK : OFF_WHITE; /* or it could match the terminal */
    return (struct pen){color_ink_on(paper), paper, 0};
}

/* The initial if it is free, else another letter of the name, else any. Arrows use o and v. */
static uint32_t letter_for(const struct value *value, bool *taken)
{
    if (value->role == VALUE_COMPUTING)
        return '=';
    const char *sources[] = {value->short_name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for (const unsigned char *at = (const unsigned char *)sources[i]; *at; at++) {
            int letter = taken[toupper(*at)] ? tolower(*at) : toupper(*at);
            if (letter < 128 && isalnum(letter) && !taken[letter]) {
                taken[letter] = true;
                return (uint32_t)letter;
            }
        }
    }
    return '#';
}

struct swatch palette_computing(const struct theme *theme)
{
    if (theme->colors < 256) /* none of the eight is quiet on both dark and light */
        return (struct swatch){PLAIN_PEN, theme->colors == 0 ? '=' : theme->glyphs->shade};
    return (struct swatch){{COMPUTING_INK, COMPUTING_PAPER, 0}, ' '};
}

struct swatch palette_waiting(const struct theme *theme, struct swatch bar)
{
    struct swatch waiting = {{theme->boundary, bar.pen.paper, 0}, theme->glyphs->hatch};
    if (theme->colors == 256 && bar.pen.paper != DEFAULT_COLOR)
        waiting.pen = (struct pen){bar.pen.paper, color_darker(bar.pen.paper), 0};
    return waiting;
}

static struct swatch swatch_for(const struct value *value, const struct theme *theme, bool *taken)
{
    if (theme->colors == 0)
        return (struct swatch){PLAIN_PEN, letter_for(value, taken)};
    if (theme->trace_palette || value->role != VALUE_COMPUTING)
        return (struct swatch){pen_for(value, theme), ' '};
    return palette_computing(theme);
}

struct swatch *palette_make(const struct trace *trace, const struct theme *theme)
{
    struct swatch *swatches = NEW(struct swatch, trace->values.count);
    bool taken[256] = {['o'] = true, ['v'] = true};
    ARRAY_EACH (level, trace->levels) {
        ARRAY_EACH (path, level->paths) {
            const struct value *value = &trace->values.at[path->value];
            struct swatch *swatch = &swatches[value->display_id];
            if (swatch->fill == 0)
                *swatch = swatch_for(value, theme, taken);
            swatches[path->value] = *swatch;
        }
    }
    return swatches;
}

uint32_t *palette_for_figure(const struct trace *trace, bool trace_palette)
{
    struct theme theme = theme_make(256, GLYPHS_BRAILLE, trace_palette);
    uint32_t *colors = NEW(uint32_t, trace->values.count);
    for (size_t id = 0; id < trace->values.count; id++)
        colors[id] = color_to_rgb(pen_for(&trace->values.at[id], &theme).paper);
    return colors;
}
