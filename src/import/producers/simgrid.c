#include "import/producers/simgrid.h"

/* A number and the underscore after it. */
static inline bool take_part(const char **at, const char *end, int64_t *part)
{
    enum { MOST_DIGITS = 18 };
    bool minus = *at < end && **at == '-';
    const char *first = *at + minus;
    const char *next = first;
    uint64_t number = 0;
    for (; next < end && (unsigned char)(*next - '0') <= 9; next++)
        number = number * 10 + (uint64_t)(*next - '0');
    *part = (int64_t)(minus ? -number : number);
    *at = next + 1;
    return next > first && next - first <= MOST_DIGITS && next < end && *next == '_';
}

bool simgrid_split_key(struct slice text, struct simgrid_key *key)
{
    const char *end = text.at + text.length;
    return take_part(&text.at, end, &key->ends[SEND]) &&
           take_part(&text.at, end, &key->ends[RECEIVE]) && take_part(&text.at, end, &key->tag);
}

/* SimGrid's own colours, in alphabetical order. */
static const struct {
    const char *name;
    uint32_t rgb;
} colors[] = {
    {.name = "accumulate", .rgb = 0xff4d00},
    {.name = "allgather", .rgb = 0xff0000},
    {.name = "allgatherv", .rgb = 0xff8585},
    {.name = "allreduce", .rgb = 0xff00ff},
    {.name = "alltoall", .rgb = 0x8500ff},
    {.name = "alltoallv", .rgb = 0xc785ff},
    {.name = "barrier", .rgb = 0x0063c7},
    {.name = "bcast", .rgb = 0x00c763},
    {.name = "compare_and_swap", .rgb = 0x4dff00},
    {.name = "computing", .rgb = 0x00ffff},
    {.name = "exscan", .rgb = 0xff8a40},
    {.name = "file_read", .rgb = 0xffff4d},
    {.name = "finalize", .rgb = 0x00ff00},
    {.name = "gather", .rgb = 0xffff00},
    {.name = "gatherv", .rgb = 0xffff85},
    {.name = "get", .rgb = 0x00ff4d},
    {.name = "get_accumulate", .rgb = 0x00ff4d},
    {.name = "init", .rgb = 0x00ff00},
    {.name = "irecv", .rgb = 0xff8585},
    {.name = "isend", .rgb = 0x8585ff},
    {.name = "put", .rgb = 0x4dff00},
    {.name = "recv", .rgb = 0xff0000},
    {.name = "reduce", .rgb = 0x00ff00},
    {.name = "reducescatter", .rgb = 0x85ff85},
    {.name = "scan", .rgb = 0xff943b},
    {.name = "scatter", .rgb = 0xffbd8a},
    {.name = "scatterv", .rgb = 0x850085},
    {.name = "send", .rgb = 0x0000ff},
    {.name = "sendrecv", .rgb = 0x00ffff},
    {.name = "sleeping", .rgb = 0x008080},
    {.name = "test", .rgb = 0x858500},
    {.name = "wait", .rgb = 0xffff00},
    {.name = "waitall", .rgb = 0xc7c700},
    {.name = "waitany", .rgb = 0xc7c794},
    {.name = "win_complete", .rgb = 0xccff00},
    {.name = "win_fence", .rgb = 0xff004d},
    {.name = "win_flush", .rgb = 0xff004d},
    {.name = "win_flush_all", .rgb = 0xffcc00},
    {.name = "win_flush_local", .rgb = 0xff00cc},
    {.name = "win_flush_local_all", .rgb = 0xff004d},
    {.name = "win_lock", .rgb = 0xff004d},
    {.name = "win_lock_all", .rgb = 0xff00cc},
    {.name = "win_post", .rgb = 0xff00cc},
    {.name = "win_start", .rgb = 0xcc00ff},
    {.name = "win_unlock", .rgb = 0xff004d},
    {.name = "win_unlock_all", .rgb = 0xffcc00},
    {.name = "win_wait", .rgb = 0xffcc00},
};

/* The entry of that name, or failing that the first one contained in it. */
uint32_t simgrid_rgb(const char *short_name)
{
    uint32_t rgb = NO_RGB;
    for (size_t i = 0; i < COUNT_OF(colors); i++)
        if (strcasecmp(short_name, colors[i].name) == 0 ||
            (rgb == NO_RGB && strcasestr(short_name, colors[i].name)))
            rgb = colors[i].rgb;
    return rgb;
}
