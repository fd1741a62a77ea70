#include "base/memory_room.h"

#include "base/numeric.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { KIB = 1024, LONGEST_LINE = 4096 };

#define UNKNOWN UINT64_MAX

/* What follows the label on the first line that starts with it. Empty if there is none. */
static char *text_after(const char *path, const char *label, char line[LONGEST_LINE])
{
    FILE *file = fopen(path, "re");
    bool is_found = false;
    while (file && !is_found && fgets(line, LONGEST_LINE, file))
        is_found = strncmp(line, label, strlen(label)) == 0;
    if (file)
        fclose(file);
    line[is_found ? strcspn(line, "\n") : 0] = '\0';
    return is_found ? line + strlen(label) : line;
}

static uint64_t number_after(const char *path, const char *label, uint64_t unit)
{
    char line[LONGEST_LINE];
    char *end;
    const char *text = text_after(path, label, line);
    uint64_t number = strtoull(text, &end, 10);
    return end > text ? number * unit : UNKNOWN;
}

static uint64_t left_of(uint64_t limit, uint64_t used)
{
    return limit == UNKNOWN || used == UNKNOWN ? limit : limit - MIN(used, limit);
}

static uint64_t room_under_limit(unsigned resource, const char *usage)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UNKNOWN;
    return left_of(limit.rlim_cur, number_after("/proc/self/status", usage, KIB));
}

static uint64_t group_number(const char *group, const char *file, const char *label)
{
    char *path = text_printf("/sys/fs/cgroup%s/%s", group, file);
    uint64_t number = number_after(path, label, 1);
    free(path);
    return number;
}

/* A login node mostly caps the user's slice, which lies some levels up. */
static uint64_t room_in_control_group(void)
{
    char line[LONGEST_LINE];
    char *group = text_after("/proc/self/cgroup", "0::", line);
    uint64_t room = UNKNOWN;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        uint64_t left = left_of(group_number(group, "memory.max", ""),
                                group_number(group, "memory.stat", "anon "));
        room = MIN(room, left);
    }
    return room;
}

uint64_t memory_room(void)
{
    const uint64_t rooms[] = {room_under_limit(RLIMIT_DATA, "VmData:"),
                              room_under_limit(RLIMIT_AS, "VmSize:"), room_in_control_group(),
                              number_after("/proc/meminfo", "MemAvailable:", KIB)};
    return MIN(MIN(rooms[0], rooms[1]), MIN(rooms[2], rooms[3]));
}
