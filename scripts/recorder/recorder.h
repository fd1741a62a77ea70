/* A small tracer for the tests and the samples: PMPI wrappers that write OTF2 as Score-P does. Link
 * its files to a program, or preload them as a library. The archive is
 * $RECORDER_ARCHIVE/traces.otf2. Only the thread that calls MPI_Init may call MPI. */
#pragma once

/* These are weak, so that a program which marks its functions also runs without the recorder. */
int recorder_enter_function(const char *name, const char *file, int line) __attribute__((weak));
void recorder_leave_function(const int *region) __attribute__((weak));

static inline void recorder_end_scope(const int *region)
{
    if (recorder_leave_function)
        recorder_leave_function(region);
}

/* Put it first in a function. */
#define RECORD_FUNCTION()                                                                          \
    const int recorded_region __attribute__((cleanup(recorder_end_scope), unused)) =               \
        recorder_enter_function ? recorder_enter_function(__func__, __FILE__, __LINE__) : 0
