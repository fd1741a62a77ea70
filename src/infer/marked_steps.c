/* The iterations that the user marks with --step. */
#include "infer/loops.h"

#include "base/pair_map.h"
#include "model/query/interval_set.h"
#include "model/query/site.h"

/* A function is also found by the line that calls it. */
static bool is_mark(const struct trace *trace, const struct filter *filter, struct state_ref state)
{
    const char *name = trace_value(trace, trace_state_value(trace, state))->name;
    struct error ignored;
    return site_match(filter, name, site_of(trace, state), &ignored) == SITE_MATCH_WANTED ||
           site_match(filter, name, site_stated_for(trace, state), &ignored) == SITE_MATCH_WANTED;
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct span *)left)->from, ((const struct span *)right)->from);
}

static span_list find_marks(const struct trace *trace, uint32_t container,
                            const struct filter *filter)
{
    const struct container *own = trace_container(trace, container);
    span_list marks = {0};
    ARRAY_EACH (id, trace_track(trace, own->tracks.at[0])->levels) {
        const struct level *level = trace_level(trace, *id);
        struct pair_map known = {0};
        for (struct state_ref state = {*id, 0}; state.index < level_count(level); state.index++) {
            uint32_t *is_found = pair_map_at(&known, level_state_path(level, state.index),
                                             site_shared_id(trace, state));
            *is_found = *is_found == NO_ID ? is_mark(trace, filter, state) : *is_found;
            if (*is_found)
                ARRAY_PUSH(marks, level_span(level, state.index));
        }
        pair_map_free(&known);
    }
    ARRAY_SORT(marks, compare_starts);
    return marks;
}

/* Marks inside each other are one. So are short ones that follow each other at once, as in a loop
 * over neighbours. */
static void join_marks(span_list *marks)
{
    enum { PARTS_OF_MEAN_GAP = 10 };
    double gaps = 0;
    size_t kept = 0;
    for (size_t i = 1; i < marks->count; i++)
        gaps += (double)MAX(marks->at[i].from - marks->at[i - 1].to, 0);
    bool has_gaps = marks->count > 1 &&
                    gaps * PARTS_OF_MEAN_GAP > (double)(ARRAY_LAST(*marks).to - marks->at[0].from);
    double least = has_gaps ? gaps / (double)marks->count / PARTS_OF_MEAN_GAP : 0;
    ARRAY_EACH (mark, *marks) {
        if (kept > 0 && (double)(mark->from - marks->at[kept - 1].to) < least)
            marks->at[kept - 1] = span_union(marks->at[kept - 1], *mark);
        else
            marks->at[kept++] = *mark;
    }
    marks->count = kept;
}

/* A mark begins its step, unless too little of the run is left after the last one. */
edge_list marked_steps(const struct trace *trace, uint32_t container, const struct filter *filter)
{
    struct span life = trace_container(trace, container)->life;
    span_list marks = find_marks(trace, container, filter);
    edge_list edges = {0};
    join_marks(&marks);
    if (marks.count > 1) {
        struct span first = marks.at[0];
        struct span last = ARRAY_LAST(marks);
        time_ns gap = last.from - marks.at[marks.count - 2].to;
        bool ends_step = life.to - last.to < gap / 2;
        if (ends_step)
            ARRAY_PUSH(edges,
                       first.from - MIN(marks.at[1].from - first.to, first.from - life.from));
        ARRAY_EACH (mark, marks)
            ARRAY_PUSH(edges, ends_step ? mark->to : mark->from);
        if (!ends_step)
            ARRAY_PUSH(edges, last.to + MIN(gap, life.to - last.to));
    }
    ARRAY_FREE(marks);
    return edges;
}
