/* Reads the first line, which lists the applications, their tasks and the tasks' threads:
 * #Paraver (DATE):DURATION[_UNIT]:NODES[(CPUS,...)]:APPLICATIONS:TASKS(THREADS:NODE,...)[,...] */
#include "import/paraver/loader.h"

static bool take(struct slice *text, int64_t *number, const char *then)
{
    return decimal_take_digits(text, number) && slice_skip(text, then);
}

static bool refuse(struct slice rest, const char *expected, struct error *err)
{
    return rest.length == 0 ? error_set(err, "the header ends before %s", expected)
                            : error_set(err, "the header has '%.*s' in place of %s",
                                        SLICE_QUOTED(rest), expected);
}

static bool add_task(struct paraver *p, int64_t threads, int64_t node, struct error *err)
{
    if (MAX(threads, 1) > MOST_RANKS - (int64_t)MAX(p->threads.count, p->tasks.count))
        return error_set(err, "the header lists more than %d threads, which is the limit",
                         MOST_RANKS);
    uint32_t id = (uint32_t)p->tasks.count;
    ARRAY_PUSH(p->tasks, (struct task){(uint32_t)p->threads.count, (uint32_t)threads,
                                       (uint32_t)p->applications.count - 1,
                                       node <= p->node_count ? (uint32_t)node : 0});
    ARRAY_LAST(p->applications).task_count++;
    tracker_add_process(p->tracker, (struct tracked_process){.rank = (int32_t)id, .is_read = true});
    for (int64_t i = 0; i < threads; i++)
        ARRAY_PUSH(p->threads, (struct thread){.task = id, .stack.container = NO_ID});
    return true;
}

static bool read_application(struct paraver *p, struct slice *text, struct error *err)
{
    int64_t tasks;
    int64_t threads;
    int64_t node;
    if (!take(text, &tasks, "("))
        return refuse(*text, "an application's tasks", err);
    ARRAY_PUSH(p->applications, (struct application){(uint32_t)p->tasks.count, 0});
    for (int64_t task = 1; task <= tasks; task++) {
        if (!take(text, &threads, ":") || !take(text, &node, task < tasks ? "," : ""))
            return refuse(*text, "a task's threads and node", err);
        if (!add_task(p, threads, node, err))
            return false;
    }
    return slice_skip(text, ")") || refuse(*text, "the end of an application's tasks", err);
}

static enum time_unit take_unit(struct slice *text)
{
    if (slice_skip(text, "_ns"))
        return UNIT_NS;
    if (slice_skip(text, "_ms"))
        return UNIT_MS;
    slice_skip(text, "_us");
    return UNIT_US;
}

bool header_read(struct paraver *p, struct slice text, struct error *err)
{
    int64_t duration;
    int64_t nodes;
    int64_t applications;
    slice_take_until(&text, ')'); /* the date holds a colon */
    if (!slice_skip(&text, ":") || !decimal_take_digits(&text, &duration))
        return refuse(text, "the duration", err);
    p->unit = take_unit(&text);
    p->unit = p->options->has_unit ? p->options->unit : p->unit;
    p->tick = power_of_ten((int)p->unit);
    p->most_ticks = (TIME_MAX - 1) / p->tick;
    p->duration = MIN(duration, p->most_ticks) * p->tick;
    if (!slice_skip(&text, ":") || !decimal_take_digits(&text, &nodes))
        return refuse(text, "the number of nodes", err);
    p->node_count = (uint32_t)MIN(nodes, MOST_HOSTS);
    if (slice_skip(&text, "("))
        slice_take_until(&text, ')');
    if (!slice_skip(&text, ":") || !take(&text, &applications, ":"))
        return refuse(text, "the number of applications", err);
    for (int64_t i = 0; i < applications; i++) {
        if (!read_application(p, &text, err))
            return false;
        /* The count of an application's communicators can stand before the next application. */
        struct slice rest = text;
        int64_t count;
        if (slice_skip(&rest, ",") && take(&rest, &count, ":"))
            text = rest;
        else if (!slice_skip(&text, ","))
            slice_skip(&text, ":");
    }
    return true;
}

struct thread *header_thread(const struct paraver *p, int64_t application, int64_t task,
                             int64_t thread)
{
    if ((uint64_t)application - 1 >= p->applications.count)
        return NULL;
    struct application own = p->applications.at[application - 1];
    if ((uint64_t)task - 1 >= own.task_count)
        return NULL;
    const struct task *process = &p->tasks.at[own.first_task + task - 1];
    return (uint64_t)thread - 1 < process->thread_count
               ? &p->threads.at[process->first_thread + thread - 1]
               : NULL;
}
