#include "analysis/verdict.h"

#include "analysis/findings/thresholds.h"
#include "base/quantity.h"
#include "base/text.h"
#include "graph/graph.h"
#include "model/query/call_walk.h"

#include <math.h>

/* If a replay spends this share in collectives, its lack of communicators can change the answer. */
static const double much_in_collectives = 0.25;

/* If this share of messages runs backwards in time, the clocks are too skewed to measure waits. */
static const double many_backwards = 0.05;

static double time_in_collectives(const struct diagnosis *d)
{
    const struct run_graph *graph = d->waits->graph;
    double time = -d->waited[WAIT_COLLECTIVE];
    ARRAY_EACH (stage, graph->stages)
        if (operation_is_collective(trace_state_operation(graph->trace, stage->call)) &&
            selection_has_container(d->selection,
                                    trace_level_container(graph->trace, stage->call.level)))
            time += (double)span_length(span_clip(stage->span, d->span));
    return time;
}

static void explain_unexplained(struct buffer *out, const struct diagnosis *d)
{
    const struct run_graph *graph = d->waits->graph;
    const struct guesses *g = &d->waits->graph->guesses;
    double share = fmin(1, graph->unexplained / (double)d->waits->ranks.count /
                               (double)span_length(graph->trace->span));
    buffer_printf(out, "%s of the time lies in MPI calls whose partners the trace does not show",
                  decimal_format_percent(share).text);
    if (d->waits->facts->has_unnamed_communicators || g->unclear_time > 0)
        buffer_add_text(out, ", since it names no communicators. Use ranklane record, or "
                             "SimGrid's --cfg=tracing/smpi/internals:yes");
    else if (g->unmatched > 0 || g->messages == 0)
        buffer_add_text(out,
                        ", since messages are missing from it. Record it with ranklane record");
    else
        buffer_add_text(out,
                        ", or that ranklane does not analyse. The profile shows which they are");
}

/* Appends why the answer may be wrong or incomplete, if it may. */
static void add_doubt(struct buffer *out, const struct diagnosis *d)
{
    const struct trace *trace = d->waits->trace;
    const struct guesses *g = &d->waits->graph->guesses;
    if (trace_doubt(trace))
        buffer_add_text(out, trace_doubt(trace));
    else if (trace->subset)
        buffer_add_text(
            out, "this is a subset, and the rest of the run is not seen. Diagnose the whole trace");
    else if (graph_is_unreliable(d->waits->graph))
        explain_unexplained(out, d);
    else if ((double)g->backward > many_backwards * (double)g->messages)
        buffer_add_text(out, "many messages arrive before they are sent. Record it with ranklane "
                             "record, which compares the clocks");
    else if (trace_lost_communicators(trace) &&
             diagnosis_share(d, time_in_collectives(d)) >= much_in_collectives)
        buffer_add_text(out, "much of this replay's time is in collectives, which it runs on all "
                             "ranks. If the program has other communicators, these times are "
                             "wrong, and only a recorded trace can tell");
}

static void judge_deadlock(struct diagnosis *d)
{
    const struct trace *trace = d->waits->trace;
    const char *distortion = trace_note(trace, NOTE_DISTORTED);
    d->health = distortion ? UNSURE : HAS_FAULTS;
    if (distortion)
        buffer_printf(&d->verdict, "Cannot tell whether the program deadlocks, since %s. ",
                      distortion);
    buffer_printf(&d->verdict, "The %s never ends: %s", distortion ? "replay" : "run",
                  trace_note(trace, NOTE_DEADLOCK));
}

static void judge_stuck(struct diagnosis *d)
{
    d->health = HAS_FAULTS;
    buffer_add_text(&d->verdict, "The run has not ended, and has come to a standstill.");
}

static void describe_health(struct diagnosis *d)
{
    const struct account *account = &d->account;
    double length = account_focus_length(account);
    bool is_traced_slowly = account->lines[LINE_TRACER] >= least_loss * length;
    d->health = is_traced_slowly || d->blames_others ? UNSURE : HEALTHY;
    if (d->blames_others)
        buffer_add_text(&d->verdict,
                        "The selected ranks are not at fault, but others are. Diagnose all ranks.");
    else if (is_traced_slowly)
        buffer_printf(&d->verdict,
                      "Cannot tell whether the run has a fault: the tracer took %s of it. Give it "
                      "a larger buffer, or use ranklane record.",
                      decimal_format_percent(account_share(account, LINE_TRACER)).text);
    else
        buffer_printf(&d->verdict,
                      "A healthy run: the ranks compute for %s of the time, and no fix was found "
                      "that would gain much.",
                      decimal_format_percent(account_share(account, LINE_COMPUTING)).text);
    if (d->health == HEALTHY && account->meant_idle >= least_gain * length)
        buffer_printf(&d->verdict,
                      " For %s they idle by design, as servers or in groups of their own.",
                      decimal_format_percent(account->meant_idle / length).text);
    if (d->health == HEALTHY && account->lines[LINE_IMBALANCE] >= least_loss * length)
        buffer_printf(&d->verdict, " Jitter takes %s.",
                      decimal_format_percent(account_share(account, LINE_IMBALANCE)).text);
}

static void describe_faults(struct diagnosis *d)
{
    const struct account *account = &d->account;
    enum account_line loss = LINE_IMBALANCE;
    for (enum account_line line = loss; line < LINE_START_UP; line++)
        loss = account->lines[line] > account->lines[loss] ? line : loss;
    buffer_printf(&d->verdict, "The ranks compute for %s of the time",
                  decimal_format_percent(account_share(account, LINE_COMPUTING)).text);
    if (account->lines[loss] >= least_gain * account_focus_length(account))
        buffer_printf(&d->verdict, ", and lose most to %s (%s)", line_names[loss].title,
                      decimal_format_percent(account_share(account, loss)).text);
    buffer_add_byte(&d->verdict, '.');
}

