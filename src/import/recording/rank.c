/* Reads one rank: its threads' calls in the order of their ends, so that a request is posted before
 * any thread completes it, and the samples between them. */
#include "base/heap.h"
#include "base/text.h"
#include "import/producers/spelling.h"
#include "import/recording/mpi_calls.h"
#include "import/recording/samples.h"

enum { CALLS_PER_REPORT = 4096 };

/* A thread that makes no calls gets a lane once it has so many samples. */
enum { FEWEST_SAMPLES = 5 };

/* Polls that come this close to a rank's last sign of life were still going on. */
enum { LAST_MOMENTS_NS = 300000000 };

struct thread_lane {
    struct call_reader reader;
    struct lane_stack stack;
    uint32_t file, last_call; /* the latter is its node, or STACK_ROOT */
    struct span life;         /* up to the end of that call */
    bool has_begun, is_open;
};

struct rank_reader {
    struct recording_loader *loader;
    struct recorded_rank *rank;
    uint32_t number;
    ARRAY(struct thread_lane) threads;
    uint32_t lane_count;
    struct rank_stacks stacks;
    struct rank_samples samples;
    struct rank_calls calls;
    time_ns end, limit; /* of its life so far, and of what can be read of it */
    bool has_finalized;
};

static uint32_t add_lane(struct rank_reader *r, time_ns at)
{
    struct recording_loader *l = r->loader;
    uint32_t container = r->lane_count == 0 ? r->rank->container
                                            : builder_add_container(l->builder, slice_of(""), ROOT);
    char *name = r->lane_count == 0 ? text_printf(RANK_PREFIX "%u", r->number)
                                    : text_printf("thread %u", r->lane_count);
    struct record record = {.at = at,
                            .container = container,
                            .type = l->container_types[r->lane_count > 0],
                            .fields = NO_ID};
    builder_create_container(l->builder, record, slice_of(name),
                             r->lane_count++ == 0 ? r->rank->host : r->rank->container);
    builder_set_rank(l->builder, container, (int32_t)r->number);
    memory_free(name);
    return container;
}

static void begin_thread(struct rank_reader *r, struct thread_lane *thread, time_ns at)
{
    thread->has_begun = true;
    thread->life = (struct span){at, at};
    thread->stack = (struct lane_stack){&r->loader->stacks, add_lane(r, at), NO_ID, STACK_ROOT};
    tracker_add_thread(r->loader->tracker, r->number, thread->stack.container, thread->file);
}

static void compute_until(struct rank_reader *r, struct thread_lane *thread, time_ns at,
                          uint32_t next_call)
{
    struct gap gap = {{thread->life.to, at}, thread->last_call, next_call};
    if (!r->calls.is_paused && thread->last_call != STACK_ROOT)
        rank_samples_fill(&r->samples, &r->stacks, &thread->stack,
                          rank_samples_task(&r->samples, thread->reader.task), gap);
}

/* Polls with work between them are computing, and only their own time is a call. */
static void settle_polls(struct rank_reader *r, struct thread_lane *thread)
{
    struct recorded_call *call = &thread->reader.call;
    if (call->polls > 1 && call->running / (call->polls - 1) > LONGEST_SPIN_NS)
        call->span.from += CLAMP(call->running, 0, span_length(call->span));
    if (call_reader_is_at_end(&thread->reader) && !r->rank->file.has_exited &&
        call->span.to + LAST_MOMENTS_NS > r->samples.last_tick)
        call->outcome = CALL_OPEN;
}

/* A live job may have defined a frame after its rank's file was read. The rank is read up to there.
 */
static bool find_node(struct rank_reader *r, struct thread_lane *thread, uint32_t *node)
{
    const struct recorded_call *call = &thread->reader.call;
    if (call->outcome == SWITCHED_OFF || call->outcome == SWITCHED_ON)
        *node =
            stack_tree_child(&r->loader->stacks, STACK_ROOT,
                             stack_tree_call_value(&r->loader->stacks, slice_of(GAP_NAME)), NO_ID);
    else
        *node = rank_stacks_call(&r->stacks, call->frame);
    if (*node == NO_ID) {
        thread->reader.cursor.end = r->rank->file.cursor.end == END_CLOSED ? END_DAMAGED : END_OPEN;
        r->limit = MIN(r->limit, call->span.from);
    }
    return *node != NO_ID;
}

