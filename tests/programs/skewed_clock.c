/* A library to preload, which puts the monotonic clock 900 s ahead and lets it run 0.5% fast. */
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int skewed_gettime(clockid_t clock, struct timespec *now) __asm__("clock_gettime");

int skewed_gettime(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    long long nanoseconds = now->tv_sec * 1000000000LL + now->tv_nsec;
    nanoseconds += clock == CLOCK_MONOTONIC ? 900000000000LL + nanoseconds / 200 : 0;
    *now = (struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000};
    return result;
}
