/* Follows one thread. The records of an instant come in any order and on several lines, so they are
 * gathered first, and the thread's stack is settled when its time moves on. */
#include "import/paraver/loader.h"

#include "base/text.h"

#define NO_ENTRY ((struct entry){.communicator = -1, .sent = -1, .received = -1})

/* Takes the name. */
static uint32_t add_container(struct paraver *p, uint32_t type, char *name, uint32_t parent,
                              time_ns at)
{
    uint32_t id = builder_add_container(p->builder, slice_of(name), p->container_types[type]);
    builder_create_container(p->builder, (struct record){at, id, p->container_types[type], NO_ID},
                             slice_of(name), parent);
    memory_free(name);
    return id;
}

static uint32_t host_of(struct paraver *p, uint32_t node, time_ns at)
{
    uint32_t *host = node > 0 ? pair_map_at(&p->hosts, node, 0) : &(uint32_t){ROOT};
    struct slice label = label_of_node(&p->labels, node);
    if (*host == NO_ID)
        *host = add_container(p, HOST_TYPE,
                              label.length > 0 ? text_printf("%.*s", (int)label.length, label.at)
                                               : text_printf("node-%u", node),
                              ROOT, at);
    return *host;
}

/* A further application may be a monitor, so its tasks become ranks only by making a call. */
static void begin_lane(struct paraver *p, struct thread *thread, time_ns at)
{
    const struct task *task = &p->tasks.at[thread->task];
    const struct thread *first = &p->threads.at[task->first_thread];
    uint32_t number = thread->task - p->applications.at[task->application].first_task;
    char *name = thread != first ? text_printf("thread %td", thread - first)
                 : task->application == 0
                     ? text_printf(RANK_PREFIX "%u", number)
                     : text_printf("task %u.%u", task->application + 1, number + 1);
    uint32_t container = thread == first
                             ? add_container(p, TASK_TYPE, name, host_of(p, task->node, at), at)
                             : add_container(p, THREAD_TYPE, name, first->stack.container, at);
    *thread = (struct thread){.task = thread->task,
                              .stack = {&p->tree, container, NO_ID, STACK_ROOT},
                              .now = at,
                              .moved = at,
                              .last = at,
                              .state = STATE_RUNNING,
                              .entry = NO_ENTRY,
                              .below_callers = NO_ID,
                              .reading = at,
                              .earlier_reading = at};
    if (task->application == 0)
        builder_set_rank(p->builder, container, (int32_t)thread->task);
    tracker_add_thread(p->tracker, thread->task, container, 0);
}

/* Callers are known only at calls. The computing since the last one is given to those callers that
 * are still there after it, or else to the function that events had opened. */
static struct state_ref move(struct thread *thread, uint32_t node, time_ns at)
{
    struct lane_stack *stack = &thread->stack;
    if (thread->below_callers != NO_ID) {
        uint32_t common = stack_tree_common(stack->tree, stack->node, node);
        bool is_deeper = stack->tree->nodes.at[common].depth >
                         stack->tree->nodes.at[thread->below_callers].depth;
        lane_stack_move(stack, is_deeper ? common : thread->below_callers, thread->moved);
    }
    thread->below_callers = NO_ID;
    thread->moved = at;
    return lane_stack_move(stack, node, at);
}

/* Polls with work between them are computing, and only their own time is a call. */
static time_ns start_of_call(const struct thread *thread, enum operation operation)
{
    struct polls polls = thread->polls;
    if (polls.count <= 0 || !operation_polls(operation))
        return thread->now;
    time_ns length = thread->now - CLAMP(polls.began, thread->moved, thread->now);
    time_ns inside = CLAMP(polls.inside, 0, length);
    return thread->now - ((length - inside) / polls.count > LONGEST_SPIN_NS ? inside : length);
}

static void begin_call(struct paraver *p, struct thread *thread)
{
    enum operation operation = builder_value(p->builder, thread->entry.value)->operation;
    time_ns at = start_of_call(thread, operation);
    const struct task *task = &p->tasks.at[thread->task];
    if (thread->calls.count == 0 && task->application > 0)
        builder_set_rank(p->builder, p->threads.at[task->first_thread].stack.container,
                         (int32_t)thread->task);
    thread->call_node = node_of_call(p, thread);
    thread->functions_at_call = thread->functions;
    move(thread, p->tree.nodes.at[thread->call_node].parent, at);
    struct state_ref state = lane_stack_move(&thread->stack, thread->call_node, at);
    ARRAY_PUSH(thread->calls, (struct call){{at, TIME_MAX}, state, (uint16_t)operation, {0}});
    thread->callers.count = 0;
    if (operation_polls(operation))
        thread->polls = (struct polls){0};
}

void thread_settle(struct paraver *p, struct thread *thread)
{
    if (!thread->is_unsettled)
        return;
    thread->is_unsettled = false;
    thread->state = thread->state_ends > thread->now ? thread->state : STATE_RUNNING;
    if (thread->entry.type != 0 && thread->call_node == NO_ID)
        begin_call(p, thread);
    uint32_t node = node_of_thread(p, thread);
    if (node != (thread->below_callers != NO_ID ? thread->below_callers : thread->stack.node))
        move(thread, node, thread->now);
}

