/* What the files that find waits share. */
#pragma once

#include "analysis/waits.h"

typedef ARRAY(struct state_ref) call_list;

/* The calls of one container that are paired by their order. */
struct roster {
    call_list collectives, posts;
};

struct survey {
    struct waits *waits;
    const struct trace *trace;
    struct roster *rosters; /* by container */
    struct progress progress;
    uint64_t steps, expected_steps;
    bool stopped;
};

/* Call for each state, link or wait. False once the work was stopped. */
static inline bool survey_step(struct survey *survey)
{
    enum { STEPS_PER_REPORT = 16384 };
    if (++survey->steps % STEPS_PER_REPORT == 0 && !survey->stopped)
        survey->stopped = !progress_report(
            survey->progress,
            (struct progress_update){
                "Finding waits",
                (double)survey->steps / (double)MAX(survey->steps, survey->expected_steps), 0});
    return !survey->stopped;
}

/* Notes that the call waited from its start until the peer came, or to its end. In any order. */
void survey_add_wait(struct survey *survey, struct wait wait, time_ns peer_came);

/* In the order that they must run. */
void survey_calls(struct survey *survey);
void survey_messages(struct survey *survey);
void survey_collectives(struct survey *survey);
void survey_causes(struct survey *survey);
