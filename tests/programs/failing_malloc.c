/* Preloaded, it makes the allocation with the number $FAIL_AT fail, and then creates the file
 * $FAILED. Those of the libraries' constructors do not count. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *block, size_t size) __asm__("__libc_realloc");

static atomic_long left;

__attribute__((constructor)) static void start_counting(void)
{
    const char *number = getenv("FAIL_AT");
    left = number ? strtol(number, NULL, 10) : 0;
}

static bool fails(void)
{
    if (--left != 0)
        return false;
    const char *mark = getenv("FAILED");
    if (mark)
        close(creat(mark, 0600));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return fails() ? NULL : glibc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return fails() ? NULL : glibc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return fails() ? NULL : glibc_realloc(ptr, size);
}
