#include "model/lanes/mapped_file.h"

#include "base/text.h"

#include <math.h>

/* The header mostly proves it, and the rows need not be read. */
static bool lies_within(const struct block *block, int id, int64_t lowest, int64_t highest)
{
    struct block_column column = block_column(block, id);
    int64_t base = (int64_t)column.base;
    if (base < lowest || base > highest)
        return false;
    uint64_t room = (uint64_t)highest - column.base;
    uint64_t largest = 0;
    column.base = 0;
    for (size_t row = 0; column.mask > room && row < block->rows; row++)
        largest = MAX(largest, (uint64_t)column_get(column, row));
    return largest <= room;
}

static bool are_ids(const struct block *block, int column, size_t count)
{
    return lies_within(block, column, 0, (int64_t)count - 1);
}

static bool are_optional_ids(const struct block *block, int column, size_t count)
{
    return lies_within(block, column, -1, (int64_t)count - 1);
}

/* The first column is a time that never goes back, between this block's summary and the next. */
static bool is_in_order(const struct table *table, size_t number, const struct block *block)
{
    struct block_column times = block_column(block, 0);
    time_ns last = table->summaries[number].first;
    bool is_sorted = lies_within(block, 0, TIME_MIN, TIME_MAX) && column_get(times, 0) == last;
    for (size_t row = 1; row < block->rows; row++) {
        is_sorted &= column_get(times, row) >= last;
        last = column_get(times, row);
    }
    return is_sorted &&
           (number + 1 == table_block_count(table) || last <= table->summaries[number + 1].first);
}

static bool states_follow_each_other(const struct table *table, size_t number,
                                     const struct block *block)
{
    struct block_column starts = block_column(block, STATE_START);
    struct block_column lengths = block_column(block, STATE_LENGTH);
    struct block_summary summary = table->summaries[number];
    time_ns end = summary.first;
    for (size_t row = 0; row < block->rows; row++) {
        time_ns start = column_get(starts, row);
        time_ns length = column_get(lengths, row);
        if (start < end || start > TIME_MAX || length < 0 || length > TIME_MAX - start)
            return false;
        end = start + length;
    }
    return column_get(starts, 0) == summary.first && end == summary.reach.to &&
           (number + 1 == table_block_count(table) || end <= table->summaries[number + 1].first);
}

static bool has_sound_totals(const struct level *level, const struct block *block)
{
    struct slice extra = block_extra(block);
    bool is_sound =
        extra.length % sizeof(time_ns) == 0 && extra.length / sizeof(time_ns) <= level->paths.count;
    for (size_t path = 0; is_sound && path < extra.length / sizeof(time_ns); path++)
        is_sound = ((const uint64_t *)(const void *)extra.at)[path] <=
                   (uint64_t)level->paths.at[path].time;
    return is_sound;
}

static bool states_fit(const struct trace *trace, const struct level *level, size_t number,
                       const struct block *block)
{
    const struct track *track = trace_track(trace, level->track);
    size_t outer =
        level->depth > 0 ? level_count(trace_level(trace, track->levels.at[level->depth - 1])) : 1;
    size_t sets = trace->fields.sets.ends.count;
    return states_follow_each_other(&level->states, number, block) &&
           are_ids(block, STATE_PATH, level->paths.count) && are_ids(block, STATE_PARENT, outer) &&
           are_optional_ids(block, STATE_OPENING, sets) &&
           are_optional_ids(block, STATE_CLOSING, sets) &&
           are_optional_ids(block, STATE_DETAILS, trace->mpi->details.count) &&
           has_sound_totals(level, block);
}

bool state_is_in_trace(const struct trace *trace, struct state_ref state)
{
    return !state_exists(state) || (state.level < trace->levels.count &&
                                    state.index < level_count(trace_level(trace, state.level)));
}