static void move_time_on(struct paraver *p, struct thread *thread, time_ns at)
{
    thread_settle(p, thread);
    if (thread->state != STATE_RUNNING && thread->state_ends < at) {
        thread->now = MAX(thread->now, thread->state_ends);
        thread->is_unsettled = true;
        thread_settle(p, thread);
    }
    thread->now = at;
    thread->last = MAX(thread->last, at);
    thread->callers.count = 0;
    if (thread->entry.type == 0)
        thread->entry = NO_ENTRY;
}

void thread_advance(struct paraver *p, struct thread *thread, time_ns at)
{
    if (thread->stack.container == NO_ID) {
        struct thread *first = &p->threads.at[p->tasks.at[thread->task].first_thread];
        if (first != thread && first->stack.container == NO_ID)
            begin_lane(p, first, at);
        begin_lane(p, thread, at);
    } else if (at > thread->now) {
        move_time_on(p, thread, at);
    } else if (at < thread->now) {
        builder_note(p->builder, ANOMALY_TIME_GOES_BACK);
        builder_count_delay(p->builder, thread->now - at);
    }
}

/* A state of no length must not replace the one that begins at the same instant. */
void thread_set_state(struct paraver *p, struct thread *thread, struct span span, int64_t state)
{
    if ((state == STATE_NOT_CREATED && thread->stack.container == NO_ID) || span.to == span.from)
        return;
    thread_advance(p, thread, span.from);
    thread->state = state;
    thread->state_ends = span.to < span.from ? TIME_MAX : span.to;
    thread->last = MAX(thread->last, span.to);
    thread->is_unsettled = true;
}

/* Extrae compares the root of a gather or scatter with the rank in the world, which marks the wrong
 * member of any other communicator. */
static bool is_sure_root(const struct thread *thread, enum operation operation,
                         const struct listed_communicator *communicator)
{
    bool is_compared_rightly = operation == OP_BCAST || operation == OP_IBCAST ||
                               operation == OP_REDUCE || operation == OP_IREDUCE;
    return thread->entry.is_root && operation_is_rooted(operation) && communicator &&
           (is_compared_rightly || communicator->is_in_rank_order);
}

static void describe_collective(struct paraver *p, const struct thread *thread,
                                const struct call *call)
{
    const struct entry *entry = &thread->entry;
    const struct listed_communicator *communicator =
        communicator_use(p, thread, entry->communicator);
    bool has_sizes = entry->sent >= 0 && entry->received >= 0;
    tracker_add(p->tracker,
                &(struct mpi_event){.kind = TRACKED_COLLECTIVE,
                                    .operation = call->operation,
                                    .at = thread->now,
                                    .call_began = call->span.from,
                                    .call = call->state,
                                    .container = thread->stack.container,
                                    .bytes = has_sizes ? entry->sent : NO_NUMBER,
                                    .received = has_sizes ? entry->received : NO_NUMBER,
                                    .communicator = communicator ? communicator->id : NO_ID,
                                    .peer = is_sure_root(thread, call->operation, communicator)
                                                ? thread->task
                                                : NO_ID});
}

void thread_leave_call(struct paraver *p, struct thread *thread)
{
    if (thread->call_node == NO_ID)
        begin_call(p, thread);
    struct call *call = &ARRAY_LAST(thread->calls);
    call->span.to = thread->now;
    if (operation_is_collective(call->operation))
        describe_collective(p, thread, call);
    move(thread, p->tree.nodes.at[thread->call_node].parent, thread->now);
    thread->below_callers = thread->functions_at_call;
    thread->entry = NO_ENTRY;
    thread->is_unsettled = true;
}

/* The tracer of 2004 wrote the messages inside a collective as calls, and entered it again after.
 */
void thread_enter_call(struct paraver *p, struct thread *thread, int64_t type, int64_t value)
{
    if (thread->entry.type != 0) {
        if (!p->has_nested_calls)
            builder_set_note(p->builder, NOTE_DOUBT,
                             slice_of("some calls are cut into pieces by the calls inside them"));
        p->has_nested_calls = true;
        thread_leave_call(p, thread);
    }
    thread->entry.type = type;
    thread->entry.value = frame_of_call(p, type, value);
    thread->call_node = NO_ID;
    thread->is_unsettled = true;
}

/* A call that is still going on stays open, which says so. */
void thread_finish(struct paraver *p, struct thread *thread)
{
    if (thread->stack.container == NO_ID)
        return;
    move_time_on(p, thread, thread->last);
    if (thread->entry.type == 0)
        move(thread, STACK_ROOT, thread->last);
    else if (operation_is_collective(ARRAY_LAST(thread->calls).operation))
        describe_collective(p, thread, &ARRAY_LAST(thread->calls));
}
