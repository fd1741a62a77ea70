/* What is known of a trace as a whole that bears on its answers. Every export keeps these notes. */
#pragma once

#include "model/trace.h"

enum note {
    NOTE_SUBSET,     /* the filter that cut it out of a larger trace */
    NOTE_PREDICTED,  /* the changes that its times were re-timed for */
    NOTE_UNFINISHED, /* why it does not reach the end of its run */
    NOTE_DEADLOCK,   /* who waits for whom, if that is why */
    NOTE_DISTORTED,  /* why its times may be wrong */
    NOTE_DOUBT,      /* why it may lack waits, though its times are right */
    NOTES
};

/* As a Paje export spells it. */
const char *note_word(enum note note);

/* NULL if it does not apply. The reasons are clauses, such as "the trace is cut off". */
const char *trace_note(const struct trace *trace, enum note note);

/* False for a run that was killed, deadlocked or is still going, and for a trace that is cut off.
 */
static inline bool trace_is_complete(const struct trace *trace)
{
    return !trace_note(trace, NOTE_UNFINISHED);
}

/* The gravest reason not to trust its waits, or NULL. */
const char *trace_doubt(const struct trace *trace);

/* Why its length is not that of a run, or NULL. */
const char *trace_length_doubt(const struct trace *trace);

/* Whether the clause is one that says that a trace lacks its end. */
bool clause_means_unfinished(struct slice clause);

/* Whether it says that the run may have gone on past what the trace holds. */
bool clause_means_cut(struct slice clause);

/* Damage, a deadlock or a cut, which cause others; else the first problem, else NULL. */
const struct problem *trace_main_problem(const struct trace *trace);
