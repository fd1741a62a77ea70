/* Faults of a master and of workers that take tasks as they come. How much a worker computes in all
 * is then down to the master, so only the length of its tasks can tell that it is slow. Every fix
 * also lets the workers share the tasks anew. */
#include "analysis/findings/search.h"

#include <math.h>

/* A worker's tasks may be this much longer than the others', or by so many standard errors. */
static const double least_excess = 0.15;
static const double standard_errors = 4.5;
enum { FEWEST_TASKS = 3 };

struct tasks {
    double count, time, squares;
};

static double mean_of(struct tasks tasks)
{
    return tasks.count > 0 ? tasks.time / tasks.count : 0;
}

static double variance_of(struct tasks tasks)
{
    return tasks.count > 0 ? fmax(0, tasks.squares / tasks.count - pow(mean_of(tasks), 2)) : 0;
}

/* A task is the computing from one receive to the next. */
static struct tasks measure_tasks(const struct fault_search *s, uint32_t worker)
{
    struct index_range lane = graph_lane(s->graph, worker);
    struct tasks tasks = {0};
    bool has_begun = false;
    double time = 0;
    for (size_t id = lane.first; id < lane.last; id++) {
        const struct stage *stage = &s->graph->stages.at[id];
        struct index_range needs = graph_dependencies(s->graph, id);
        time += stage->kind == STAGE_COMPUTING
                    ? (double)span_length(span_clip(stage->span, s->window))
                    : 0;
        if (needs.first == needs.last || s->graph->dependencies.at[needs.first].kind != ON_SENDER)
            continue;
        if (has_begun && time > 0)
            tasks = (struct tasks){tasks.count + 1, tasks.time + time, tasks.squares + time * time};
        has_begun = true;
        time = 0;
    }
    return tasks;
}

static void report_slow_worker(struct fault_search *s, uint32_t worker, struct tasks own,
                               double usual)
{
    struct finding *finding = suspect_add(s, FINDING_SLOW_RANKS);
    struct buffer change = {0};
    ARRAY_PUSH(finding->culprits, worker);
    finding->cost = own.time - usual * own.count;
    buffer_printf(&change, "scale:%.3g", usual / mean_of(own));
    add_lane_term(&change, s, "", &worker, 1);
    buffer_add_text(&change, buffer_text(&s->window_terms));
    suspect_add_what_if(finding, &change);
    suspect_place_computing(s, finding, (struct trace_location){worker, s->window, NO_STATE},
                            (struct trace_location){worker, {0}, NO_STATE});
    add_culprits(&finding->text, s, finding);
    buffer_printf(&finding->text, " takes %s for a task, where the other workers take %s",
                  duration_text(mean_of(own)).text, duration_text(usual).text);
    add_computing_place(&finding->text, s, finding);
    buffer_add_text(&finding->text, ". Check its host.");
}

static void find_slow_workers(struct fault_search *s, const id_list *workers)
{
    struct tasks *tasks = NEW(struct tasks, workers->count);
    struct tasks all = {0};
    for (size_t place = 0; place < workers->count; place++) {
        struct tasks own = tasks[place] = measure_tasks(s, workers->at[place]);
        all = (struct tasks){all.count + own.count, all.time + own.time, all.squares + own.squares};
    }
    for (size_t place = 0; place < workers->count; place++) {
        struct tasks own = tasks[place];
        struct tasks others = {all.count - own.count, all.time - own.time,
                               all.squares - own.squares};
        if (own.count < FEWEST_TASKS || others.count < FEWEST_TASKS)
            continue;
        /* One very long task makes a worker's own times vary more, and proves nothing. */
        double variance =
            fmax(variance_of(own) * pow(mean_of(others) / mean_of(own), 2), variance_of(others));
        double error = sqrt(variance * (1 / own.count + 1 / others.count));
        if (mean_of(own) - mean_of(others) >
            fmax(least_excess * mean_of(others), standard_errors * error))
            report_slow_worker(s, workers->at[place], own, mean_of(others));
    }
    memory_free(tasks);
}

static void share_tasks_anew(struct fault_search *s, struct finding *finding,
                             const id_list *workers)
{
    struct buffer change = {0};
    buffer_add_text(&change, "balance");
    add_lane_term(&change, s, "", workers->at, workers->count);
    buffer_add_text(&change, buffer_text(&s->window_terms));
    suspect_add_what_if(finding, &change);
}

/* A master that hears from every worker before it answers any is part of a common loop. */
static bool runs_freely(const struct fault_search *s, size_t workers)
{
    ARRAY_EACH (turn, s->graph->turns)
        if ((size_t)(turn - s->graph->turns.at) - turn->batch > workers)
            return true;
    return s->iterations->count == 0;
}

bool find_worker_faults(struct fault_search *s, const id_list *lanes)
{
    id_list workers = {0};
    ARRAY_EACH (lane, *lanes)
        if (s->graph->master_of && s->graph->master_of[*lane] != NO_ID)
            ARRAY_PUSH(workers, *lane);
    bool is_farm = 2 * workers.count > lanes->count && runs_freely(s, workers.count);
    size_t first = s->suspects.count;
    if (is_farm) {
        find_bottleneck(s, lanes, 0, s->graph->master_of[workers.at[0]]);
        find_slow_workers(s, &workers);
        find_lone_stalls(s, &workers);
    }
    for (size_t i = first; i < s->suspects.count; i++)
        share_tasks_anew(s, &s->suspects.at[i], &workers);
    ARRAY_FREE(workers);
    return is_farm;
}
