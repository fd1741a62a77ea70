#include "base/arena.h"

#include "base/numeric.h"

enum { CHUNK_BYTES = 64 * 1024 };

const char *arena_copy(struct arena *arena, struct slice bytes)
{
    if (arena->used + bytes.length >= arena->size) {
        arena->size = MAX((size_t)CHUNK_BYTES, bytes.length + 1);
        arena->used = 0;
        ARRAY_PUSH(arena->chunks, NEW(char, arena->size));
    }
    char *copy = ARRAY_LAST(arena->chunks) + arena->used;
    if (bytes.length > 0)
        memcpy(copy, bytes.at, bytes.length);
    arena->used += bytes.length + 1;
    return copy;
}

void arena_free(struct arena *arena)
{
    ARRAY_EACH (chunk, arena->chunks)
        memory_free(*chunk);
    memory_free(arena->chunks.at);
    *arena = (struct arena){0};
}
