#include "import/infer/infer.h"

#include "import/infer/ranks.h"
#include "import/infer/repair.h"
#include "import/infer/steps.h"

inference_step *const infer_steps[] = {infer_rank_lanes,
                                       infer_receive_posts,
                                       infer_collectives,
                                       infer_completions,
                                       infer_protocols,
                                       infer_roots,
                                       infer_long_calls,
                                       infer_probes,
                                       infer_iterations,
                                       infer_caveats,
                                       NULL};

struct trace *infer_and_finish(struct builder *builder, struct infer_hints hints)
{
    const struct trace *trace = builder_end_input(builder);
    if (!hints.states_ranks)
        infer_ranks(builder, trace);
    if (hints.repair_links)
        repair_links(builder, trace, hints.simgrid_version);
    builder_set_inference(builder, infer_steps);
    return builder_finish(builder);
}
