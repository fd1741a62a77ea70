/* Growable arrays. A zeroed one is empty; growing it moves its elements. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

#include <stdlib.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses): a type cannot be parenthesised */         \
        size_t count, capacity;                                                                    \
    }

static inline void *array_grown(void *at, size_t *capacity, size_t needed, size_t size)
{
    if (at && needed <= *capacity)
        return at;
    *capacity = needed + needed / 2 + 2;
    return memory_resized(at, *capacity, size);
}

/* NOLINTNEXTLINE(bugprone-sizeof-expression): an element may well be a pointer */
#define ARRAY_ELEMENT_SIZE(array) (sizeof *(array).at)

#define ARRAY_RESERVE(array, needed)                                                               \
    ((array).at = array_grown((array).at, &(array).capacity, needed, ARRAY_ELEMENT_SIZE(array)))

/* The element is evaluated after the array has grown and before its count has. */
#define ARRAY_PUSH(array, ...)                                                                     \
    ((void)(ARRAY_RESERVE(array, (array).count + 1), (array).at[(array).count] = (__VA_ARGS__),    \
            (array).count++))

#define ARRAY_LAST(array) ((array).at[(array).count - 1])

#define ARRAY_EACH(item, array)                                                                    \
    for (__typeof__(*(array).at) *(item) = (array).at;                                             \
         (item) != NULL && (item) < (array).at + (array).count; (item)++)

#define ARRAY_SORT(array, compare)                                                                 \
    ((array).count > 1 ? qsort((array).at, (array).count, ARRAY_ELEMENT_SIZE(array), compare)      \
                       : (void)0)

static inline bool array_is_sorted(const void *at, size_t count, size_t size,
                                   int (*compare)(const void *, const void *))
{
    for (size_t i = 1; i < count; i++)
        if (compare((const char *)at + (i - 1) * size, (const char *)at + i * size) > 0)
            return false;
    return true;
}

/* Cheaper for an array that is usually in order already. */
#define ARRAY_SORT_IF_NEEDED(array, compare)                                                       \
    (array_is_sorted((array).at, (array).count, ARRAY_ELEMENT_SIZE(array), compare)                \
         ? (void)0                                                                                 \
         : ARRAY_SORT(array, compare))

/* For an array in a structure that was copied whole: it gets elements of its own. */
#define ARRAY_UNSHARE(array)                                                                       \
    ((void)((array).at = (array).count > 0                                                         \
                             ? memory_copy((array).at, (array).count, ARRAY_ELEMENT_SIZE(array))   \
                             : NULL,                                                               \
            (array).capacity = (array).count))

#define ARRAY_FREE(array)                                                                          \
    ((void)(memory_free((array).at), (array).at = NULL, (array).count = (array).capacity = 0))

/* NOLINTNEXTLINE(bugprone-sizeof-expression): likewise */
#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))