static void judge(struct diagnosis *d)
{
    struct buffer doubt = {0};
    add_doubt(&doubt, d);
    d->is_doubted = doubt.length > 0;
    d->health = d->is_doubted ? UNSURE : HAS_FAULTS;
    if (d->is_doubted)
        buffer_printf(&d->verdict, "Cannot tell %s: %s.",
                      d->findings.count > 0 ? "whether these findings are the whole story"
                                            : "whether the run has a fault",
                      buffer_text(&doubt));
    else if (d->findings.count == 0)
        describe_health(d);
    else
        describe_faults(d);
    if (d->standing.length > 0)
        buffer_printf(&d->verdict, " %s", buffer_text(&d->standing));
    buffer_free(&doubt);
}

static void assume(struct diagnosis *d, bool applies, const char *text)
{
    if (applies)
        ARRAY_PUSH(d->assumptions, memory_string(text));
}

/* As in "Left out 3 calls that did not line up.", if there are any. */
static void assume_of(struct diagnosis *d, const char *before, uint64_t count, const char *noun,
                      const char *after)
{
    if (count > 0)
        ARRAY_PUSH(d->assumptions,
                   text_printf("%s %s%s", before, decimal_format_amount(count, noun).text, after));
}

static void list_assumptions(struct diagnosis *d)
{
    const struct trace *trace = d->waits->trace;
    const struct guesses *g = &d->waits->graph->guesses;
    if (trace->predicted)
        ARRAY_PUSH(d->assumptions,
                   text_printf("The times are predicted, for %s.", trace->predicted));
    assume(d, d->waits->graph->turns.count > 0,
           "A master is taken to serve its workers in the order in which they ask. Each worker "
           "keeps its tasks, unless they are balanced.");
    assume(d, d->waits->facts->iterations.count == 0 && !diagnosis_is_stuck(d),
           "No iterations were found. --step can name the call that marks them.");
    if (trace->platform)
        ARRAY_PUSH(d->assumptions,
                   text_printf("The times are a model's, simulated on %s.", trace->platform));
    if (trace_note(trace, NOTE_DISTORTED))
        ARRAY_PUSH(d->assumptions, text_printf("Any of these figures may be wrong, since %s.",
                                               trace_note(trace, NOTE_DISTORTED)));
    assume(d, trace->partial, "Only the first part of the trace was read.");
    assume(d, trace->subset,
           "This is a subset. Waits for ranks and messages that it lacks are not seen.");
    if (d->tracer > 0)
        ARRAY_PUSH(d->assumptions,
                   text_printf("The tracer was flushing its buffer or switched off for %s of the "
                               "time. That explains %s of waiting, which no rank is blamed for.",
                               decimal_format_percent(diagnosis_share(d, d->tracer)).text,
                               quantity_format(QUANTITY_TIME, d->waited_for_tracer).text));
    assume(d, g->collectives > 0 && trace_lost_communicators(trace),
           "A replay cannot know the program's communicators, and runs each collective on all "
           "ranks. If the program has others, its times are wrong.");
    assume(d, g->collectives > 0 && !trace_lost_communicators(trace),
           "The trace names no communicators. The k-th call of a collective is taken to be one on "
           "all ranks, where the times allow that.");
    assume_of(d, "The members of", g->groups, "collective",
              " are inferred from their messages or times.");
    assume_of(d, "Left out", g->unaligned, "collective call",
              " whose other members could not be told.");
    assume_of(d, "The root of", g->roots, "collective", " is inferred from when the ranks left.");
    assume_of(d, "For", d->waits->guessed_posts, "late receiver",
              ", receives are taken to end in the order of their Irecvs.");
    assume_of(
        d, "For", d->waits->guessed_completions, "wait",
        ", Isends and non-blocking collectives are taken to end in the order of their calls.");
    assume_of(d, "For", d->waits->guessed_probes, "wait",
              ", a Probe is taken to find the message of the next receive.");
    assume(d, g->has_unclear_sends,
           "The late receiver of an Isend is seen only where a Wait can have had no other cause.");
    ARRAY_EACH (caveat, d->waits->facts->caveats)
        assume(d, true, *caveat);
    assume_of(d, "No wait is known for", g->unmatched, "message", " with only one end.");
    assume_of(d, "The clocks disagree: the trace has", g->backward, "message",
              " received before being sent. A wait never counts past its call's end.");
    assume(d, g->messages == 0 && trace_has_call(trace, operation_is_blocking_send),
           "The trace records no messages, so late senders and receivers cannot be seen.");
}

void verdict_give(struct diagnosis *d)
{
    d->health = UNSURE;
    d->is_doubted = true;
    if (d->waits->ranks.count == 0)
        buffer_add_text(&d->verdict, "This trace has no MPI calls, so it cannot tell who waited "
                                     "for whom. The profile shows where its time went.");
    else if (d->waits->trace->anomalies[ANOMALY_DEADLOCK].count > 0)
        judge_deadlock(d);
    else if (diagnosis_is_stuck(d))
        judge_stuck(d);
    else if (d->computing.count == 0 || span_length(d->span) == 0)
        buffer_add_text(&d->verdict, "The selection holds no rank's time.");
    else
        judge(d);
    if (d->waits->ranks.count > 0)
        list_assumptions(d);
}
