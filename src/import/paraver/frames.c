/* Turns the numbers of calls, callers and states into frames of the tree of call stacks. */
#include "import/paraver/loader.h"

#include "base/text.h"
#include "import/producers/spelling.h"

#include <inttypes.h>

/* Extrae's values for a function or a line below this say that it is not known. */
enum { FIRST_KNOWN_ADDRESS = 3 };

/* Stands for NO_ID in a map, where that means that nothing was looked up yet. */
#define NO_FRAME (NO_ID - 1)

/* A long label is written as "beginning..end [the whole]". */
static struct slice whole_label(struct slice label)
{
    const char *bracket = memmem(label.at, label.length, " [", 2);
    size_t length = bracket ? (size_t)(bracket - label.at) : 0;
    return bracket && label.at[label.length - 1] == ']' && memmem(label.at, length, "..", 2)
               ? (struct slice){bracket + 2, label.length - length - 3}
               : label;
}

static uint32_t *known(struct paraver *p, int64_t type, int64_t value)
{
    return pair_map_at_wide(&event_type_of(p, type)->values, (uint64_t)value);
}

uint32_t frame_of_call(struct paraver *p, int64_t type, int64_t value)
{
    uint32_t *frame = known(p, type, value);
    if (*frame != NO_ID)
        return *frame;
    struct slice name = label_of_value(&p->labels, type, value);
    name = name.length > 0 ? name : usual_call_name(value);
    slice_skip(&name, "MPI_");
    char *text = name.length > 0 ? text_printf("MPI_%.*s", (int)name.length, name.at)
                                 : text_printf("MPI_call_%" PRId64, value);
    *frame = stack_tree_call_value(&p->tree, slice_of(text));
    memory_free(text);
    return *frame;
}

static uint32_t named_frame(struct paraver *p, struct slice name)
{
    return stack_tree_function_value(&p->tree, name, slice_of(""), 0);
}

/* Without its .pcf, a function goes by its number, which still tells call sites apart. */
uint32_t frame_of_function(struct paraver *p, int64_t type, int64_t value)
{
    uint32_t *frame = known(p, type, value);
    if (*frame != NO_ID)
        return *frame;
    struct slice name = whole_label(label_of_value(&p->labels, type, value));
    char *number = text_printf("[function %" PRId64 "]", value);
    *frame = named_frame(p, name.length > 0 ? name : slice_of(number));
    memory_free(number);
    return *frame;
}

/* A line is labelled "71 (balance.F90, epoch2d)", with or without the program. */
static uint32_t details_of_line(struct paraver *p, int64_t type, int64_t value)
{
    uint32_t *id = known(p, type, value);
    if (*id == NO_ID) {
        struct slice label = whole_label(label_of_value(&p->labels, type, value));
        struct call_details details = NO_CALL_DETAILS;
        int64_t line = 0;
        *id = NO_FRAME;
        if (decimal_take_digits(&label, &line) && line > 0 && slice_skip(&label, " (")) {
            label.length -= label.length > 0 && label.at[label.length - 1] == ')';
            details.site = builder_add_site(p->builder, slice_take_until(&label, ','),
                                            (uint32_t)MIN(line, INT32_MAX));
            *id = builder_add_call_details(p->builder, details);
        }
    }
    return *id == NO_FRAME ? NO_ID : *id;
}

static uint32_t frame_of_caller(struct paraver *p, const struct thread *thread, size_t level)
{
    int64_t function = thread->callers.at[level].function;
    return function < FIRST_KNOWN_ADDRESS
               ? NO_ID
               : frame_of_function(p, FIRST_CALLER_TYPE + (int64_t)level, function);
}

/* Callers that lie outside a function which an event has opened are on the stack already. */
static size_t count_new_callers(struct paraver *p, const struct thread *thread)
{
    uint32_t innermost = p->tree.nodes.at[thread->functions].value;
    for (size_t level = 0; innermost != NO_ID && level < thread->callers.count; level++)
        if (frame_of_caller(p, thread, level) == innermost)
            return level + 1;
    return thread->callers.count;
}

uint32_t node_of_call(struct paraver *p, const struct thread *thread)
{
    uint32_t node = thread->functions;
    uint32_t details = NO_ID;
    for (size_t level = count_new_callers(p, thread); level-- > 0;) {
        uint32_t frame = frame_of_caller(p, thread, level);
        int64_t line = thread->callers.at[level].line;
        bool is_open = node == thread->functions && frame == p->tree.nodes.at[node].value;
        if (frame != NO_ID && !is_open)
            node = stack_tree_child(&p->tree, node, frame, details);
        if (frame != NO_ID || line >= FIRST_KNOWN_ADDRESS)
            details = details_of_line(p, FIRST_CALLER_LINE_TYPE + (int64_t)level, line);
    }
    return stack_tree_child(&p->tree, node, thread->entry.value, details);
}

/* Only the running state is useful work. infer/threads.c knows a thread's waits by their names. An
 * MPI state outside any call is a call that was not recorded. */
static const char *usual_state_name(int64_t state)
{
    static const char *const names[] = {[STATE_IDLE] = "Thread wait (idle)",
                                        [STATE_NOT_CREATED] = "Thread wait (idle)",
                                        [3] = GAP_NAME,
                                        [4] = GAP_NAME,
                                        [5] = "Thread wait (synchronisation)",
                                        [6] = GAP_NAME,
                                        [7] = "Thread wait (fork and join)",
                                        [8] = GAP_NAME,
                                        [9] = "Thread wait (blocked)",
                                        [10] = GAP_NAME,
                                        [11] = GAP_NAME,
                                        [12] = "I/O",
                                        [13] = GAP_NAME,
                                        [14] = GAP_NAME,
                                        [16] = GAP_NAME};
    return (uint64_t)state < COUNT_OF(names) ? names[state] : NULL;
}

static uint32_t frame_of_state(struct paraver *p, int64_t state)
{
    uint32_t *frame = pair_map_at_wide(&p->state_frames, (uint64_t)state);
    if (*frame != NO_ID)
        return *frame;
    const char *usual = usual_state_name(state);
    struct slice name = usual ? slice_of(usual) : label_of_state(&p->labels, state);
    char *number = text_printf("[state %" PRId64 "]", state);
    *frame = named_frame(p, name.length > 0 ? name : slice_of(number));
    memory_free(number);
    return *frame;
}

/* An OpenMP worker is in no state between its regions, as in other formats. */
static uint32_t frame_outside_calls(struct paraver *p, const struct thread *thread)
{
    if (thread->is_off)
        return named_frame(p, slice_of(GAP_NAME));
    if (thread->is_in_barrier && thread->state != STATE_RUNNING)
        return named_frame(p, slice_of("OpenMP barrier"));
    if (thread->state == STATE_RUNNING ||
        (thread->is_openmp_worker && thread->functions == STACK_ROOT))
        return NO_ID;
    return frame_of_state(p, thread->state);
}

uint32_t node_of_thread(struct paraver *p, const struct thread *thread)
{
    bool is_in_call = thread->entry.type != 0;
    uint32_t node = is_in_call ? thread->call_node : thread->functions;
    uint32_t frame = thread->is_flushing ? named_frame(p, slice_of(FLUSH_NAME))
                     : is_in_call        ? NO_ID
                                         : frame_outside_calls(p, thread);
    return frame == NO_ID ? node : stack_tree_child(&p->tree, node, frame, NO_ID);
}
