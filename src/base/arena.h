/* Keeps many small strings at fixed addresses and frees them together. A zeroed arena is empty. */
#pragma once

#include "base/array.h"
#include "base/slice.h"

struct arena {
    ARRAY(char *) chunks;
    size_t used, size; /* of the last chunk */
};

/* A terminated copy. */
const char *arena_copy(struct arena *arena, struct slice bytes);

void arena_free(struct arena *arena);
