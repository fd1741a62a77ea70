/* A sample stands for the time around it. Most gaps between calls are shorter than the period, and
 * get no sample. Such a gap takes the last sample of a gap between the same two places, so each
 * function's total comes out right, though any one gap may not. */
#include "import/recording/samples.h"

#include "base/text.h"

#include <math.h>

/* Further than so many periods from a sample, a thread was asleep, in the kernel or off its core.
 */
enum { REACH = 2 };

struct sampled_task *rank_samples_task(const struct rank_samples *samples, int64_t id)
{
    uint32_t index = pair_map_get(&samples->task_of, (uint32_t)id, 0);
    return index == NO_ID ? NULL : &samples->tasks.at[index];
}

struct sample_reading {
    struct rank_samples *samples;
    struct clock_line clock;
    int64_t tick, earlier_tick;
};

static void add_usage(const struct sample_reading *r, struct sampled_task *task,
                      const int64_t *times)
{
    struct core_usage usage = {
        .span = {clock_line_apply(r->clock, r->earlier_tick), r->samples->last_tick}};
    for (int i = 0; i < 2; i++)
        usage.shares[i] =
            CLAMP(round(100 * (double)times[i] / (double)(r->tick - r->earlier_tick)) / 100, 0, 1);
    if (r->earlier_tick > 0 && r->tick > r->earlier_tick)
        ARRAY_PUSH(task->usage, usage);
}

/* False if the record cannot be right. */
static bool apply(struct sample_reading *r, const struct recorded *record)
{
    const int64_t *n = record->numbers;
    struct rank_samples *samples = r->samples;
    struct sampled_task *task = rank_samples_task(samples, n[0]);
    if (record->kind == RECORD_TICK && n[0] >= 0 && n[0] < LONGEST_RECORDED_TIME - r->tick) {
        r->earlier_tick = r->tick;
        samples->last_tick = clock_line_apply(r->clock, r->tick += n[0]);
    } else if (record->kind == RECORD_TASK) {
        *pair_map_at(&samples->task_of, (uint32_t)n[0], 0) = (uint32_t)samples->tasks.count;
        ARRAY_PUSH(samples->tasks, (struct sampled_task){0});
    } else if (record->kind == RECORD_SAMPLE && task) {
        time_ns at = clock_line_apply(
            r->clock, r->tick - CLAMP(n[1], -LONGEST_RECORDED_TIME, LONGEST_RECORDED_TIME));
        if (task->samples.count == 0 || at > ARRAY_LAST(task->samples).at)
            ARRAY_PUSH(task->samples, (struct timed_sample){at, (uint32_t)n[2]});
    } else if (record->kind == RECORD_USAGE && task) {
        add_usage(r, task, n + 1);
    } else {
        return false;
    }
    return true;
}

struct rank_samples rank_samples_read(struct recording_loader *l, uint32_t rank)
{
    const struct recorded_rank *own = &l->ranks.at[rank];
    struct rank_samples samples = {.last_tick = TIME_MIN, .period = own->file.sampling_period};
    struct sample_reading r = {.samples = &samples, .clock = own->clock};
    struct record_cursor cursor =
        cursor_open(text_printf("%s/%u" SAMPLES_EXTENSION, l->folder, rank));
    for (struct recorded record; cursor_next(&cursor, &record);)
        if (!apply(&r, &record))
            cursor.end = END_DAMAGED;
    if (cursor.end != END_UNREADABLE || own->file.sampling_period > 0)
        report_file(l, &cursor, own->file_id + 1, own->container, MAX(samples.last_tick, 0));
    cursor_close(&cursor);
    return samples;
}

void rank_samples_free(struct rank_samples *samples)
{
    ARRAY_EACH (task, samples->tasks) {
        ARRAY_FREE(task->samples);
        ARRAY_FREE(task->usage);
    }
    ARRAY_FREE(samples->tasks);
    ARRAY_FREE(samples->gap_kinds);
    pair_map_free(&samples->task_of);
    pair_map_free(&samples->held);
    pair_map_free(&samples->placed);
}

static uint32_t kind_of(struct rank_samples *samples, struct gap gap, uint32_t common)
{
    uint32_t *kind = pair_map_at(&samples->held, gap.before, gap.after);
    if (*kind == NO_ID) {
        *kind = (uint32_t)samples->gap_kinds.count;
        ARRAY_PUSH(samples->gap_kinds, common);
    }
    return *kind;
}

void rank_samples_fill(struct rank_samples *samples, struct rank_stacks *stacks,
                       struct lane_stack *lane, struct sampled_task *task, struct gap gap)
{
    const struct stack_node *nodes = stacks->table->tree->nodes.at;
    uint32_t before = nodes[gap.before].parent;
    uint32_t after = nodes[gap.after].parent;
    uint32_t common = stack_tree_common(stacks->table->tree, before, after);
    if (!task || task->samples.count == 0) {
        lane_stack_move(lane, common, gap.span.from);
        return;
    }
    const struct timed_sample *all = task->samples.at;
    uint32_t kind = kind_of(samples, gap, common);
    time_ns reach = REACH * samples->period;
    time_ns covered = gap.span.from;
    while (task->next < task->samples.count && all[task->next].at < gap.span.from)
        task->next++;
    for (; task->next < task->samples.count && all[task->next].at < gap.span.to; task->next++) {
        struct timed_sample sample = all[task->next];
        uint32_t *node = pair_map_at(&samples->placed, kind, sample.frame);
        *node = *node == NO_ID ? rank_stacks_sample(stacks, sample.frame, before, after) : *node;
        rank_stacks_count_sample(stacks, sample.frame);
        if (sample.at - reach > covered)
            lane_stack_move(lane, common, covered);
        lane_stack_move(lane, samples->gap_kinds.at[kind] = *node, MAX(covered, sample.at - reach));
        bool is_last =
            task->next + 1 == task->samples.count || all[task->next + 1].at >= gap.span.to;
        covered = MIN(sample.at + reach,
                      is_last ? gap.span.to
                              : span_middle((struct span){sample.at, all[task->next + 1].at}));
    }
    bool is_unsampled = covered == gap.span.from && span_length(gap.span) <= reach;
    if (covered < gap.span.to || is_unsampled)
        lane_stack_move(lane, is_unsampled ? samples->gap_kinds.at[kind] : common, covered);
}

/* A tick that says nothing of a thread found it asleep. */
void sampled_task_add_usage(struct recording_loader *l, const struct sampled_task *task,
                            uint32_t container, struct span life)
{
    for (int i = 0; i < 2; i++) {
        struct record record = {.container = container, .type = l->core_types[i], .fields = NO_ID};
        double last = -1;
        ARRAY_EACH (usage, task->usage) {
            record.at = MAX(usage->span.from, life.from);
            if (record.at < life.to && usage->shares[i] != last)
                builder_change_variable(l->builder, record, last = usage->shares[i], false);
            record.at = MAX(usage->span.to, life.from);
            if (record.at < life.to && last != 0 && usage < &ARRAY_LAST(task->usage) &&
                usage[1].span.from > usage->span.to)
                builder_change_variable(l->builder, record, last = 0, false);
        }
    }
}
