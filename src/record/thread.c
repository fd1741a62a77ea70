#include "record/thread.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A loop that does nothing but poll spends less than this between two calls, unless it sleeps. */
enum { LONGEST_PAUSE_NS = 20000 };

/* On a virtual machine, falling asleep and waking can take this much CPU time. */
enum { COST_OF_SLEEP_NS = 200000 };

THREAD_LOCAL struct thread *own_thread;
struct thread *_Atomic threads;

static pthread_key_t ending;
static atomic_int thread_count;

static void end_thread(void *thread)
{
    own_thread = NULL;
    ((struct thread *)thread)->task = 0;
}

static void create_key(void)
{
    pthread_key_create(&ending, end_thread);
}

static struct thread *new_thread(int task)
{
    char suffix[32];
    struct thread *t =
        mmap(NULL, sizeof *t, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    snprintf(suffix, sizeof suffix, ".%d" CALLS_EXTENSION, thread_count++);
    if (t == MAP_FAILED)
        process_stop("out of memory");
    if (t == MAP_FAILED || !process_open_stream(&t->calls, suffix))
        return NULL;
    t->task = task;
    t->next = threads;
    while (!atomic_compare_exchange_weak(&threads, &t->next, t)) {
    }
    return t;
}

static void end_polls(struct thread *t)
{
    if (t->polls.words)
        t->last_time = t->polls.last_at;
    t->polls.words = NULL;
}

struct thread *thread_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int task = (int)syscall(SYS_gettid);
    struct thread *t = threads;
    while (t && !atomic_compare_exchange_strong(&t->task, &(int){0}, task))
        t = t->next;
    t = t ? t : new_thread(task);
    if (!t)
        return NULL;
    pthread_once(&once, create_key);
    pthread_setspecific(ending, t);
    end_polls(t);
    t->polls = (struct poll_run){0};
    t->is_inside = false;
    PUT(&t->calls, THREAD, task);
    return own_thread = t;
}

void threads_close(void)
{
    for (struct thread *t = threads; t; t = t->next)
        if (t == own_thread || !t->is_inside)
            stream_close(&t->calls);
}

void thread_switch(struct thread *t, bool is_on)
{
    end_polls(t);
    int64_t later = advance(&t->last_time, recorder_now());
    PUT(&t->calls, SWITCH, later, is_on);
}

void thread_enter(struct thread *t, int64_t at, const void *base, const char *name)
{
    uint32_t frame = stack_capture(&t->stacks, base, name);
    end_polls(t);
    atomic_store_explicit(&t->blocked_since, at, memory_order_relaxed);
    int64_t later = advance(&t->last_time, at);
    PUT(&t->calls, ENTER, later, frame);
}

void thread_leave(struct thread *t)
{
    int64_t later = advance(&t->last_time, recorder_now());
    atomic_store_explicit(&t->blocked_since, 0, memory_order_relaxed);
    PUT(&t->calls, LEAVE, later);
}

static void write_polls(const struct thread *t, uint8_t *at)
{
    int64_t words[] = {t->polls.count, t->polls.last_at - t->last_time, t->polls.running};
    memcpy(at, words, sizeof words);
}

void thread_begin_polls(struct thread *t)
{
    enum { SIZE = 3 * sizeof(int64_t) };
    t->polls.words = stream_reserve(&t->calls, 1 + SIZE);
    t->polls.count = 1;
    t->polls.running = 0;
    t->polls.last_at = recorder_now();
    atomic_store_explicit(&t->blocked_since, 0, memory_order_relaxed);
    write_polls(t, t->polls.words);
    stream_commit(&t->calls, RECORD_POLLS, t->polls.words + SIZE);
}

/* Whether the thread slept through most of the pause before a poll. That is known only if the
 * kernel was also asked since the run began, so the first pause of a loop counts as work. */
static bool has_slept(struct thread *t, int64_t at)
{
    struct rusage usage = {0};
    struct poll_run before = t->polls;
    getrusage(RUSAGE_THREAD, &usage);
    t->polls.usage_at = at;
    t->polls.sleeps = usage.ru_nvcsw;
    t->polls.cpu_time = 1000 * (1000000 * (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                                usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    int64_t running = t->polls.cpu_time - before.cpu_time - (before.last_at - before.usage_at);
    return before.usage_at >= t->last_time && t->polls.sleeps > before.sleeps &&
           (2 * running < at - before.last_at || running < COST_OF_SLEEP_NS);
}

bool thread_extend_polls(struct thread *t, int64_t at, bool has_failed)
{
    int64_t pause = at - t->polls.last_at;
    if (!t->polls.words || (pause >= LONGEST_PAUSE_NS && !has_slept(t, at)))
        return false;
    t->polls.count += has_failed;
    t->polls.running += pause < LONGEST_PAUSE_NS ? pause : 0;
    t->polls.last_at = has_failed ? recorder_now() : at;
    write_polls(t, t->polls.words);
    return true;
}

void *thread_scratch(struct thread *t, int which, size_t size)
{
    if (size > t->scratch_size[which] || !t->scratch[which]) {
        free(t->scratch[which]);
        t->scratch[which] = calloc(2, size + 1);
        t->scratch_size[which] = 2 * size;
    }
    if (!t->scratch[which])
        process_stop("out of memory");
    return t->scratch[which];
}
