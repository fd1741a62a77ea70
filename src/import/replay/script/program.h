/* A script as the program that the simulator runs. Its lines are decoded as the ranks reach them.
 */
#pragma once

#include "import/replay/script/script.h"
#include "simulate/engine.h"

/* The script must have been validated, and must outlive the program. */
struct program script_program_new(const struct script *script);
void script_program_free(struct program *program);
