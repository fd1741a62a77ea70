/* Gives each line the time of the calls that it makes, and its share of its function's own time. */
#include "analysis/source/listing.h"

#include "analysis/diagnosis.h"
#include "model/query/time_by_value.h"
#include "model/query/track_walk.h"

#include <math.h>

/* A state counts for the line that calls it, and a function also for its first line. */
enum { AS_CALL, AS_FUNCTION, WAYS };

struct line_sum {
    double time, waiting;
    uint32_t open;             /* so that a recursive call counts once */
    const struct wait *latest; /* likewise */
};

struct measuring {
    const struct listing *listing;
    const struct selection *selection;
    struct line_sum *sums[WAYS]; /* by line */
};

static struct line_sum *sum_at(const struct measuring *m, int way, struct site site)
{
    return site.file == m->listing->file && site.line > 0 && site.line <= m->listing->lines.count
               ? &m->sums[way][site.line - 1]
               : NULL;
}

/* NULL if the state does not count for this file in that way. */
static struct line_sum *sum_of(const struct measuring *m, int way, struct state_ref state)
{
    const struct trace *trace = m->selection->trace;
    if (way == AS_CALL)
        return sum_at(m, way, site_stated_for(trace, state));
    const struct value *value = trace_value(trace, trace_state_value(trace, state));
    return sum_at(m, way, (struct site){.file = value->source_file, .line = value->source_line});
}

static void add_track(const struct measuring *m, uint32_t track)
{
    struct track_walk walk = track_walk_begin(m->selection, track);
    while (track_walk_next(&walk)) {
        for (int way = 0; way < WAYS; way++) {
            struct line_sum *sum = sum_of(m, way, walk.state);
            if (sum && !walk.opens)
                sum->open--;
            else if (sum && sum->open++ == 0)
                sum->time += (double)span_length(selection_clip(
                    m->selection, trace_state_span(m->selection->trace, walk.state)));
        }
    }
    track_walk_free(&walk);
}

static void add_wait(const struct measuring *m, const struct wait *wait)
{
    double time = (double)selection_wait_time(m->selection, wait);
    for (struct state_ref state = wait->call; time > 0 && state_exists(state);
         state = trace_state_parent(m->selection->trace, state)) {
        for (int way = 0; way < WAYS; way++) {
            struct line_sum *sum = sum_of(m, way, state);
            if (sum && sum->latest != wait) {
                sum->waiting += time;
                sum->latest = wait;
            }
        }
    }
}

static void add_samples(const struct measuring *m, struct shares own_times)
{
    const struct trace *trace = m->selection->trace;
    double *own = NEW(double, trace_value_count(trace));
    double *samples = NEW(double, trace_value_count(trace));
    ARRAY_EACH (share, own_times)
        own[share->value] = share->time;
    for (size_t i = 0; trace_sampled_line(trace, i); i++)
        samples[trace_value(trace, trace_sampled_line(trace, i)->function)->display_id] +=
            trace_sampled_line(trace, i)->count;
    for (size_t i = 0; trace_sampled_line(trace, i); i++) {
        struct sampled_line line = *trace_sampled_line(trace, i);
        struct stated_site site = trace_stated_site(trace, line.site);
        struct line_sum *sum = sum_at(
            m, AS_CALL, (struct site){.file = trace_name(trace, site.file), .line = site.line});
        uint32_t function = trace_value(trace, line.function)->display_id;
        if (sum && line.count > 0)
            sum->time += own[function] * line.count / samples[function];
    }
    memory_free(samples);
    memory_free(own);
}

void listing_measure(struct listing *listing, const struct waits *waits,
                     const struct selection *selection, struct watch *watch)
{
    const struct trace *trace = selection->trace;
    size_t count = listing->lines.count;
    struct measuring m = {
        listing, selection, {NEW(struct line_sum, count), NEW(struct line_sum, count)}};
    struct time_by_value *times = time_by_value_new(selection);
    for (uint32_t id = 0; count > 0 && id < trace_container_count(trace) &&
                          watch_report(watch, id, trace_container_count(trace));
         id++) {
        uint32_t track = time_by_value_lane_track(times, id);
        if (track == NO_ID)
            continue;
        add_track(&m, track);
        time_by_value_add_track(times, track, selection_clip(selection, trace->span));
        ARRAY_EACH (wait, waits->lanes[id].waits)
            add_wait(&m, wait);
    }
    add_samples(&m, time_by_value_take(times));
    for (size_t i = 0; i < count; i++) {
        struct listed_line *line = &listing->lines.at[i];
        line->begins_function = m.sums[AS_FUNCTION][i].time > 0;
        line->time = m.sums[line->begins_function][i].time;
        line->waiting = m.sums[line->begins_function][i].waiting;
        listing->longest = fmax(listing->longest, m.sums[AS_CALL][i].time);
    }
    time_by_value_free(times);
    for (int way = 0; way < WAYS; way++)
        memory_free(m.sums[way]);
}
