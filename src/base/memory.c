#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

void *memory_checked(void *block)
{
    if (block)
        return block;
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_checked(calloc(count ? count : 1, size));
}

void *memory_resized(void *block, size_t count, size_t size)
{
    return memory_checked(reallocarray(block, count ? count : 1, size));
}

void *memory_copy(const void *from, size_t count, size_t size)
{
    void *copy = memory_resized(NULL, count, size);
    return count > 0 ? memcpy(copy, from, count * size) : copy;
}

char *memory_string(const char *text)
{
    return memory_checked(strdup(text));
}

uint32_t *memory_no_ids(size_t count)
{
    return memset(NEW(uint32_t, count), 0xff, count * sizeof(uint32_t));
}
