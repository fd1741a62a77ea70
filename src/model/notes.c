#include "model/notes.h"

#define SKIPPED "some records of the trace could not be read"
#define DEADLOCKS "the run deadlocks"
#define STOPPED "only the first part of the trace was read"

/* What each anomaly says about the whole trace, the gravest first. NULL stands for its own text. */
static const struct {
    enum anomaly_kind kind;
    enum note note;
    const char *clause;
} meanings[] = {
    {ANOMALY_DAMAGED, NOTE_UNFINISHED, "the file is damaged"},
    {ANOMALY_DEADLOCK, NOTE_UNFINISHED, DEADLOCKS},
    {ANOMALY_TRUNCATED, NOTE_UNFINISHED, "the trace is cut off"},
    {ANOMALY_MISSING_FILE, NOTE_UNFINISHED, "a file of the trace is missing"},
    {ANOMALY_UNFINISHED, NOTE_UNFINISHED, NULL},
    {ANOMALY_DAMAGED, NOTE_DISTORTED, "the file is damaged"},
    {ANOMALY_UNKNOWN_RECORD, NOTE_DISTORTED, SKIPPED},
    {ANOMALY_SHORT_RECORD, NOTE_DISTORTED, SKIPPED},
    {ANOMALY_BAD_NUMBER, NOTE_DISTORTED, SKIPPED},
    {ANOMALY_UNDEFINED_ID, NOTE_DISTORTED, SKIPPED},
    {ANOMALY_POP_WITHOUT_PUSH, NOTE_DISTORTED, "some states end that never began"},
    {ANOMALY_CONTAINER_REDEFINED, NOTE_DISTORTED, "two containers have one name"},
    {ANOMALY_NOT_RECORDED, NOTE_DOUBT, "the tracer did not record all messages"},
    {ANOMALY_UNKNOWN_CONTAINER, NOTE_DOUBT, "some records belong to no known container"},
    {ANOMALY_COLLECTIVE_MISMATCH, NOTE_DOUBT, "the ranks disagree on a collective"},
};

const char *note_word(enum note note)
{
    return (const char *const[NOTES]){"subset",   "predicted", "unfinished",
                                      "deadlock", "distorted", "doubt"}[note];
}

static const char *note_from_anomalies(const struct trace *trace, enum note note,
                                       const char *otherwise)
{
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        const struct anomaly *anomaly = &trace->anomalies[meanings[i].kind];
        if (meanings[i].note == note && anomaly->count > 0)
            return meanings[i].clause ? meanings[i].clause : anomaly->first.text;
    }
    return otherwise;
}

static const char *cause_of_deadlock(const struct trace *trace)
{
    const struct anomaly *deadlock = &trace->anomalies[ANOMALY_DEADLOCK];
    if (deadlock->count == 0)
        return NULL;
    const struct problem *cause = trace_main_problem(trace);
    return cause->kind == ANOMALY_COLLECTIVE_MISMATCH ? cause->text : deadlock->first.text;
}

const char *trace_note(const struct trace *trace, enum note note)
{
    switch (note) {
    case NOTE_SUBSET:
        return trace->subset;
    case NOTE_PREDICTED:
        return trace->predicted;
    case NOTE_UNFINISHED:
        return note_from_anomalies(trace, note, trace->partial ? STOPPED : NULL);
    case NOTE_DEADLOCK:
        return cause_of_deadlock(trace);
    default:
        return note_from_anomalies(trace, note,
                                   note == NOTE_DOUBT ? trace->doubt : trace->distortion);
    }
}

const char *trace_doubt(const struct trace *trace)
{
    const char *gravest = trace_note(trace, NOTE_UNFINISHED);
    gravest = gravest ? gravest : trace_note(trace, NOTE_DISTORTED);
    return gravest ? gravest : trace_note(trace, NOTE_DOUBT);
}

const char *trace_length_doubt(const struct trace *trace)
{
    if (!trace_is_complete(trace) || trace_note(trace, NOTE_DISTORTED))
        return trace_doubt(trace);
    return span_length(trace->span) == 0 ? "no time passes" : NULL;
}

bool clause_means_unfinished(struct slice clause)
{
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (meanings[i].note == NOTE_UNFINISHED && meanings[i].clause &&
            slice_is(clause, meanings[i].clause))
            return true;
    return slice_is(clause, STOPPED);
}

bool clause_means_cut(struct slice clause)
{
    return clause_means_unfinished(clause) && !slice_is(clause, DEADLOCKS);
}

const struct problem *trace_main_problem(const struct trace *trace)
{
    if (trace->anomalies[ANOMALY_DEADLOCK].count > 0 &&
        trace->anomalies[ANOMALY_COLLECTIVE_MISMATCH].count > 0 &&
        trace->anomalies[ANOMALY_TRUNCATED].count == 0)
        return &trace->anomalies[ANOMALY_COLLECTIVE_MISMATCH].first;
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (meanings[i].note != NOTE_DOUBT && trace->anomalies[meanings[i].kind].count > 0)
            return &trace->anomalies[meanings[i].kind].first;
    return trace->problems.count > 0 ? trace->problems.at : NULL;
}