static void add_call(struct rank_reader *r, struct thread_lane *thread, uint32_t node)
{
    struct recorded_call *call = &thread->reader.call;
    if (!thread->has_begun)
        begin_thread(r, thread, call->span.from);
    if (call->outcome == CALL_POLLS)
        settle_polls(r, thread);
    compute_until(r, thread, call->span.from, node);
    if (call->outcome == SWITCHED_OFF || call->outcome == SWITCHED_ON) {
        ARRAY_EACH (each, r->threads)
            if (each->has_begun && !each->is_open && each->life.to <= call->span.from)
                lane_stack_move(&each->stack, call->outcome == SWITCHED_OFF ? node : STACK_ROOT,
                                each->life.to = call->span.from);
        rank_calls_switch(&r->calls, &thread->stack, call);
    } else {
        rank_calls_add(&r->calls, &thread->stack, node, call);
        r->has_finalized |= r->calls.base.operation == OP_FINALIZE && call->outcome == CALL_ENDED;
    }
    thread->is_open = call->outcome == CALL_OPEN && !r->calls.is_paused;
    thread->last_call = node;
    thread->life.to = call->span.to;
    if (!thread->is_open && !r->calls.is_paused && call->outcome != SWITCHED_ON)
        lane_stack_move(&thread->stack, r->loader->stacks.nodes.at[node].parent, call->span.to);
    r->end = MAX(r->end, call->span.to);
}

static time_ns due_time(const struct recorded_call *call)
{
    return call->outcome == CALL_OPEN ? TIME_MAX : call->span.to;
}

static bool report_progress(struct rank_reader *r)
{
    struct recording_loader *l = r->loader;
    uint64_t bytes = l->bytes_read;
    ARRAY_EACH (thread, r->threads)
        bytes += thread->reader.cursor.offset;
    l->is_stopped = !progress_report(
        l->progress, (struct progress_update){
                         .work = "Reading",
                         .fraction = MIN((double)bytes / (double)MAX(l->bytes_in_all, 1), 0.99),
                         .bytes = bytes});
    return !l->is_stopped;
}

static void read_calls(struct rank_reader *r)
{
    struct heap due = {0};
    for (uint32_t i = 0; i < r->threads.count; i++)
        if (call_reader_next(&r->threads.at[i].reader))
            heap_push(&due, (struct heap_item){
                                i == 0 ? TIME_MIN : due_time(&r->threads.at[i].reader.call), i});
    for (size_t count = 0;
         due.items.count > 0 && (count % CALLS_PER_REPORT != 0 || report_progress(r)); count++) {
        uint32_t i = due.items.at[0].id;
        struct thread_lane *thread = &r->threads.at[i];
        uint32_t node;
        bool is_known = find_node(r, thread, &node);
        if (is_known)
            add_call(r, thread, node);
        if (is_known && !thread->is_open && call_reader_next(&thread->reader))
            heap_replace_first(&due, (struct heap_item){due_time(&thread->reader.call), i});
        else
            heap_pop(&due);
    }
    ARRAY_FREE(due.items);
}

static void end_thread(struct rank_reader *r, struct thread_lane *thread)
{
    struct recording_loader *l = r->loader;
    struct sampled_task *task = rank_samples_task(&r->samples, thread->reader.task);
    time_ns end = MAX(r->end, thread->life.to);
    if (!thread->is_open && thread->life.to < end)
        compute_until(r, thread, end, thread->last_call);
    if (!thread->is_open)
        lane_stack_move(&thread->stack, STACK_ROOT, end);
    if (task && !task->has_lane)
        sampled_task_add_usage(l, task, thread->stack.container,
                               (struct span){thread->life.from, end});
    if (task)
        task->has_lane = true;
}

