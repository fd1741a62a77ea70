#include "predict/rerun/rerun.h"

#include "model/notes.h"
#include "predict/rerun/actors.h"
#include "predict/stretch.h"

struct simulation {
    const struct run_graph *graph;
    struct program program;
    struct error *err;
    bool is_stuck;
};

static void add_stuck_call(struct buffer *out, const struct simulation *s, uint32_t actor)
{
    const struct trace *trace = s->graph->trace;
    const struct stage *stage =
        &s->graph->stages
             .at[MIN(actors_stage(&s->program, actor), graph_lane(s->graph, actor).last - 1)];
    buffer_printf(out, "%s never leaves its %s of %s", trace_lane_label(trace, actor),
                  state_exists(stage->call)
                      ? trace_value(trace, trace_state_value(trace, stage->call))->name
                      : "call",
                  trace_format_instant(trace, stage->span.from).text);
}

/* The run did end, so the likeliest cause is a send that its own library buffered. */
static void note_deadlock(void *context, double now, const struct stuck_rank *actors)
{
    struct simulation *s = context;
    struct buffer text = {0};
    uint32_t chosen = 0;
    int best = 0;
    (void)now;
    for (uint32_t id = 0; id < (uint32_t)s->program.ranks; id++) {
        const struct stuck_rank *actor = &actors[id];
        int score =
            actor->action ? 1 + 2 * actor->in_cycle + (actor->side == SEND && !actor->internal) : 0;
        chosen = score > best ? id : chosen;
        best = MAX(best, score);
    }
    add_stuck_call(&text, s, chosen);
    if (actors[chosen].side == SEND && !actors[chosen].internal)
        buffer_printf(&text,
                      ", since a message of %s needs its receiver there. If the program relies on "
                      "its library to buffer that, raise --cfg=smpi/send-is-detached-thresh",
                      decimal_format_bytes(actors[chosen].message.bytes).text);
    s->is_stuck = true;
    error_set(s->err, "it deadlocks on this platform: %s", buffer_text(&text));
    buffer_free(&text);
}

/* Each thread runs on the host of its rank. */
static struct rank_start *place_actors(const struct mpi_facts *facts,
                                       const struct rank_start *ranks)
{
    uint32_t count = trace_container_count(facts->trace);
    struct rank_start *starts = NEW(struct rank_start, count);
    for (size_t rank = 0; rank < facts->rank_lanes.count; rank++)
        starts[facts->rank_lanes.at[rank]] = ranks[rank];
    for (uint32_t id = 0; id < count; id++) {
        uint32_t lane = facts->containers[id].rank_lane;
        starts[id].host = lane == NO_ID ? ranks[0].host : starts[lane].host;
    }
    return starts;
}

static bool run_engine(struct retiming *retiming, const struct duties *duties, struct setup setup,
                       struct error *err)
{
    struct config config = *setup.config;
    config.final_barrier = false; /* Init and Finalize keep their recorded times */
    struct simulation s = {retiming->graph, actors_new(retiming, duties, &config), err, false};
    struct rank_start *starts = place_actors(retiming->graph->facts, setup.starts);
    setup.program = s.program;
    setup.observer = (struct observer){.context = &s, .deadlock = note_deadlock};
    setup.starts = starts;
    setup.config = &config;
    setup.progress = retiming->watch->progress;
    enum run_result result = engine_run(&setup, &(struct origin){0}, err);
    if (result == RUN_STOPPED)
        retiming->watch->is_stopped = true;
    actors_free(&s.program);
    memory_free(starts);
    return result == RUN_ENDED && !s.is_stuck;
}

/* Only a window of shared memory is used without puts or gets. */
static bool lacks_one_sided_data(const struct trace *trace)
{
    bool has_epochs = false;
    ARRAY_EACH (id, trace->used_values) {
        enum operation op = trace_value(trace, *id)->operation;
        if (op == OP_WIN_ALLOCATE_SHARED)
            return false;
        has_epochs |= op == OP_WIN_FENCE || operations[op].is_one_sided;
    }
    for (uint32_t id = 0; id < trace_label_count(trace); id++)
        has_epochs &= !link_role_is_one_sided(trace_label(trace, id)->role);
    return has_epochs;
}

static bool shows_enough(const struct run_graph *graph, struct error *err)
{
    const struct trace *trace = graph->trace;
    const char *doubt = trace_note(trace, NOTE_DISTORTED);
    enum operation worst = OP_NONE;
    for (enum operation op = 0; op < OPERATION_COUNT; op++)
        worst = graph->unexplained_in[op] > graph->unexplained_in[worst] ? op : worst;
    if (doubt || (!trace->predicted && (doubt = trace_note(trace, NOTE_DOUBT))))
        return error_set(err, "%s", doubt);
    if (lacks_one_sided_data(trace))
        return error_set(err, "it does not give the targets and sizes of its puts and gets");
    return !graph_is_unreliable(graph) ||
           error_set(err, "it does not show the partners of many calls%s%s",
                     *operations[worst].name ? ", above all of MPI_" : "", operations[worst].name);
}

static void describe(struct rerun *rerun, const struct duties *duties,
                     const struct run_graph *graph, const struct config *config)
{
    rerun->is_eager = NEW(bool, trace_link_count(graph->trace));
    for (uint32_t id = 0; id < trace_link_count(graph->trace); id++) {
        const struct transfer *transfer = &duties->transfers.at[id];
        rerun->is_eager[id] =
            !transfer->is_send_awaited || config_detaches(config, transfer->call, transfer->bytes);
    }
    if (duties->estimates_counts)
        buffer_add_text(&rerun->remark,
                        ", with the messages of Alltoallv estimated from their totals");
    if (duties->kept_collectives > 0)
        buffer_printf(&rerun->remark, ", with the recorded time for %s",
                      decimal_format_amount(duties->kept_collectives, "collective").text);
    if (graph->guesses.unmatched > 0)
        buffer_printf(&rerun->remark, ", without %s",
                      decimal_format_amount(graph->guesses.unmatched, "unpaired message").text);
}

bool rerun_simulate(struct retiming *retiming, const change_list *changes, struct setup machine,
                    struct rerun *rerun, struct error *err)
{
    const struct run_graph *graph = retiming->graph;
    struct duties duties = {0};
    if (!shows_enough(graph, err))
        return false;
    retiming_stretch(retiming, changes->at, changes->count);
    retiming->growth = retiming->shifts;
    retiming->shifts = NEW(double, graph_stage_count(graph));
    bool is_done = duties_find(&duties, retiming, err) && !retiming->watch->is_stopped &&
                   run_engine(retiming, &duties, machine, err);
    if (is_done)
        describe(rerun, &duties, graph, machine.config);
    duties_free(&duties);
    return is_done;
}
