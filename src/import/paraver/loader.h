/* What the files of the Paraver importer share. docs/paraver.md says how a trace is read. */
#pragma once

#include "import/import.h"
#include "import/mpi/stack_tree.h"
#include "import/mpi/tracker.h"
#include "import/paraver/labels.h"
#include "import/text/source.h"

enum paraver_state {
    STATE_IDLE = 0,
    STATE_RUNNING = 1,
    STATE_NOT_CREATED = 2,
};

enum { HOST_TYPE, TASK_TYPE, THREAD_TYPE, CONTAINER_TYPES };

/* A task is a process. Those of all applications are numbered in a row, and that is their rank. */
struct task {
    uint32_t first_thread, thread_count;
    uint32_t application, node; /* the former counts from 0 */
};

struct application {
    uint32_t first_task, task_count;
};

/* The function and the line at one level of a call's stack, as Extrae numbers them. */
struct caller {
    int64_t function, line;
};

/* What the events at a call's entry say. They can be spread over several lines. */
struct entry {
    int64_t type; /* of the event that began the call, or 0 outside any */
    uint32_t value;
    int64_t communicator, sent, received;
    bool is_root;
};

/* A run of Tests or Iprobes that found nothing. Extrae writes no calls for them. */
struct polls {
    time_ns began, inside;
    int64_t count;
};

struct call {
    struct span span; /* it ends at TIME_MAX while the call is going on */
    struct state_ref state;
    uint16_t operation;
    bool has_end[2]; /* of a message, by side */
};

struct counter {
    uint32_t type, variable;
    time_ns read_at;
};

struct thread {
    uint32_t task;
    struct lane_stack stack; /* its container is NO_ID until the thread exists */
    time_ns now;             /* the instant whose records are being gathered */
    time_ns moved, last;     /* when its stack last changed, and the latest time of any record */
    bool is_unsettled;       /* the stack does not show all those records yet */

    int64_t state;
    time_ns state_ends;
    uint32_t functions; /* the node of the functions that events have opened */
    bool is_flushing, is_off, is_in_barrier, is_openmp_worker;

    struct entry entry;
    ARRAY(struct caller) callers; /* the nearest first */
    struct polls polls;
    uint32_t call_node; /* NO_ID until the call is on the stack */
    uint32_t functions_at_call;
    uint32_t
        below_callers; /* the same while the callers of the last call are on the stack, or NO_ID */
    ARRAY(struct call) calls;

    time_ns reading, earlier_reading; /* of its counters */
    ARRAY(struct counter) counters;
    size_t next_counter; /* they are read in the same order each time */
};

struct message {
    uint32_t threads[2]; /* by side */
    time_ns sent, posted, arrived;
    int64_t bytes, tag;
    uint32_t line;
};

struct listed_communicator {
    uint32_t first_member, member_count, first_group;
    uint32_t id; /* the builder's, or NO_ID until a call names it */
    bool is_in_rank_order;
};

enum event_kind {
    EVENT_IGNORED,
    EVENT_OF_USER,
    EVENT_COUNTER,
    EVENT_CALL,
    EVENT_CALLER,
    EVENT_CALLER_LINE,
    EVENT_SENT,
    EVENT_RECEIVED,
    EVENT_ROOT,
    EVENT_COMMUNICATOR,
    EVENT_POLLS,
    EVENT_POLL_TIME,
    EVENT_FUNCTION,
    EVENT_PARALLEL,
    EVENT_BARRIER,
    EVENT_FLUSH,
    EVENT_TRACING,
    EVENT_BURSTS,
};

struct event_type {
    enum event_kind kind;
    uint32_t type;          /* the builder's, of a counter or a user's event */
    struct pair_map values; /* the builder's ids for what its values stand for */
};

struct paraver {
    const struct import_options *options;
    struct builder *builder;
    struct tracker *tracker;
    struct labels labels;
    struct stack_tree tree;
    uint64_t line;

    enum time_unit unit;
    time_ns tick, duration, latest;
    int64_t most_ticks;
    uint32_t node_count;
    ARRAY(struct application) applications;
    ARRAY(struct task) tasks;
    ARRAY(struct thread) threads;
    uint32_t container_types[CONTAINER_TYPES];
    struct pair_map hosts; /* by node */

    ARRAY(struct listed_communicator) communicators;
    ARRAY(int32_t) members;
    struct pair_map communicator_of; /* by application and id */
    bool has_world, has_nested_calls, has_bursts;

    ARRAY(struct event_type) event_types;
    struct pair_map event_type_of; /* by its number */
    struct pair_map state_frames;  /* by state */

    ARRAY(struct message) messages; /* those that are not bound to their calls yet */
    uint32_t bound_count;
    size_t next_binding; /* the count of messages at which binding is tried again */
};

/* header.c: the text follows "#Paraver". */
bool header_read(struct paraver *p, struct slice text, struct error *err);

/* NULL if the header has no such thread. The numbers count from 1. */
struct thread *header_thread(const struct paraver *p, int64_t application, int64_t task,
                             int64_t thread);

/* communicators.c: both take the numbers of a line, and are false if those make no sense. */
bool communicator_define(struct paraver *p, const int64_t *fields, size_t count);
bool communicator_join(struct paraver *p, const int64_t *fields, size_t count);

/* NULL if it is not listed. */
const struct listed_communicator *communicator_use(struct paraver *p, const struct thread *thread,
                                                   int64_t id);

/* threads.c. A record's changes to a thread follow the first of these, which may move its time. */
void thread_advance(struct paraver *p, struct thread *thread, time_ns at);
void thread_set_state(struct paraver *p, struct thread *thread, struct span span, int64_t state);
void thread_enter_call(struct paraver *p, struct thread *thread, int64_t type, int64_t value);
void thread_leave_call(struct paraver *p, struct thread *thread);
void thread_settle(struct paraver *p, struct thread *thread);
void thread_finish(struct paraver *p, struct thread *thread);

enum { FIRST_CALLER_TYPE = 70000001, FIRST_CALLER_LINE_TYPE = 80000001, MOST_CALLERS = 100 };

/* frames.c: the states that numbers stand for. */
uint32_t frame_of_call(struct paraver *p, int64_t type, int64_t value);
uint32_t frame_of_function(struct paraver *p, int64_t type, int64_t value);

/* The node of the thread's call, below its callers. */
uint32_t node_of_call(struct paraver *p, const struct thread *thread);

/* The innermost node of all that the thread is in. */
uint32_t node_of_thread(struct paraver *p, const struct thread *thread);

/* events.c. The first is valid until it is called again. */
struct event_type *event_type_of(struct paraver *p, int64_t number);
void event_apply(struct paraver *p, struct thread *thread, int64_t type, int64_t value);

/* messages.c. Until the file has ended, only the messages whose calls have been read are bound. */
void messages_add(struct paraver *p, struct message message);
void messages_bind(struct paraver *p, bool has_ended);

/* numbers.c: for each line, the batch gets the count of its numbers, and then those. */
void numbers_add_line(struct batch *batch, struct slice line);
void numbers_prepare(struct batch *batch);

/* records.c: false, with a message, for a line that ends the load. */
bool record_read(struct paraver *p, const struct line *line, int64_t *fields, size_t count,
                 struct error *err);
