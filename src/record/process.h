/* The recording of this process: whether it is going on, and the rank's own file. */
#pragma once

#include "record/stream.h"

#include <time.h>

enum recording_state { RECORDING_ENDED, RECORDING_PAUSED, RECORDING_ON };
extern _Atomic enum recording_state recording_state;

static inline int64_t nanoseconds_of(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static inline int64_t recorder_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return nanoseconds_of(now);
}

struct rank_identity {
    int64_t rank, ranks, job, clock, world, self, sampling_period;
    const char *host;
};

/* Creates the rank's file in the folder, and switches recording on. False with errno set. */
bool process_open(const char *folder, struct rank_identity identity);
void process_close(void);

/* Creates the file "RANK" + suffix. If that fails, the recording stops. */
bool process_open_stream(struct stream *stream, const char *suffix);

/* Ends the recording early, and says why. The program goes on. */
void process_stop(const char *reason);

/* Locks the rank's own file. The lock is recursive. */
struct stream *process_lock(void);
void process_unlock(void);

/* Prints one line on standard error. Of all the ranks that give one `topic`, only the first does.
 */
void process_say(const char *topic, const char *format, ...) __attribute__((format(printf, 2, 3)));
