#include "base/spill.h"

#include "base/ending.h"
#include "base/memory_room.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A smaller block is not worth a file. */
enum { LEAST_SPILLED = 128 << 10, LEAST_PAGE = 4096 };

struct mapping {
    const void *at;
    size_t size;
    struct mapping *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct mapping *mappings;
static atomic_bool has_spilled;
static char chosen_folder[PATH_MAX];
static uint64_t heap_at_start, allowance;

void spill_set_folder(const char *folder)
{
    snprintf(chosen_folder, sizeof chosen_folder, "%s", folder);
}

static void measure_room(void)
{
    heap_at_start = memory_in_use();
    allowance = memory_room() / 2;
}

uint64_t spill_heap_allowance(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, measure_room);
    return allowance;
}

bool spill_is_due(size_t size)
{
    if (size < LEAST_SPILLED)
        return false;
    uint64_t limit = spill_heap_allowance();
    return size > limit || memory_in_use() + size > heap_at_start + limit;
}

static int open_nameless(void)
{
    char path[2 * PATH_MAX];
    const char *folder = chosen_folder[0] ? chosen_folder : getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/.ranklane-XXXXXX", folder && folder[0] ? folder : "/var/tmp");
    sigset_t before = ending_hold();
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    ending_release(&before);
    return file;
}

/* The room is booked first, since a full disk would otherwise show as a signal. */
static void *map_file(size_t size)
{
    int file = open_nameless();
    if (file < 0)
        return MAP_FAILED;
    void *at = posix_fallocate(file, 0, (off_t)size) == 0
                   ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                   : MAP_FAILED;
    close(file);
    return at;
}

void *spill_take(size_t size)
{
    struct mapping *mapping = malloc(sizeof *mapping);
    void *at = mapping ? map_file(size) : MAP_FAILED;
    if (at == MAP_FAILED) {
        free(mapping);
        return NULL;
    }
    pthread_mutex_lock(&lock);
    *mapping = (struct mapping){at, size, mappings};
    mappings = mapping;
    has_spilled = true;
    pthread_mutex_unlock(&lock);
    return at;
}

static size_t look_up(const void *block, bool removes)
{
    if (!has_spilled || !block || (uintptr_t)block % LEAST_PAGE != 0)
        return 0;
    pthread_mutex_lock(&lock);
    struct mapping **link = &mappings;
    while (*link && (*link)->at != block)
        link = &(*link)->next;
    struct mapping *found = *link;
    size_t size = found ? found->size : 0;
    if (found && removes) {
        *link = found->next;
        free(found);
    }
    pthread_mutex_unlock(&lock);
    return size;
}

size_t spill_size(const void *block)
{
    return look_up(block, false);
}

bool spill_free(void *block)
{
    size_t size = look_up(block, true);
    return size > 0 && munmap(block, size) == 0;
}
