/* What each of Extrae's types of event does to its thread. */
#include "import/paraver/loader.h"

#include "base/text.h"

#include <inttypes.h>

/* Far more than one thread ever reads. */
enum { MOST_COUNTERS = 256 };

/* The first row that holds a type counts. Programs number their own types outside these. */
static const struct {
    int64_t first, last;
    enum event_kind kind;
} kinds[] = {
    {40000003, 40000003, EVENT_FLUSH},
    {40000012, 40000012, EVENT_TRACING},
    {40000015, 40000015, EVENT_BURSTS},
    {45000000, 45000099, EVENT_IGNORED}, /* getrusage */
    {46000000, 46000099, EVENT_IGNORED}, /* mallinfo */
    {42000000, 46999999, EVENT_COUNTER},
    {50000001, 50000005, EVENT_CALL},
    {50000300, 50000300, EVENT_POLLS},
    {50000301, 50000301, EVENT_POLL_TIME},
    {50000304, 50000304, EVENT_POLLS},
    {50000305, 50000305, EVENT_POLL_TIME},
    {50000306, 50000306, EVENT_POLLS},
    {50000307, 50000307, EVENT_POLL_TIME},
    {50100001, 50100001, EVENT_SENT},
    {50100002, 50100002, EVENT_RECEIVED},
    {50100003, 50100003, EVENT_ROOT},
    {50100004, 50100004, EVENT_COMMUNICATOR},
    {60000005, 60000005, EVENT_BARRIER},
    {60000018, 60000018, EVENT_PARALLEL},
    {60000019, 60000020, EVENT_FUNCTION},
    {60000023, 60000023, EVENT_FUNCTION},
    {FIRST_CALLER_TYPE, FIRST_CALLER_TYPE + MOST_CALLERS - 1, EVENT_CALLER},
    {FIRST_CALLER_LINE_TYPE, FIRST_CALLER_LINE_TYPE + MOST_CALLERS - 1, EVENT_CALLER_LINE},
    {30000000, 89999999, EVENT_IGNORED},
};

/* A counter is labelled "PAPI_TOT_INS [Instr completed]". One that Extrae calls absolute repeats
 * another as a running total. */
static struct event_type define_type(struct paraver *p, int64_t number)
{
    struct event_type type = {.kind = EVENT_OF_USER, .type = NO_ID};
    for (size_t i = COUNT_OF(kinds); i-- > 0;)
        type.kind = number >= kinds[i].first && number <= kinds[i].last ? kinds[i].kind : type.kind;
    struct slice label = label_of_type(&p->labels, number);
    bool is_counter = type.kind == EVENT_COUNTER;
    if (is_counter && slice_skip(&(struct slice){label.at, label.length}, "Absolute"))
        type.kind = EVENT_IGNORED;
    if (type.kind != EVENT_COUNTER && type.kind != EVENT_OF_USER)
        return type;
    label = is_counter ? slice_trimmed(slice_take_until(&label, '[')) : label;
    char *name = label.length > 0
                     ? text_printf("%.*s%s", (int)label.length, label.at, is_counter ? "/s" : "")
                     : text_printf(is_counter ? "counter %" PRId64 "/s" : "event %" PRId64, number);
    type.type = builder_add_type(p->builder, is_counter ? TYPE_VARIABLE : TYPE_EVENT,
                                 slice_of(name), NO_RGB);
    memory_free(name);
    return type;
}

struct event_type *event_type_of(struct paraver *p, int64_t number)
{
    uint32_t id = pair_map_get_wide(&p->event_type_of, (uint64_t)number);
    if (id == NO_ID) {
        id = *pair_map_at_wide(&p->event_type_of, (uint64_t)number) =
            (uint32_t)p->event_types.count;
        ARRAY_PUSH(p->event_types, define_type(p, number));
    }
    return &p->event_types.at[id];
}

/* NULL past the limit. */
static struct counter *counter_of(struct paraver *p, struct thread *thread, uint32_t type)
{
    size_t count = thread->counters.count;
    for (size_t tried = 0; tried < count; tried++) {
        struct counter *counter = &thread->counters.at[thread->next_counter++];
        thread->next_counter = thread->next_counter < count ? thread->next_counter : 0;
        if (counter->type == type)
            return counter;
    }
    if (count == MOST_COUNTERS)
        return NULL;
    struct record record = {thread->earlier_reading, thread->stack.container, type, NO_ID};
    ARRAY_PUSH(thread->counters,
               (struct counter){type, builder_variable(p->builder, record), TIME_MIN});
    return &ARRAY_LAST(thread->counters);
}

/* A count is that since the thread's last reading, and becomes the rate over that time. A second
 * count at one instant has had no time to grow in. */
static void count(struct paraver *p, struct thread *thread, uint32_t type, int64_t value)
{
    if (thread->now > thread->reading) {
        thread->earlier_reading = thread->reading;
        thread->reading = thread->now;
    }
    time_ns length = thread->reading - thread->earlier_reading;
    struct counter *counter = length > 0 ? counter_of(p, thread, type) : NULL;
    if (!counter || counter->read_at == thread->now)
        return;
    counter->read_at = thread->now;
    builder_add_step(p->builder, counter->variable, thread->earlier_reading,
                     (double)value * 1e9 / (double)length);
}

