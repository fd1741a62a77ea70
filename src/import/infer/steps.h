/* The steps that complete a trace's MPI facts, in the order in which they must run. */
#pragma once

#include "model/build/facts.h"

inference_step infer_rank_lanes;    /* rank_lanes.c */
inference_step infer_receive_posts; /* receive_posts.c */

inference_step infer_collectives; /* collectives.c */
inference_step infer_completions; /* completions.c */
inference_step infer_protocols;   /* protocols.c */
inference_step infer_roots;       /* roots.c */
inference_step infer_long_calls;  /* long_calls.c */
inference_step infer_probes;      /* probes.c */
inference_step infer_iterations;  /* iterations.c */
inference_step infer_caveats;     /* caveats.c */

/* Whether some state of the trace is such a call. It spares most traces most steps. */
static inline bool trace_has_call(const struct trace *trace, bool (*test)(enum operation operation))
{
    ARRAY_EACH (value, trace->used_values)
        if (test(trace_value(trace, *value)->operation))
            return true;
    return false;
}