static bool half_fits(const struct trace *trace, const struct link_half *half)
{
    return half->at >= TIME_MIN && half->at <= TIME_MAX && half->label < trace->labels.count &&
           (half->container == NO_ID || half->container < trace->containers.count) &&
           state_is_in_trace(trace, half->state) &&
           (!state_exists(half->state) ||
            trace_level_container(trace, half->state.level) == half->container);
}

static bool links_fit(const struct trace *trace, const struct block *block, struct span reach)
{
    bool fit = lies_within(block, LINK_SENT, TIME_MIN, TIME_MAX) &&
               are_optional_ids(block, LINK_KEY, trace->keys.ends.count);
    for (size_t row = 0; fit && row < block->rows; row++) {
        time_ns sent = block_get(block, row, LINK_SENT);
        time_ns flight = block_get(block, row, LINK_FLIGHT);
        if (flight < TIME_MIN - sent || flight > TIME_MAX - sent)
            return false;
        struct link link = link_in(block, row);
        fit = half_fits(trace, &link.half[SEND]) && half_fits(trace, &link.half[RECEIVE]) &&
              (link_has(&link, SEND) || link_has(&link, RECEIVE)) &&
              reach.from <= link_span(&link).from && link_span(&link).to <= reach.to;
    }
    return fit;
}

static bool requests_fit(const struct trace *trace, const struct block *block)
{
    bool fit = true;
    for (size_t row = 0; fit && row < block->rows; row++) {
        struct request_row request;
        block_read_row(block, &request_layout, row, &request);
        fit = state_is_in_trace(trace, request.other_call);
    }
    return fit;
}

static bool steps_fit(const struct trace *trace, const struct block *block)
{
    bool fit = true;
    for (size_t row = 0; fit && row < block->rows; row++) {
        struct step step;
        block_read_row(block, &step_layout, row, &step);
        fit = isfinite(step.value) &&
              (step.fields == NO_ID || step.fields < trace->fields.sets.ends.count);
    }
    return fit;
}

static bool texts_are_clean(const struct block *block)
{
    bool are_clean = text_block_is_sound(block);
    for (size_t row = 0; are_clean && row < block->rows; row++)
        are_clean = text_is_clean(text_in_block(block, row));
    return are_clean;
}

static bool set_fits(const struct field_store *fields, struct slice set)
{
    uint32_t schema;
    if (set.length < sizeof schema)
        return false;
    memcpy(&schema, set.at, sizeof schema);
    set = slice_from(set, sizeof schema);
    bool fits = schema < fields->schemas.count;
    for (size_t i = 0; fits && i < fields->schemas.at[schema].columns.count; i++)
        fits = set.length > 0 && text_is_clean(slice_take_until(&set, '\0'));
    return fits;
}

static bool sets_fit(const struct trace *trace, const struct block *block)
{
    bool fit = text_block_is_sound(block);
    for (size_t row = 0; fit && row < block->rows; row++)
        fit = set_fits(&trace->fields, text_in_block(block, row));
    return fit;
}

bool block_fits_trace(const struct trace *trace, struct listed_table listed, size_t number,
                      const struct block *block)
{
    switch (listed.kind) {
    case TABLE_OF_STATES:
        return states_fit(trace, trace_level(trace, listed.owner), number, block);
    case TABLE_OF_EVENTS:
        return is_in_order(listed.table, number, block) && are_ids(block, 1, trace->values.count) &&
               are_optional_ids(block, 2, trace->fields.sets.ends.count);
    case TABLE_OF_STEPS:
        return is_in_order(listed.table, number, block) && steps_fit(trace, block);
    case TABLE_OF_LINKS:
        return links_fit(trace, block, listed.table->summaries[number].reach);
    case TABLE_OF_HALVES:
        return is_in_order(listed.table, number, block) &&
               are_ids(block, HALF_LINK, trace->links.count);
    case TABLE_OF_REQUESTS:
        return requests_fit(trace, block);
    case TABLE_OF_KEYS:
        return texts_are_clean(block);
    case TABLE_OF_FIELDS:
        return sets_fit(trace, block);
    }
    return false;
}
