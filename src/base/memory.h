/* Allocation that never returns NULL: exhaustion ends the program through one handler. A large
 * block may lie in a file (base/spill.h), so all blocks go back through memory_free. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* `handler` runs when an allocation fails and must not return. Without one the program aborts. */
void memory_on_exhaustion(void (*handler)(void));

/* Passes on a library's freshly allocated result, treating NULL as exhaustion. */
void *memory_checked(void *block) __attribute__((returns_nonnull));

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
/* The same, for a large array that will be read before it is written. Otherwise each of its pages
 * costs two faults, and the second interrupts every core that the process uses. */
void *memory_cleared(size_t count, size_t size) __attribute__((returns_nonnull));

void *memory_resized(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *from, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_string(const char *text) __attribute__((returns_nonnull));
void memory_free(void *block);

/* So many ids, each of them NO_ID. */
uint32_t *memory_no_ids(size_t count) __attribute__((returns_nonnull));

#define NEW(type, count) ((type *)memory_zeroed(count, sizeof(type)))

/* Starts to bring the place into the cache. It may be any address. */
static inline void memory_prefetch(const void *place)
{
    __builtin_prefetch(place);
    __asm__ volatile(""); /* or gcc drops a call to a function that only prefetches */
}
