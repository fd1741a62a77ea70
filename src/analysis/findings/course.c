#include "analysis/findings/course.h"

#include "base/search.h"

static void add_phase(struct course *course, const struct search *s, size_t phase)
{
    const struct unevenness *u = s->unevenness;
    const struct phase_figures *own = &u->figures[phase];
    const struct iterations *iterations = &s->graph->facts->iterations;
    struct stint stint = u->phases->stints.at[own->leader];
    struct span span = span_clip(stint_span(s->graph, stint), s->account->focus);
    double third = 3 * (double)(span_middle(span) - s->account->focus.from) / s->length;
    course->span = course->phases++ > 0 ? span_union(course->span, span) : span;
    course->own += u->loads[own->leader];
    course->mean += own->mean;
    course->others += own->median;
    course->early += third < 1 ? own->loss : 0;
    course->late += third >= 2 ? own->loss : 0;
    course->is_coarse |= u->phases->kinds.at[u->phases->list.at[phase].kind].joins_teams;
    if (iterations->count == 0)
        return;
    const time_ns *edges = iteration_edges(iterations, search_lane(s, stint.rank));
    time_ns at =
        span_middle(waits_longest_rank_computing(s->waits, search_lane(s, stint.rank), span).span);
    size_t passed = search_column(edges, iterations->count + 1, at);
    course->is_coarse |= search_column(edges, iterations->count + 1, span.to) >
                         search_column(edges, iterations->count + 1, span.from) + 2;
    if (passed == 0 || passed > iterations->count)
        course->outside[passed > 0] += own->loss;
    else
        ARRAY_PUSH(course->iterations, (uint32_t)passed - 1);
}

struct course course_of(const struct search *s, struct excess excess)
{
    const struct unevenness *u = s->unevenness;
    struct course course = {0};
    double least = excess_by_chance(u, excess);
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        double loss = excess_in(u, excess, id);
        course.loss += loss;
        course.largest = fmax(course.largest, loss);
        if (loss > least)
            add_phase(&course, s, id);
    }
    size_t kept = 0;
    ARRAY_SORT(course.iterations, compare_ids);
    ARRAY_EACH (iteration, course.iterations)
        if (kept == 0 || course.iterations.at[kept - 1] != *iteration)
            course.iterations.at[kept++] = *iteration;
    course.iterations.count = kept;
    return course;
}

static void add_iterations(struct finding *finding, const id_list *iterations, size_t in_focus)
{
    struct buffer list = {0};
    finding->iterations = *iterations;
    ARRAY_UNSHARE(finding->iterations);
    finding->kind = iterations->count == 1 ? FINDING_STALL : FINDING_SLOW_PHASE;
    add_number_list(&list, iterations);
    if (list.length <= LONGEST_LIST)
        buffer_printf(&finding->text, " in iteration%s %s", iterations->count == 1 ? "" : "s",
                      buffer_text(&list));
    else
        buffer_printf(&finding->text, " in %zu of %zu iterations", iterations->count, in_focus);
    buffer_free(&list);
}

void add_when(struct finding *finding, const struct search *s, const struct course *course)
{
    const struct iterations *iterations = &s->graph->facts->iterations;
    size_t in_focus = 0;
    for (uint32_t k = 0; k < iterations->count; k++)
        in_focus += spans_meet(iteration_of_run(iterations, k), s->account->focus);
    if (course->is_coarse)
        return;
    if (course_is_outside_loop(course)) {
        finding->kind = FINDING_SLOW_PHASE;
        buffer_add_text(&finding->text, course->outside[0] > course->outside[1]
                                            ? " before the first iteration"
                                            : " after the last iteration");
    } else if (course->iterations.count > 0 && 2 * course->iterations.count <= in_focus) {
        add_iterations(finding, &course->iterations, in_focus);
    } else if (course->largest > nearly_all * course->loss && course->own < most * s->length) {
        finding->kind = FINDING_STALL;
        buffer_add_text(&finding->text, " at one time");
    }
}
