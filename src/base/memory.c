#include "base/memory.h"

#include "base/numeric.h"
#include "base/spill.h"

#include <malloc.h>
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

static size_t bytes_for(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes))
        memory_checked(NULL);
    return bytes;
}

void *memory_zeroed(size_t count, size_t size)
{
    size_t bytes = bytes_for(count, size);
    void *block = spill_is_due(bytes) ? spill_take(bytes) : NULL;
    return block ? block : memory_checked(calloc(bytes, 1));
}

void *memory_resized(void *block, size_t count, size_t size)
{
    size_t bytes = bytes_for(count, size);
    size_t spilled = spill_size(block);
    void *moved = spill_is_due(bytes) ? spill_take(bytes) : NULL;
    if (!moved && spilled == 0)
        return memory_checked(realloc(block, bytes));
    moved = moved ? moved : memory_checked(malloc(bytes));
    if (block)
        memcpy(moved, block, MIN(bytes, spilled > 0 ? spilled : malloc_usable_size(block)));
    memory_free(block);
    return moved;
}

void *memory_cleared(size_t count, size_t size)
{
    void *block = memory_resized(NULL, count, size);
    explicit_bzero(block, count * size); /* a compiler would turn memset into calloc */
    return block;
}

void memory_free(void *block)
{
    if (!spill_free(block))
        free(block);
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
