#include "recording/rank_file.h"

#include "base/id.h"
#include "base/numeric.h"

struct rank_reading {
    struct rank_file file;
    struct intern *texts;
    ARRAY(uint32_t) modules;
};

static bool is_time(int64_t number)
{
    return number > -LONGEST_RECORDED_TIME && number < LONGEST_RECORDED_TIME;
}

static bool add_frame(struct rank_reading *r, const struct recorded *record)
{
    const int64_t *n = record->numbers;
    struct recorded_frame frame = {.kind = record->kind, .caller = (uint32_t)n[0], .text = NO_ID};
    if ((uint64_t)n[0] > r->file.frames.count ||
        (record->kind == RECORD_FRAME && (uint64_t)n[1] > r->modules.count))
        return false;
    if (record->kind != RECORD_FRAME)
        frame.text = intern_add(r->texts, record->text);
    else if (n[1] != NO_MODULE && r->modules.at)
        frame.text = r->modules.at[n[1] - 1];
    if (record->kind == RECORD_FRAME)
        frame.offset = (uint64_t)n[2];
    if (record->kind == RECORD_SCRIPT_FRAME) {
        frame.line = (uint32_t)CLAMP(n[1], 0, INT32_MAX);
        frame.first_line = (uint32_t)CLAMP(n[2], 0, INT32_MAX);
    }
    ARRAY_PUSH(r->file.frames, frame);
    return true;
}

static bool identify(struct rank_reading *r, const struct recorded *record)
{
    const int64_t *n = record->numbers;
    struct rank_file *file = &r->file;
    if (file->is_known || n[0] < 0 || n[0] >= n[1] || n[6] < 0 || !is_time(n[6]))
        return false;
    file->rank = n[0];
    file->ranks = n[1];
    file->job = n[2];
    file->clock = n[3];
    file->world = n[4];
    file->self = n[5];
    file->sampling_period = n[6];
    file->host = intern_add(r->texts, record->text);
    return file->is_known = true;
}

/* False if the record cannot be right. */
static bool apply(struct rank_reading *r, const struct recorded *record)
{
    const int64_t *n = record->numbers;
    struct rank_file *file = &r->file;
    switch (record->kind) {
    case RECORD_RANK:
        return identify(r, record);
    case RECORD_CLOCK:
        if (file->clock_count == COUNT_OF(file->clocks) || !is_time(n[0]) || !is_time(n[1]) ||
            !is_time(n[2]))
            return false;
        file->clocks[file->clock_count++] = (struct clock_bounds){n[0], n[1], n[2]};
        return true;
    case RECORD_MODULE:
        ARRAY_PUSH(r->modules, intern_add(r->texts, record->text));
        return true;
    case RECORD_FRAME:
    case RECORD_SCRIPT_FRAME:
    case RECORD_CALL_FRAME:
        return add_frame(r, record);
    case RECORD_STOPPED:
        file->stop_reason = intern_add(r->texts, record->text);
        return true;
    case RECORD_ORIGIN:
        file->origin = n[0];
        return file->has_origin = is_time(n[0]);
    case RECORD_EXIT:
        return file->has_exited = true;
    default:
        return false;
    }
}

struct rank_file rank_file_read(const char *path, struct intern *texts)
{
    struct rank_reading r = {
        .file = {.stop_reason = NO_ID, .cursor = cursor_open(memory_string(path))}, .texts = texts};
    for (struct recorded record; cursor_next(&r.file.cursor, &record);)
        if (!apply(&r, &record))
            r.file.cursor.end = END_DAMAGED;
    cursor_close(&r.file.cursor);
    ARRAY_FREE(r.modules);
    return r.file;
}

void rank_file_free(struct rank_file *file)
{
    ARRAY_FREE(file->frames);
}
