/* The steps of the inference, in the order in which they must run, though the iterations need only
 * the ranks' lanes. Each is in the file of its name.
 */
#pragma once

#include "infer/facts.h"
#include "model/query/call_walk.h"

/* A step that finds the watch stopped may leave its work half done. */
typedef void inference_step(const struct trace *trace, struct mpi_facts *facts,
                            struct watch *watch);

inference_step infer_rank_lanes, infer_receive_posts, infer_collectives, infer_completions,
    infer_roots, infer_hidden_calls, infer_probes, infer_one_sided, infer_threads, infer_iterations,
    infer_caveats;

/* After this, several threads may guess the requests of different links. */
void facts_reserve_requests(struct mpi_facts *facts, enum side side);

/* Keeps the call that the link itself lacks: a send's completion, or a receive's post. */
void facts_set_request(struct mpi_facts *facts, uint32_t link, enum side side,
                       struct request request);

/* Sets the whole run's row of edges from the ranks' rows. */
void facts_join_iterations(struct iterations *iterations);
