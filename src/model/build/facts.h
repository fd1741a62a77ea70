/* How the steps of the inference add to a trace's MPI facts. */
#pragma once

#include "model/mpi_facts.h"

/* After this, several threads may set the requests of different links. */
void facts_reserve_requests(struct mpi_facts *facts, enum side side, uint32_t links);

/* Keeps the call that the link itself lacks: a send's completion, or a receive's post. */
void facts_set_request(struct mpi_facts *facts, uint32_t link, enum side side,
                       struct request request);

/* Its members are those that are added after it. */
void facts_begin_collective(struct mpi_facts *facts, struct collective collective);
void facts_add_member(struct mpi_facts *facts, struct request request);

void facts_guess_member_completion(struct mpi_facts *facts, uint32_t member, struct state_ref call);
void facts_set_root(struct mpi_facts *facts, uint32_t collective, uint32_t root, bool guessed);

void facts_add_probe(struct mpi_facts *facts, struct probe probe);

/* In the order of their containers, and then of time. */
void facts_add_long_call(struct mpi_facts *facts, struct long_call call);
