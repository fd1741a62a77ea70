#include "record/sampler.h"

#include "record/frames.h"
#include "record/thread.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The period is prime, so that it keeps in step with no loop and no timer. */
enum { PERIOD_NS = 3989009, TICK_NS = 100000000, TICKS_PER_FLUSH = 20 };
enum { RING_PAGES = 2, MOST_TASKS = 1024 };

struct task {
    int id;
    bool is_alive;
    struct perf_event_mmap_page *ring; /* or NULL */
    int64_t running, waiting;          /* so far */
};

struct sample {
    struct perf_event_header header;
    uint64_t address, at;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* over all that follows */
static pthread_t sampler;
static atomic_int is_running; /* a futex, which the thread sleeps on */
static bool takes_samples;
static struct stream samples;
static struct task tasks[MOST_TASKS];
static int task_count, own_task;
static int64_t last_tick, namespace_offset;
static int64_t clock_offset; /* from the time of a sample to the program's clock */

static int open_event(int task)
{
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_SW_CPU_CLOCK,
                                    .sample_period = PERIOD_NS,
                                    .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TIME,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1,
                                    .use_clockid = 1,
                                    .clockid = CLOCK_MONOTONIC};
    return (int)syscall(SYS_perf_event_open, &event, task, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

int64_t sampler_period(void)
{
    int event = open_event(0);
    return event >= 0 && close(event) == 0 ? PERIOD_NS : 0;
}

static size_t ring_size(void)
{
    return (1 + RING_PAGES) * (size_t)getpagesize();
}

/* The text is empty if the file cannot be read. */
static char *read_text(const char *path, char *text, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file >= 0 ? read(file, text, size - 1) : 0;
    if (file >= 0)
        close(file);
    text[length > 0 ? length : 0] = '\0';
    return text;
}

static char *read_about(int task, const char *name, char *text, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/%s", task, name);
    return read_text(path, text, size);
}

/* The kernel's figure for the time on a core lags by up to a tick of its own, and the thread's
 * clock does not. Clocks of other threads are numbered as in the kernel's MAKE_THREAD_CPUCLOCK. */
static void read_usage(struct task *task)
{
    char text[96];
    char *rest;
    struct timespec running;
    if (clock_gettime((clockid_t)(~(unsigned)task->id << 3 | 6), &running) == 0)
        task->running = nanoseconds_of(running);
    if (strtoll(read_about(task->id, "schedstat", text, sizeof text), &rest, 10) > 0)
        task->waiting = strtoll(rest, NULL, 10);
}

/* The mapping keeps the event open, so the program has no further descriptors. */
static void add_task(int id)
{
    char name[32];
    struct task *task = &tasks[task_count++];
    int event = open_event(id);
    void *ring = event >= 0 ? mmap(NULL, ring_size(), PROT_READ | PROT_WRITE, MAP_SHARED, event, 0)
                            : MAP_FAILED;
    if (event >= 0)
        close(event);
    *task = (struct task){.id = id, .is_alive = true, .ring = ring == MAP_FAILED ? NULL : ring};
    read_usage(task);
    read_about(id, "comm", name, sizeof name);
    name[strcspn(name, "\n")] = '\0';
    PUT_TEXT(&samples, TASK, name, id);
}

static void find_tasks(void)
{
    DIR *folder = opendir("/proc/self/task");
    for (int i = 0; folder && i < task_count; i++)
        tasks[i].is_alive = false;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        int id = (int)strtol(entry->d_name, NULL, 10);
        int i = 0;
        while (i < task_count && tasks[i].id != id)
            i++;
        if (i < task_count)
            tasks[i].is_alive = true;
        else if (id > 0 && id != own_task && task_count < MOST_TASKS)
            add_task(id);
    }
    if (folder)
        closedir(folder);
}

/* Samples inside a call say nothing, and a job that hangs would write them for hours. */
static int64_t blocked_since(int task)
{
    for (const struct thread *t = threads; t; t = t->next) {
        int64_t since = t->blocked_since;
        if (t->task == task && since != 0)
            return since;
    }
    return INT64_MAX;
}

static void write_samples(const struct task *task, bool is_wanted)
{
    const uint8_t *data = (const uint8_t *)task->ring + getpagesize();
    uint64_t size = RING_PAGES * (uint64_t)getpagesize();
    uint64_t head = __atomic_load_n(&task->ring->data_head, __ATOMIC_ACQUIRE);
    int64_t until = is_wanted ? blocked_since(task->id) : INT64_MIN;
    struct sample sample = {0};
    for (uint64_t tail = task->ring->data_tail; tail < head; tail += sample.header.size) {
        for (size_t i = 0; i < sizeof sample; i += sizeof(uint64_t))
            memcpy((char *)&sample + i, data + (tail + i) % size, sizeof(uint64_t));
        int64_t at = (int64_t)sample.at + clock_offset;
        if (sample.header.type == PERF_RECORD_SAMPLE && at < until) {
            uint32_t frame = frame_of_address(NO_FRAME, sample.address);
            PUT(&samples, SAMPLE, task->id, last_tick - at, frame);
        }
    }
    __atomic_store_n(&task->ring->data_tail, head, __ATOMIC_RELEASE);
}

static void tick(void)
{
    struct timespec kernel_time = {0}; /* a preloaded library may give the program another */
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &kernel_time);
    int64_t later = advance(&last_tick, recorder_now());
    clock_offset = namespace_offset + last_tick - nanoseconds_of(kernel_time);
    PUT(&samples, TICK, later);
    find_tasks();
    for (int i = task_count; i-- > 0;) {
        struct task before = tasks[i];
        if (before.ring)
            write_samples(&before, takes_samples && recording_state == RECORDING_ON);
        read_usage(&tasks[i]);
        if (tasks[i].running != before.running || tasks[i].waiting != before.waiting)
            PUT(&samples, USAGE, before.id, tasks[i].running - before.running,
                tasks[i].waiting - before.waiting);
        if (!before.is_alive && before.ring)
            munmap(before.ring, ring_size());
        if (!before.is_alive)
            tasks[i] = tasks[--task_count];
    }
}

