#include "import/mpi/tracker_internal.h"

#include "model/subset.h"

struct tracker *tracker_new(struct tracker_setup setup)
{
    struct builder *builder = setup.builder;
    struct tracker *t = NEW(struct tracker, 1);
    *t = (struct tracker){.setup = setup, .builder = builder};
    t->message_type = builder_add_type(builder, TYPE_LINK, slice_of("message"), NO_RGB);
    t->transfer_type = builder_add_type(builder, TYPE_LINK, slice_of(ONE_SIDED_TYPE), NO_RGB);
    t->link_values[LINK_MESSAGE] =
        builder_add_value(builder, t->message_type, slice_of("PTP"), NO_RGB);
    t->link_values[LINK_PUT] =
        builder_add_value(builder, t->transfer_type, slice_of(ONE_SIDED_PUT), NO_RGB);
    t->link_values[LINK_GET] =
        builder_add_value(builder, t->transfer_type, slice_of(ONE_SIDED_GET), NO_RGB);
    if (setup.producer->omission)
        builder_describe_anomaly(builder, ANOMALY_NOT_RECORDED, setup.producer->omission);
    return t;
}

void tracker_add_process(struct tracker *tracker, struct tracked_process process)
{
    ARRAY_PUSH(tracker->processes, (struct process){.is = process,
                                                    .main = NO_ID,
                                                    .queue = NO_ID,
                                                    .last_send.call = NO_STATE,
                                                    .first_receive_in_doubt = SIZE_MAX});
    tracker->ranks += process.rank != NO_RANK;
}

void tracker_add_thread(struct tracker *tracker, uint32_t process, uint32_t container,
                        uint32_t file)
{
    while (tracker->threads.count <= container)
        ARRAY_PUSH(tracker->threads, (struct tracked_thread){.process = NO_ID});
    tracker->threads.at[container] = (struct tracked_thread){process, file};
    if (tracker->processes.at[process].main == NO_ID)
        tracker->processes.at[process].main = container;
}

void tracker_finish(struct tracker *tracker, bool was_stopped)
{
    tracker->was_stopped = was_stopped;
    pairing_match(tracker);
    open_calls_settle(tracker);
    pairing_make_links(tracker);
}

/* The ranks' last meetings are the same one only if all have had equally many. */
bool tracker_doubts_clocks(const struct tracker *tracker)
{
    struct span first = {TIME_MIN, TIME_MAX};
    struct span last = first;
    uint64_t fewest = UINT64_MAX;
    uint64_t most = 0;
    ARRAY_EACH (p, tracker->processes) {
        if (p->meeting_count == 0)
            continue;
        first = span_intersection(first, p->first_meeting);
        last = span_intersection(last, p->last_meeting);
        fewest = MIN(fewest, p->meeting_count);
        most = MAX(most, p->meeting_count);
    }
    return first.from > first.to || (last.from > last.to && fewest == most);
}

void tracker_free(struct tracker *tracker)
{
    if (!tracker)
        return;
    ARRAY_FREE(tracker->processes);
    ARRAY_FREE(tracker->threads);
    buffer_free(&tracker->text);
    memory_free(tracker);
}
