#include "base/memory_room.h"

#include "base/memory.h"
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

/* Version 2 of control groups has one tree, and version 1 has one for each controller. */
static const struct group_layout {
    const char *controller, *tree, *limit, *usage;
} layouts[] = {
    {"", "", "memory.max", "anon "},
    {"memory", "/memory", "memory.limit_in_bytes", "total_rss "},
};

static uint64_t group_number(const char *folder, const char *file, const char *label)
{
    char *path = text_printf("%s/%s", folder, file);
    uint64_t number = number_after(path, label, 1);
    memory_free(path);
    return number;
}

/* A login node mostly caps the user's slice, which lies some levels up. */
static uint64_t room_in_group(const char *mount, const struct group_layout *layout, char *group)
{
    uint64_t room = UNKNOWN;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *folder = text_printf("%s%s%s", mount, layout->tree, group);
        uint64_t left = left_of(group_number(folder, layout->limit, ""),
                                group_number(folder, "memory.stat", layout->usage));
        room = MIN(room, left);
        memory_free(folder);
    }
    return room;
}

static bool lists(struct slice controllers, const char *wanted)
{
    bool is_found;
    do
        is_found = slice_is(slice_take_until(&controllers, ','), wanted);
    while (!is_found && controllers.length > 0);
    return is_found;
}

/* Each line of the list reads NUMBER:CONTROLLERS:GROUP. */
uint64_t memory_room_in_groups(const char *list, const char *mount)
{
    char line[LONGEST_LINE];
    uint64_t room = UNKNOWN;
    FILE *file = fopen(list, "re");
    while (file && fgets(line, sizeof line, file)) {
        struct slice rest = slice_of(line);
        slice_take_until(&rest, ':');
        struct slice controllers = slice_take_until(&rest, ':');
        for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
            uint64_t left = lists(controllers, layouts[i].controller)
                                ? room_in_group(mount, &layouts[i], line + (rest.at - line))
                                : UNKNOWN;
            room = MIN(room, left);
        }
    }
    if (file)
        fclose(file);
    return room;
}

uint64_t memory_room(void)
{
    const uint64_t rooms[] = {room_under_limit(RLIMIT_DATA, "VmData:"),
                              room_under_limit(RLIMIT_AS, "VmSize:"),
                              memory_room_in_groups("/proc/self/cgroup", "/sys/fs/cgroup"),
                              number_after("/proc/meminfo", "MemAvailable:", KIB)};
    return MIN(MIN(rooms[0], rooms[1]), MIN(rooms[2], rooms[3]));
}

uint64_t memory_in_use(void)
{
    uint64_t used = number_after("/proc/self/status", "VmData:", KIB);
    return used == UNKNOWN ? 0 : used;
}
