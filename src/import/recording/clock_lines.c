/* Puts all ranks on rank 0's clock, from the comparisons at the start and the end of the job. */
#include "import/recording/loader.h"

#include <math.h>

time_ns clock_line_apply(struct clock_line line, int64_t at)
{
    at = CLAMP(at, -LONGEST_RECORDED_TIME, LONGEST_RECORDED_TIME);
    time_ns drifted = line.drift == 0 ? 0 : llround(line.drift * (double)MAX(at - line.anchor, 0));
    time_ns moved = at + line.offset + drifted;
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

/* A job that states its origin has also given one comparison to all ranks that read one clock. */
void clock_lines_fit(struct recording_loader *l)
{
    struct pair_map first_on_clock = {0};
    const struct recorded_rank *first = NULL;
    time_ns origin = l->origin;
    ARRAY_EACH (rank, l->ranks) {
        if (!rank->file.is_known)
            continue;
        uint32_t *model = pair_map_at_wide(&first_on_clock, (uint64_t)rank->file.clock);
        *model = *model == NO_ID || rank->file.has_origin ? (uint32_t)(rank - l->ranks.at) : *model;
        rank->clock = own_line(&l->ranks.at[*model].file);
        first = first ? first : rank;
        l->has_separate_clocks |=
            rank->file.clock != first->file.clock || rank->clock.offset != first->clock.offset;
        time_ns start;
        if (l->origin == TIME_MAX && find_start(rank, &start))
            origin = MIN(origin, clock_line_apply(rank->clock, start));
    }
    ARRAY_EACH (rank, l->ranks)
        rank->clock.offset -= origin == TIME_MAX ? 0 : origin;
    pair_map_free(&first_on_clock);
}
