/* Puts all ranks on rank 0's clock, from the comparisons at the start and the end of the job. */
#include "import/recording/loader.h"

#include <math.h>

time_ns clock_line_apply(struct clock_line line, int64_t at)
{
    at = CLAMP(at, -LONGEST_RECORDED_TIME, LONGEST_RECORDED_TIME);
    time_ns moved =
        at + line.offset + (line.drift == 0 ? 0 : llround(line.drift * (double)(at - line.anchor)));
    return CLAMP(moved, -LONGEST_RECORDED_TIME, LONGEST_RECORDED_TIME);
}

static struct clock_line own_line(const struct rank_file *file)
{
    const struct clock_bounds *c = file->clocks;
    struct clock_line line = {0};
    if (file->clock_count > 0)
        line = (struct clock_line){.anchor = c[0].at, .offset = (c[0].least + c[0].most) / 2};
    if (file->clock_count > 1 && c[1].at > c[0].at)
        line.drift = CLAMP(((double)(c[1].least + c[1].most) / 2 - (double)line.offset) /
                               (double)(c[1].at - c[0].at),
                           -0.5, 0.5);
    return line;
}

/* A comparison is only as exact as its round trip was quick, so ranks that read one clock must not
 * each have a line of their own. They share one unless a comparison refutes that. */
static bool can_share(const struct recorded_rank *first, const struct rank_file *file)
{
    for (size_t i = 0; i < file->clock_count; i++) {
        struct clock_bounds own = file->clocks[i];
        time_ns offset = clock_line_apply(first->clock, own.at) - own.at;
        time_ns leeway = i < first->file.clock_count
                             ? first->file.clocks[i].most - first->file.clocks[i].least
                             : 0;
        if (offset < own.least - leeway || offset > own.most + leeway)
            return false;
    }
    return true;
}

/* The first call of any thread, by the rank's own clock. */
static bool find_start(const struct recorded_rank *rank, time_ns *start)
{
    if (rank->call_files.count == 0)
        return false;
    struct record_cursor cursor = cursor_open(memory_string(rank->call_files.at[0]));
    struct recorded record = {0};
    while (cursor_next(&cursor, &record) && record.kind != RECORD_ENTER)
        continue;
    cursor_close(&cursor);
    *start = record.numbers[0];
    return record.kind == RECORD_ENTER && cursor.end == END_NOT_YET;
}

void clock_lines_fit(struct recording_loader *l)
{
    struct pair_map first_on_clock = {0};
    time_ns earliest = TIME_MAX;
    ARRAY_EACH (rank, l->ranks) {
        if (!rank->file.is_known)
            continue;
        uint32_t *first = pair_map_at_wide(&first_on_clock, (uint64_t)rank->file.clock);
        bool shares = *first != NO_ID && can_share(&l->ranks.at[*first], &rank->file);
        rank->clock = shares ? l->ranks.at[*first].clock : own_line(&rank->file);
        l->has_separate_clocks |= !shares && earliest != TIME_MAX;
        *first = *first == NO_ID ? (uint32_t)(rank - l->ranks.at) : *first;
        time_ns start;
        if (find_start(rank, &start))
            earliest = MIN(earliest, clock_line_apply(rank->clock, start));
    }
    ARRAY_EACH (rank, l->ranks)
        rank->clock.offset -= earliest == TIME_MAX ? 0 : earliest;
    pair_map_free(&first_on_clock);
}
