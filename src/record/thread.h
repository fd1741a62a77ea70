/* One thread's calls: their entries, their ends, and runs of polls. */
#pragma once

#include "record/process.h"
#include "record/stacks.h"

/* The run of failed polls that is the thread's last record. */
struct poll_run {
    uint8_t *words; /* of that record, or NULL if there is no such run */
    int64_t count, last_at, running;
    int64_t usage_at, cpu_time, sleeps; /* when the kernel was last asked, and what it said */
};

struct thread {
    struct stream calls;
    int64_t last_time, last_communicator, last_request;
    struct poll_run polls;
    _Atomic int64_t blocked_since; /* 0 outside a call */
    _Atomic int task;              /* its id in the kernel, or 0 once it has ended */
    bool is_inside;                /* so the calls that MPI itself makes are not recorded */
    void *scratch[2];
    size_t scratch_size[2];
    struct thread *next;
    struct stack_cache stacks;
};

#ifndef THREAD_LOCAL
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#endif
extern THREAD_LOCAL struct thread *own_thread;

/* All that have ever called MPI. A new thread takes over from one that has ended. */
extern struct thread *_Atomic threads;

/* NULL if the recording has stopped instead. */
struct thread *thread_start(void);

/* For MPI_Finalize, when no other thread may be in a call. */
void threads_close(void);

/* The calling thread, if the recording is at least in that state and the call is not nested. */
static inline struct thread *thread_claim(enum recording_state needed)
{
    if (atomic_load_explicit(&recording_state, memory_order_relaxed) < needed)
        return NULL;
    struct thread *t = own_thread ? own_thread : thread_start();
    if (!t || t->is_inside)
        return NULL;
    t->is_inside = true;
    return t;
}

/* A cleanup function, so that it also runs when an error handler throws. */
static inline void thread_release(struct thread *const *t)
{
    if (*t)
        (*t)->is_inside = false;
}

/* Returns the difference from the last such value, which is what records hold. */
static inline int64_t advance(int64_t *last, int64_t value)
{
    int64_t difference = (int64_t)((uint64_t)value - (uint64_t)*last);
    *last = value;
    return difference;
}

/* `base` is the frame address of the call's wrapper. */
void thread_enter(struct thread *t, int64_t at, const void *base, const char *name);
void thread_leave(struct thread *t);

/* Notes that the program has paused or resumed the recording. */
void thread_switch(struct thread *t, bool is_on);

/* Adds a poll that began at `at` to the current run. False if there is none, or work lay between.
 */
bool thread_extend_polls(struct thread *t, int64_t at, bool has_failed);

/* Ends the call that was entered as the first of a run of failed polls. */
void thread_begin_polls(struct thread *t);

/* One of two buffers that last until the thread's next call. NULL if the recording has stopped. */
void *thread_scratch(struct thread *t, int which, size_t size);
