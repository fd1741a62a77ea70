#include "base/parallel.h"

#include "base/numeric.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

/* A login node has many cores, but they are everyone's. */
enum { MOST_THREADS = 4, STEPS_PER_THREAD = 30000, CLAIMS = 256 };

struct team {
    void (*work)(void *context, size_t number);
    void *context;
    size_t count;
    atomic_size_t next;
};

/* Left alone, the kernel often wakes a helper on its waker's core, where the two only take turns.
 */
static void avoid_this_core(pthread_attr_t *attributes)
{
    cpu_set_t cores;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2)
        return;
    CPU_CLR((size_t)own, &cores);
    pthread_attr_setaffinity_np(attributes, sizeof cores, &cores);
}

bool parallel_start(pthread_t *thread, void *(*run)(void *context), void *context)
{
    sigset_t all;
    sigset_t before;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    avoid_this_core(&attributes);
    sigfillset(&all);
    sigdelset(&all, SIGTTIN); /* blocked, it would turn a background read into an error */
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool started = pthread_create(thread, &attributes, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static void *take_part(void *context)
{
    struct team *team = context;
    size_t claim = 1 + team->count / CLAIMS;
    for (size_t first; (first = atomic_fetch_add(&team->next, claim)) < team->count;)
        for (size_t number = first; number < MIN(team->count, first + claim); number++)
            team->work(team->context, number);
    return NULL;
}

static size_t usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                           : MOST_THREADS;
}

void parallel_each(size_t count, size_t steps, void (*work)(void *context, size_t number),
                   void *context)
{
    struct team team = {work, context, count, 0};
    pthread_t helpers[MOST_THREADS];
    size_t wanted = MIN(MIN(count, steps / STEPS_PER_THREAD), (size_t)MOST_THREADS);
    size_t cores = wanted > 1 ? usable_cores() : 1;
    size_t started = 0;
    while (started + 1 < MIN(wanted, cores) && parallel_start(&helpers[started], take_part, &team))
        started++;
    take_part(&team);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
