#include "analysis/wait_totals.h"

/* Waits come one victim after the other. */
static void add_to_sum(struct wait_sum *sum, uint32_t victim, const struct wait *wait, double time)
{
    if (sum->victims == 0 || sum->victim != victim) {
        sum->victims++;
        sum->victim = victim;
        sum->of_victim = 0;
    }
    sum->time += time;
    sum->of_victim += time;
    sum->most_of_one = MAX(sum->most_of_one, sum->of_victim);
    if (time > sum->worst_time) {
        sum->worst = wait;
        sum->worst_time = time;
    }
}

static void add_wait(struct wait_totals *totals, uint32_t victim, const struct wait *wait,
                     double time)
{
    add_to_sum(&totals->all[wait->kind], victim, wait, time);
    if (wait->culprit != NO_ID)
        add_to_sum(&totals->charges[wait->culprit].computing[wait->kind], victim, wait,
                   time * wait->owed);
    totals->charges[wait->peer].busy[wait->kind] += time * wait->busy;
    totals->serial[wait->kind] += time * wait->serial;
    totals->tracer[wait->kind] += time * wait->tracer;
    if (wait->chain > (totals->longest_chain ? totals->longest_chain->chain : 0))
        totals->longest_chain = wait;
}

struct wait_totals wait_totals_make(const struct waits *waits, const struct selection *selection)
{
    struct wait_totals totals = {.charges =
                                     NEW(struct charges, trace_container_count(waits->trace))};
    for (uint32_t id = 0; id < trace_container_count(waits->trace); id++) {
        if (!selection_has_container(selection, id))
            continue;
        ARRAY_EACH (wait, waits->timelines[id].waits) {
            time_ns time = selection_wait_time(selection, wait);
            if (time > 0)
                add_wait(&totals, id, wait, (double)time);
        }
    }
    return totals;
}

void wait_totals_free(struct wait_totals *totals)
{
    free(totals->charges);
}