static void *run(void *unused)
{
    for (unsigned ticks = 0; is_running && recording_state != RECORDING_ENDED; ticks++) {
        pthread_mutex_lock(&lock);
        own_task = ticks == 0 ? (int)syscall(SYS_gettid) : own_task;
        tick();
        pthread_mutex_unlock(&lock);
        if (ticks % TICKS_PER_FLUSH == 1)
            streams_flush();
        syscall(SYS_futex, &is_running, FUTEX_WAIT_PRIVATE, true,
                &(struct timespec){.tv_nsec = TICK_NS});
    }
    return unused;
}

/* In a time namespace, the kernel stamps samples with the clock of the host. */
static int64_t find_namespace_offset(void)
{
    char text[128];
    char *rest = strstr(read_text("/proc/self/timens_offsets", text, sizeof text), "monotonic");
    int64_t seconds = rest ? strtoll(rest + strlen("monotonic"), &rest, 10) : 0;
    return seconds * 1000000000 + (rest ? strtoll(rest, NULL, 10) : 0);
}

/* The program's signals must not land on this thread. */
void sampler_start(void)
{
    sigset_t blocked;
    sigset_t before;
    if (!process_open_stream(&samples, SAMPLES_EXTENSION))
        return;
    namespace_offset = find_namespace_offset();
    sigfillset(&blocked);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    is_running = takes_samples = true;
    if (pthread_create(&sampler, NULL, run, NULL) != 0)
        is_running = takes_samples = false;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void sampler_drain(void)
{
    pthread_mutex_lock(&lock);
    if (takes_samples && own_task != 0 && recording_state != RECORDING_ENDED)
        tick();
    takes_samples = false;
    pthread_mutex_unlock(&lock);
}

void sampler_stop(void)
{
    sampler_drain();
    if (atomic_exchange(&is_running, false)) {
        syscall(SYS_futex, &is_running, FUTEX_WAKE_PRIVATE, 1);
        pthread_join(sampler, NULL);
    }
    if (samples.window)
        stream_close(&samples);
}
