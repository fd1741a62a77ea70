#include "ui/state/overall_mix.h"

/* A draft goes by one lane in so many. It is a prime, since ranks lie in grids. */
enum { DRAFT_STRIDE = 17 };

/* The parts do not depend on the number of threads, so neither does the rounding of the sums. */
enum { LANES_PER_PART = 128 };

struct adding {
    const struct filtered_trace *filtered;
    struct span window;
    id_list tracks;
    struct mix *parts;
};

static void add_up_part(void *context, struct time_by_value *times, size_t part)
{
    const struct adding *a = context;
    for (size_t i = part * LANES_PER_PART; i < MIN((part + 1) * LANES_PER_PART, a->tracks.count);
         i++)
        time_by_value_add_track(times, a->tracks.at[i], a->window);
    a->parts[part] = mix_sorted_copy((struct mix){.shares = time_by_value_take(times)});
}

static struct mix add_up(struct adding *a, double total)
{
    struct time_by_value *times = a->filtered->times;
    size_t parts = (a->tracks.count + LANES_PER_PART - 1) / LANES_PER_PART;
    a->parts = NEW(struct mix, parts);
    time_by_value_each(times, parts, 4 * a->tracks.count, add_up_part, a);
    for (struct mix *part = a->parts; part < a->parts + parts; part++) {
        ARRAY_EACH (share, part->shares)
            time_by_value_add_share(times, *share);
        mix_free(part);
    }
    memory_free(a->parts);
    return mix_sorted_copy(filtered_trace_take_mix(a->filtered, total));
}

/* As in the profile, a state's share is one of the lanes that have its type. */
void overall_mix_need(struct overall_mix *overall, const struct filtered_trace *filtered,
                      const struct rows *rows, struct span window, bool may_draft)
{
    const struct trace *trace = filtered->selection->trace;
    if (overall->lives && overall->window.from == window.from && overall->window.to == window.to &&
        (may_draft || !overall->is_draft))
        return;
    overall_mix_clear(overall);
    *overall = (struct overall_mix){
        .lives = NEW(double, trace_type_count(trace)), .window = window, .is_draft = may_draft};
    struct adding adding = {.filtered = filtered, .window = window};
    double total = 0;
    for (uint32_t position = 0; position < trace_container_count(trace);
         position += may_draft ? DRAFT_STRIDE : 1) {
        struct lane_source source = filtered->sources[position];
        if (source.track == NO_ID || rows->row_of[trace_container_at(trace, position)] == NO_ID)
            continue;
        double alive = (double)span_length(span_clip(source.life, window));
        ARRAY_PUSH(adding.tracks, source.track);
        overall->lives[trace_track(trace, source.track)->type] += alive;
        total += alive;
    }
    overall->mix = add_up(&adding, total);
    ARRAY_FREE(adding.tracks);
}

void overall_mix_clear(struct overall_mix *overall)
{
    mix_free(&overall->mix);
    memory_free(overall->lives);
    *overall = (struct overall_mix){0};
}