static void add_user_event(struct paraver *p, const struct thread *thread, int64_t number,
                           int64_t value)
{
    struct event_type *type = event_type_of(p, number);
    uint32_t *id = pair_map_at_wide(&type->values, (uint64_t)value);
    if (*id == NO_ID) {
        struct slice label = label_of_value(&p->labels, number, value);
        *id = builder_add_value(
            p->builder, type->type,
            label.length > 0 ? label : slice_of(decimal_format(value, 0, 0).text), NO_RGB);
    }
    builder_add_event(
        p->builder, (struct record){thread->now, thread->stack.container, type->type, NO_ID}, *id);
}

static struct caller *caller_at(struct thread *thread, int64_t level)
{
    while ((int64_t)thread->callers.count <= level)
        ARRAY_PUSH(thread->callers, (struct caller){0});
    return &thread->callers.at[level];
}

/* Settling first ends a function that the same instant enters again. */
static void open_or_close(struct paraver *p, struct thread *thread, uint32_t frame)
{
    if (thread->entry.type == 0 && frame != NO_ID)
        thread_settle(p, thread);
    thread->functions = frame != NO_ID ? stack_tree_child(&p->tree, thread->functions, frame, NO_ID)
                                       : p->tree.nodes.at[thread->functions].parent;
    thread->is_unsettled = true;
}

/* The function that a compiler makes of a parallel region lies inside that region. */
static void open_or_close_region(struct paraver *p, struct thread *thread, int64_t type,
                                 int64_t value)
{
    uint32_t region =
        stack_tree_function_value(&p->tree, slice_of("OpenMP parallel"), slice_of(""), 0);
    thread->is_openmp_worker = thread != &p->threads.at[p->tasks.at[thread->task].first_thread];
    thread->functions =
        value != 0 ? stack_tree_child(&p->tree,
                                      stack_tree_child(&p->tree, thread->functions, region, NO_ID),
                                      frame_of_function(p, type, value), NO_ID)
                   : p->tree.nodes.at[stack_tree_find(&p->tree, thread->functions, region)].parent;
    thread->is_unsettled = true;
}

/* The cutter ends a trace with a 0 for each type, which says nothing of a call that is going on. */
static void describe_entry(struct thread *thread, enum event_kind kind, int64_t value)
{
    struct entry *entry = &thread->entry;
    if (entry->type != 0 && thread->call_node != NO_ID)
        return;
    if (kind == EVENT_ROOT)
        entry->is_root = value != 0;
    else
        *(kind == EVENT_SENT       ? &entry->sent
          : kind == EVENT_RECEIVED ? &entry->received
                                   : &entry->communicator) = value;
}

static void set_flag(struct thread *thread, bool *flag, bool value)
{
    *flag = value;
    thread->is_unsettled = true;
}

static void apply_rare_event(struct paraver *p, struct thread *thread, enum event_kind kind,
                             int64_t type, int64_t value)
{
    if (kind == EVENT_OF_USER)
        add_user_event(p, thread, type, value);
    else if (kind == EVENT_FUNCTION)
        open_or_close(p, thread, value != 0 ? frame_of_function(p, type, value) : NO_ID);
    else if (kind == EVENT_PARALLEL)
        open_or_close_region(p, thread, type, value);
    else if (kind == EVENT_BARRIER)
        set_flag(thread, &thread->is_in_barrier, value != 0);
    else if (kind == EVENT_FLUSH)
        set_flag(thread, &thread->is_flushing, value != 0);
    else if (kind == EVENT_TRACING)
        set_flag(thread, &thread->is_off, value == 0);
    else if (kind == EVENT_POLLS && value == 0)
        thread->polls = (struct polls){.began = thread->now};
    else if (kind == EVENT_POLLS)
        thread->polls.count = value;
    else if (kind == EVENT_POLL_TIME)
        thread->polls.inside = CLAMP(value, 0, p->most_ticks) * p->tick;
    else if (kind == EVENT_BURSTS)
        p->has_bursts = true;
}

void event_apply(struct paraver *p, struct thread *thread, int64_t type, int64_t value)
{
    const struct event_type *known = event_type_of(p, type);
    switch (known->kind) {
    case EVENT_COUNTER:
        count(p, thread, known->type, value);
        break;
    case EVENT_CALL:
        if (value != 0)
            thread_enter_call(p, thread, type, value);
        else if (thread->entry.type == type)
            thread_leave_call(p, thread);
        break;
    case EVENT_CALLER:
        caller_at(thread, type - FIRST_CALLER_TYPE)->function = value;
        break;
    case EVENT_CALLER_LINE:
        caller_at(thread, type - FIRST_CALLER_LINE_TYPE)->line = value;
        break;
    case EVENT_SENT:
    case EVENT_RECEIVED:
    case EVENT_ROOT:
    case EVENT_COMMUNICATOR:
        describe_entry(thread, known->kind, value);
        break;
    default:
        apply_rare_event(p, thread, known->kind, type, value);
    }
}
