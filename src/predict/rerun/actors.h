/* The program that the simulator runs: each actor goes through the stages of its lane, and gives
 * each its shift. */
#pragma once

#include "predict/rerun/duties.h"

/* The retiming's `growth` says what the changes add to each stage. */
struct program actors_new(struct retiming *retiming, const struct duties *duties,
                          const struct config *config);

/* The stage that the actor has come to. */
uint32_t actors_stage(const struct program *program, uint32_t actor);

void actors_free(struct program *program);
