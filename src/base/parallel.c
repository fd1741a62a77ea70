#include "base/parallel.h"

#include "base/ending.h"
#include "base/memory.h"
#include "base/numeric.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

enum { USUAL_THREADS = 8, STEPS_PER_THREAD = 30000, CLAIMS = 256 };

/* Stacks count against `ulimit -d`, and nothing here recurses deeply. */
enum { STACK_BYTES = 1 << 20 };

struct team {
    void (*work)(void *context, size_t number);
    void *context;
    size_t count;
    atomic_size_t next;
    struct watch *watch;
    pthread_t reporter;
};

size_t parallel_threads(void)
{
    const char *setting = getenv("RANKLANE_THREADS");
    long wanted = setting ? strtol(setting, NULL, 10) : 0;
    cpu_set_t cores;
    if (wanted > 0)
        return (size_t)MIN(wanted, MOST_THREADS);
    return sched_getaffinity(0, sizeof cores, &cores) == 0
               ? (size_t)MIN(CPU_COUNT(&cores), USUAL_THREADS)
               : USUAL_THREADS;
}

struct launch {
    void *(*run)(void *context);
    void *context;
    cpu_set_t cores; /* that it may use once it runs; none if they are unchanged */
};

static void *launch_thread(void *context)
{
    struct launch launch = *(struct launch *)context;
    memory_free(context);
    if (CPU_COUNT(&launch.cores) > 0)
        sched_setaffinity(0, sizeof launch.cores, &launch.cores);
    return launch.run(launch.context);
}

/* Left alone, the kernel often starts a helper on this core, where the two only take turns. */
static void start_elsewhere(pthread_attr_t *attributes, struct launch *launch)
{
    cpu_set_t others;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof others, &others) != 0 || CPU_COUNT(&others) < 2)
        return;
    launch->cores = others;
    CPU_CLR((size_t)own, &others);
    pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

bool parallel_start(pthread_t *thread, void *(*run)(void *context), void *context)
{
    pthread_attr_t attributes;
    struct launch *launch = NEW(struct launch, 1);
    *launch = (struct launch){.run = run, .context = context};
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    start_elsewhere(&attributes, launch);
    sigset_t before = ending_hold(); /* the new thread inherits this mask */
    bool started = pthread_create(thread, &attributes, launch_thread, launch) == 0;
    ending_release(&before);
    pthread_attr_destroy(&attributes);
    if (!started)
        memory_free(launch);
    return started;
}

/* On Linux, niceness belongs to a thread, and the helpers that it starts inherit it. */
void parallel_give_way(void)
{
    enum { NICENESS = 4 };
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
}

static void *take_part(void *context)
{
    struct team *team = context;
    size_t claim = 1 + team->count / CLAIMS;
    bool reports = pthread_equal(pthread_self(), team->reporter);
    for (size_t first; (first = atomic_fetch_add(&team->next, claim)) < team->count;) {
        if (reports ? !watch_report(team->watch, first, team->count) : team->watch->is_stopped)
            break;
        for (size_t number = first; number < MIN(team->count, first + claim); number++)
            team->work(team->context, number);
    }
    return NULL;
}

void parallel_watch_each(struct watch *watch, size_t count, size_t steps,
                         void (*work)(void *context, size_t number), void *context)
{
    struct team team = {work, context, count, 0, watch, pthread_self()};
    pthread_t helpers[MOST_THREADS];
    size_t wanted = MIN(count, steps / STEPS_PER_THREAD);
    size_t cores = wanted > 1 ? parallel_threads() : 1;
    size_t started = 0;
    while (started + 1 < MIN(wanted, cores) && parallel_start(&helpers[started], take_part, &team))
        started++;
    take_part(&team);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

enum { NUMBERS_PER_RANGE = 4096 };

struct ranges {
    void (*work)(void *context, size_t first, size_t last);
    void *context;
    size_t count;
};

static void run_range(void *context, size_t range)
{
    const struct ranges *ranges = context;
    ranges->work(ranges->context, range * NUMBERS_PER_RANGE,
                 MIN((range + 1) * NUMBERS_PER_RANGE, ranges->count));
}

void parallel_ranges(struct watch *watch, size_t count,
                     void (*work)(void *context, size_t first, size_t last), void *context)
{
    parallel_watch_each(watch, (count + NUMBERS_PER_RANGE - 1) / NUMBERS_PER_RANGE, count,
                        run_range, &(struct ranges){work, context, count});
}

struct parts {
    void (*work)(void *context, size_t part, size_t parts, struct watch *watch);
    void *context;
    size_t count;
    struct watch *watch;
    pthread_t reporter;
};

static void run_part(void *context, size_t part)
{
    const struct parts *parts = context;
    struct watch follower = watch_follow(parts->watch);
    parts->work(parts->context, part, parts->count,
                pthread_equal(pthread_self(), parts->reporter) ? parts->watch : &follower);
}

void parallel_parts(struct watch *watch, size_t count, size_t steps,
                    void (*work)(void *context, size_t part, size_t parts, struct watch *watch),
                    void *context)
{
    struct parts parts = {work, context, count, watch, pthread_self()};
    if (count == 0)
        parts.count = CLAMP(steps / STEPS_PER_THREAD, 1, parallel_threads());
    parallel_watch_each(watch, parts.count, steps, run_part, &parts);
}

struct errand {
    void (*work)(void *context);
    void *context;
};

static void *run_errand(void *context)
{
    const struct errand *errand = context;
    errand->work(errand->context);
    return NULL;
}

void parallel_both(size_t steps, void (*first)(void *context), void (*second)(void *context),
                   void *context)
{
    pthread_t helper;
    struct errand errand = {second, context};
    bool is_started = steps / STEPS_PER_THREAD > 1 && parallel_threads() > 1 &&
                      parallel_start(&helper, run_errand, &errand);
    first(context);
    if (is_started)
        pthread_join(helper, NULL);
    else
        second(context);
}

void parallel_each(size_t count, size_t steps, void (*work)(void *context, size_t number),
                   void *context)
{
    parallel_watch_each(&(struct watch){.parts = 1}, count, steps, work, context);
}
