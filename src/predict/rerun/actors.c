#include "predict/rerun/actors.h"

#include "predict/rerun/gates.h"

#include <math.h>

/* The parts of a stage, in their order. */
enum part { PART_GAP, PART_DUTIES, PART_GATES, PART_OWN_TIME, PART_GROWTH, PART_END };

struct actor {
    uint32_t stage, duty;
    enum part part;
    double began; /* the call */
};

struct actors {
    struct retiming *retiming;
    const struct run_graph *graph;
    const struct duties *duties;
    const struct config *config;
    struct actor *all;
    struct gates gates;
    id_list awaited;
    count_list counts;
};

/* The simulator counts seconds from the start of the trace. */
static double seconds_of(const struct actors *a, time_ns at, double shift)
{
    return ((double)(at - a->graph->trace->span.from) + shift) / 1e9;
}

/* These return whether they have set the action. */

static bool sleep_for(struct action *action, double seconds)
{
    if (seconds > 0)
        *action = (struct action){.kind = ACTION_SLEEP, .seconds = seconds};
    return seconds > 0;
}

static bool compute_for(const struct actors *a, struct action *action, double nanoseconds)
{
    if (nanoseconds <= 0 || !a->config->computes)
        return false;
    if (a->config->host_speed == 0)
        return sleep_for(action, nanoseconds / 1e9);
    *action =
        (struct action){.kind = ACTION_COMPUTE, .flops = nanoseconds / 1e9 * a->config->host_speed};
    return true;
}

static void post_end(const struct duties *duties, struct duty duty, struct action *action)
{
    const struct transfer *transfer = &duties->transfers.at[duty.subject];
    enum side side = duty.kind == DUTY_RECEIVE ? RECEIVE : SEND;
    *action = (struct action){
        .kind = side == SEND ? ACTION_SEND : ACTION_RECEIVE,
        .call = transfer->call,
        .source = (int32_t)transfer->actors[SEND],
        .destination = (int32_t)transfer->actors[RECEIVE],
        .count = transfer->bytes,
        .element_bytes = 1,
        .identity = duty.subject + 1,
        .request = side == RECEIVE || transfer->is_send_awaited ? request_of_end(duty.subject, side)
                                                                : UNAWAITED_REQUEST,
        .change = transfer->change > 0 ? &duties->changes.at[transfer->change - 1] : NULL};
}

static bool do_duty(struct actors *a, struct actor *actor, struct action *action)
{
    const struct duty *duties = a->duties->all.at;
    uint32_t end = a->duties->first[actor->stage + 1];
    if (actor->duty >= end)
        return false;
    struct duty duty = duties[actor->duty];
    if (duty.kind == DUTY_AWAIT) {
        for (a->awaited.count = 0; actor->duty < end && duties[actor->duty].kind == DUTY_AWAIT;)
            ARRAY_PUSH(a->awaited, duties[actor->duty++].subject);
        *action = (struct action){
            .kind = ACTION_COMPLETE, .awaited = a->awaited.at, .awaited_count = a->awaited.count};
        return true;
    }
    actor->duty++;
    if (duty.kind == DUTY_COLLECTIVE || duty.kind == DUTY_CLOSE_FENCE)
        collective_action(action, a->duties, a->graph->facts, duty.subject, &a->counts);
    else
        post_end(a->duties, duty, action);
    return true;
}

/* The earliest end of a stage, by its own time and by the dependencies that are not simulated. */
static double earliest_end(const struct actors *a, const struct actor *actor)
{
    const struct stage *stage = &a->graph->stages.at[actor->stage];
    double end = seconds_of(a, stage->span.to, gates_shift(&a->gates, actor->stage));
    if (stage->kind != STAGE_CALL || a->duties->is_replaced[actor->stage])
        return end;
    return fmax(end, actor->began + retiming_effect(a->retiming, stage, NULL).factor *
                                        (double)span_length(stage->span) / 1e9);
}

static bool take_part(struct actors *a, struct actor *actor, double now, struct action *action)
{
    const struct stage *stage = &a->graph->stages.at[actor->stage];
    switch (actor->part++) {
    case PART_GAP: /* the tracer's time */
        return stage->kind != STAGE_START &&
               sleep_for(action, (double)(stage->span.from - stage[-1].span.to) / 1e9);
    case PART_DUTIES:
        actor->began = actor->duty == a->duties->first[actor->stage] ? now : actor->began;
        if (stage->kind != STAGE_START && do_duty(a, actor, action))
            actor->part--;
        return actor->part == PART_DUTIES;
    case PART_GATES:
        if (gates_are_open(&a->gates, actor->stage))
            return false;
        actor->part--;
        *action = (struct action){.kind = ACTION_SUSPEND, .source = NOBODY};
        return true;
    case PART_OWN_TIME:
        return stage->kind != STAGE_COMPUTING && sleep_for(action, earliest_end(a, actor) - now);
    case PART_GROWTH:
        actor->began = now;
        return compute_for(
            a, action,
            a->retiming->growth[actor->stage] +
                (stage->kind == STAGE_COMPUTING ? (double)span_length(stage->span) : 0));
    default:
        a->retiming->growth[actor->stage] = (now - actor->began) * 1e9;
        gates_settle(&a->gates, actor->stage, (now - seconds_of(a, stage->span.to, 0)) * 1e9);
        actor->stage++;
        *actor = (struct actor){actor->stage, a->duties->first[actor->stage], PART_GAP, now};
        return false;
    }
}

static bool next_action(void *context, int32_t id, double now, struct action *action)
{
    struct actors *a = context;
    struct actor *actor = &a->all[id];
    struct index_range lane = graph_lane(a->graph, (uint32_t)id);
    while (actor->stage < lane.last)
        if (take_part(a, actor, now, action))
            return true;
    return lane.first < lane.last && do_duty(a, actor, action);
}

struct program actors_new(struct retiming *retiming, const struct duties *duties,
                          const struct config *config)
{
    const struct run_graph *graph = retiming->graph;
    uint32_t count = trace_container_count(graph->trace);
    struct actors *a = NEW(struct actors, 1);
    *a = (struct actors){.retiming = retiming,
                         .graph = graph,
                         .duties = duties,
                         .config = config,
                         .all = NEW(struct actor, count),
                         .gates = gates_new(retiming, duties)};
    for (uint32_t id = 0; id < count; id++)
        a->all[id].stage = (uint32_t)graph_lane(graph, id).first;
    return (struct program){.context = a,
                            .ranks = (int32_t)count,
                            .action_count = duties->all.count + graph->first_meeting / 2,
                            .message_count = (uint32_t)duties->transfers.count,
                            .request_count =
                                request_of_member(duties, (uint32_t)graph->facts->members.count),
                            .next_action = next_action,
                            .resumed = &a->gates.resumed};
}

uint32_t actors_stage(const struct program *program, uint32_t actor)
{
    return ((const struct actors *)program->context)->all[actor].stage;
}

void actors_free(struct program *program)
{
    struct actors *a = program->context;
    gates_free(&a->gates);
    ARRAY_FREE(a->awaited);
    ARRAY_FREE(a->counts);
    memory_free(a->all);
    memory_free(a);
}
