#include "ui/control/iterations.h"

#include "base/quantile.h"
#include "base/search.h"
#include "ui/control/jump.h"
#include "ui/control/navigate.h"

static const struct iterations *need_iterations(struct pane *pane, struct error *err)
{
    if (!document_need(pane->document, RUN_WAITS)) {
        error_set(err, "Analysis stopped");
        return NULL;
    }
    const struct iterations *iterations = &pane->document->run->analysis.waits->facts->iterations;
    if (iterations->count == 0)
        error_set(err, "No iterations were found in this run");
    return iterations->count > 0 ? iterations : NULL;
}

static double length_at_quantile(const struct iterations *iterations, double share)
{
    double *lengths = NEW(double, iterations->count);
    for (uint32_t k = 0; k < iterations->count; k++)
        lengths[k] = (double)span_length(iteration_of_run(iterations, k));
    double length = quantile(lengths, iterations->count, share);
    memory_free(lengths);
    return length;
}

static void announce(struct pane *pane, const struct iterations *iterations, uint32_t k)
{
    pane_note(pane, "Iteration %u of 0-%u takes %s; a typical one takes %s.", k,
              iterations->count - 1, time_format(span_length(iteration_of_run(iterations, k))).text,
              time_format((time_ns)length_at_quantile(iterations, 0.5)).text);
}

static void zoom_to(struct pane *pane, const struct iterations *iterations, uint32_t k,
                    uint32_t container)
{
    struct span span = iteration_of_run(iterations, k);
    jump_and_zoom(pane, (struct trace_location){container, span, NO_STATE}, span);
    announce(pane, iterations, k);
}

void iterations_step(struct pane *pane, int direction)
{
    struct error err;
    const struct iterations *iterations = need_iterations(pane, &err);
    if (!iterations) {
        pane_note(pane, "%s.", err.message);
        return;
    }
    const time_ns *edges = iterations->edges.at;
    time_ns at = pane->position.cursor.at;
    int64_t current = (int64_t)search_column(edges, iterations->count + 1, at + 1) - 1;
    int64_t next = current + direction;
    if (next < 0 || next >= iterations->count) {
        pane_note(pane, "No %s iteration.", direction < 0 ? "earlier" : "later");
        return;
    }
    time_ns shift = edges[next] - (current < 0 ? at : edges[current]);
    navigate_remember(pane);
    pane->position.viewport.first += shift / pane->position.viewport.cell;
    navigate_to_time(pane, CLAMP(at + shift, edges[next], edges[next + 1] - 1));
    announce(pane, iterations, (uint32_t)next);
}

static uint32_t slowest_lane(const struct pane *pane, const struct iterations *iterations,
                             uint32_t k)
{
    const struct waits *waits = pane->document->run->analysis.waits;
    uint32_t slowest = pane->position.cursor.container;
    time_ns longest = 0;
    ARRAY_EACH (lane, waits->ranks) {
        time_ns time = interval_set_time(&waits->graph->timelines[*lane].rank_computing,
                                         iteration_span(iterations, *lane, k));
        if (time > longest && selection_has_container(pane->filtered.selection, *lane)) {
            longest = time;
            slowest = *lane;
        }
    }
    return slowest;
}

void iterations_zoom_to_extreme(struct pane *pane, int to_slowest)
{
    struct error err;
    const struct iterations *iterations = need_iterations(pane, &err);
    if (!iterations) {
        pane_note(pane, "%s.", err.message);
        return;
    }
    double length = length_at_quantile(iterations, to_slowest ? 1 : 0.5);
    uint32_t k = 0;
    while ((double)span_length(iteration_of_run(iterations, k)) != length)
        k++;
    zoom_to(pane, iterations, k,
            to_slowest ? slowest_lane(pane, iterations, k) : pane->position.cursor.container);
}

bool iterations_zoom_to(struct pane *pane, int64_t number, struct error *err)
{
    const struct iterations *iterations = need_iterations(pane, err);
    if (!iterations)
        return false;
    if (number >= iterations->count)
        return error_set(err, "this run has iterations 0 to %u", iterations->count - 1);
    zoom_to(pane, iterations, (uint32_t)number, pane->position.cursor.container);
    return true;
}
