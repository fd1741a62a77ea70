/* A borrowed list of file names. */
#pragma once

#include <stddef.h>

struct paths {
    const char *const *at;
    size_t count;
};

#define PATHS_OF(array) ((struct paths){(array).at, (array).count})
