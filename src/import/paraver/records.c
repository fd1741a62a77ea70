/* Checks a record of the body, and hands it to whatever keeps its kind. */
#include "import/paraver/loader.h"

#include <ctype.h>
#include <inttypes.h>

enum { STATE_FIELDS = 7, EVENT_FIELDS = 7, MESSAGE_FIELDS = 14 };

static bool scale_time(struct paraver *p, int64_t *time, struct error *err)
{
    if (*time < 0 || *time > p->most_ticks)
        return error_set(err, "the time %" PRId64 " %s is negative or beyond the limit", *time,
                         time_unit_name(p->unit));
    *time *= p->tick;
    return true;
}

/* The numbers are a CPU, an application, a task and a thread. */
static struct thread *thread_in(struct paraver *p, const int64_t *fields)
{
    struct thread *thread = header_thread(p, fields[1], fields[2], fields[3]);
    if (!thread)
        builder_explain(p->builder, ANOMALY_UNKNOWN_RECORD, origin_line(0, p->line),
                        "the header has no thread %" PRId64 ".%" PRId64 ".%" PRId64
                        "; the record is skipped",
                        fields[1], fields[2], fields[3]);
    return thread;
}

/* An end of -1 says that the state never ends. */
static bool read_state(struct paraver *p, int64_t *fields, struct error *err)
{
    struct thread *thread = thread_in(p, fields);
    if (!scale_time(p, &fields[4], err) || (fields[5] != -1 && !scale_time(p, &fields[5], err)))
        return false;
    if (thread && fields[5] != -1 && fields[5] < fields[4])
        builder_explain(p->builder, ANOMALY_BAD_NUMBER, origin_line(0, p->line),
                        "the state ends before it begins; it is skipped");
    else if (thread)
        thread_set_state(p, thread, (struct span){fields[4], fields[5]}, fields[6]);
    p->latest = MAX(p->latest, fields[5]);
    return true;
}

static bool read_events(struct paraver *p, int64_t *fields, size_t count, struct error *err)
{
    struct thread *thread = thread_in(p, fields);
    if (!scale_time(p, &fields[4], err))
        return false;
    if (thread)
        thread_advance(p, thread, fields[4]);
    for (size_t i = 5; thread && i < count; i += 2)
        event_apply(p, thread, fields[i], fields[i + 1]);
    p->latest = MAX(p->latest, fields[4]);
    return true;
}

static bool read_message(struct paraver *p, int64_t *fields, struct error *err)
{
    struct thread *sender = thread_in(p, fields);
    struct thread *receiver = sender ? thread_in(p, fields + 6) : NULL;
    if (!scale_time(p, &fields[4], err) || !scale_time(p, &fields[10], err) ||
        !scale_time(p, &fields[11], err))
        return false;
    if (receiver)
        messages_add(p, (struct message){.threads = {(uint32_t)(sender - p->threads.at),
                                                     (uint32_t)(receiver - p->threads.at)},
                                         .sent = fields[4],
                                         .posted = fields[10],
                                         .arrived = fields[11],
                                         .bytes = fields[12] < 0 ? NO_NUMBER : fields[12],
                                         .tag = fields[13],
                                         .line = (uint32_t)MIN(p->line, UINT32_MAX)});
    return true;
}

static bool is_whole(char kind, size_t count)
{
    return kind == '1'   ? count >= STATE_FIELDS
           : kind == '2' ? count >= EVENT_FIELDS && count % 2 == 1
           : kind == '3' ? count >= MESSAGE_FIELDS
                         : true;
}

/* A last line without its newline may be cut inside a number, unless the trace is over by then. */
static bool may_be_cut(const struct paraver *p, const struct line *line, char kind,
                       const int64_t *fields, size_t count)
{
    size_t time = kind == '1' ? 5 : 4;
    return !line->terminated && p->latest < p->duration &&
           !(count > time && fields[time] >= p->duration / p->tick);
}

/* Paraver itself skips the records of kind 4, which old tracers wrote for collectives. */
bool record_read(struct paraver *p, const struct line *line, int64_t *fields, size_t count,
                 struct error *err)
{
    struct slice text = slice_trimmed(line->text);
    if (text.length == 0 || text.at[0] == '#')
        return true;
    char kind = (char)tolower((unsigned char)text.at[0]);
    bool is_known = (kind >= '1' && kind <= '4') || kind == 'c' || kind == 'i';
    bool is_split = is_known && count > 0;
    p->line = line->number;
    builder_at(p->builder, origin_line(0, line->number));
    if (!is_split || !is_whole(kind, count) || may_be_cut(p, line, kind, fields, count))
        builder_note(p->builder, !line->terminated ? ANOMALY_TRUNCATED
                                 : !is_known       ? ANOMALY_UNKNOWN_RECORD
                                 : !is_split       ? ANOMALY_BAD_NUMBER
                                                   : ANOMALY_SHORT_RECORD);
    else if (kind == '1')
        return read_state(p, fields, err);
    else if (kind == '2')
        return read_events(p, fields, count, err);
    else if (kind == '3')
        return read_message(p, fields, err);
    else if (kind != '4' &&
             !(kind == 'c' ? communicator_define : communicator_join)(p, fields, count))
        builder_note(p->builder, ANOMALY_BAD_DEFINITION);
    return true;
}