static void add_silent_thread(struct rank_reader *r, struct sampled_task *task)
{
    struct span life = {task->samples.at[0].at,
                        MIN(ARRAY_LAST(task->samples).at + r->samples.period, r->end)};
    if (life.from >= life.to || life.from < r->threads.at[0].life.from)
        return;
    struct lane_stack stack = {&r->loader->stacks, add_lane(r, life.from), NO_ID, STACK_ROOT};
    rank_samples_fill(&r->samples, &r->stacks, &stack, task,
                      (struct gap){life, STACK_ROOT, STACK_ROOT});
    lane_stack_move(&stack, STACK_ROOT, life.to);
    sampled_task_add_usage(r->loader, task, stack.container, life);
    builder_end_container(r->loader->builder, stack.container, life.to);
}

static void report_rank(struct rank_reader *r, enum anomaly_kind kind, const char *before,
                        const char *after)
{
    char *text = text_printf("%s rank %u %s", before, r->number, after);
    builder_add_problem(r->loader->builder,
                        (struct problem){.kind = kind,
                                         .origin = {r->rank->file_id, ORIGIN_FILE, 0},
                                         .text = text,
                                         .container = r->rank->container,
                                         .at = r->end});
    memory_free(text);
}

/* What follows a file that is cut off or a recording that stopped is unknown, and is no computing.
 */
static void settle_end(struct rank_reader *r)
{
    struct recording_loader *l = r->loader;
    const struct rank_file *file = &r->rank->file;
    bool is_whole = file->stop_reason == NO_ID && !cursor_fault(&file->cursor) && !l->is_stopped;
    ARRAY_EACH (thread, r->threads) {
        report_file(l, &thread->reader.cursor, thread->file, r->rank->container, thread->life.to);
        is_whole &= !cursor_fault(&thread->reader.cursor);
    }
    report_file(l, &file->cursor, r->rank->file_id, r->rank->container, r->end);
    if (is_whole && !r->has_finalized)
        r->end = MAX(r->end, MIN(r->samples.last_tick, r->limit));
    if (file->stop_reason != NO_ID) {
        char *reason = text_printf("ends early: %s", intern_get(&l->texts, file->stop_reason).at);
        report_rank(r, ANOMALY_TRUNCATED, "the recording of", reason);
        memory_free(reason);
    } else if (r->lane_count == 0 && is_whole) {
        report_rank(r, ANOMALY_MISSING_FILE, "the calls of", "are missing");
    }
    if (r->calls.has_foreign_peers)
        report_rank(r, ANOMALY_NOT_RECORDED, "the messages between",
                    "and the processes of another job are left out");
    l->is_unfinished |= !r->has_finalized;
}

static void end_lanes(struct rank_reader *r)
{
    if (r->lane_count == 0)
        add_lane(r, r->end);
    ARRAY_EACH (thread, r->threads)
        if (thread->has_begun)
            end_thread(r, thread);
    ARRAY_EACH (task, r->samples.tasks)
        if (!task->has_lane && task->samples.count >= FEWEST_SAMPLES && r->threads.count > 0)
            add_silent_thread(r, task);
    builder_end_container(r->loader->builder, r->rank->container, r->end);
}

void rank_read(struct recording_loader *l, uint32_t rank)
{
    struct recorded_rank *own = &l->ranks.at[rank];
    struct rank_reader r = {.loader = l,
                            .rank = own,
                            .number = rank,
                            .limit = TIME_MAX,
                            .stacks = rank_stacks_make(&l->frames, &own->file),
                            .samples = {.last_tick = TIME_MIN},
                            .calls = rank_calls_make(l, rank)};
    for (uint32_t i = 0; own->file.is_known && !l->is_stopped && i < own->call_files.count; i++)
        ARRAY_PUSH(r.threads,
                   (struct thread_lane){
                       .reader = {.cursor = cursor_open(memory_string(own->call_files.at[i])),
                                  .rank = own},
                       .file = own->file_id + 2 + i});
    if (r.threads.count > 0)
        r.samples = rank_samples_read(l, rank);
    read_calls(&r);
    settle_end(&r);
    end_lanes(&r);
    tracker_end_process(l->tracker, rank);
    ARRAY_EACH (thread, r.threads) {
        l->bytes_read += thread->reader.cursor.size;
        cursor_close(&thread->reader.cursor);
        ARRAY_FREE(thread->reader.call.records);
    }
    ARRAY_FREE(r.threads);
    rank_stacks_finish(&r.stacks);
    rank_samples_free(&r.samples);
    rank_calls_free(&r.calls);
}
