/* Says how far a diagnosis can be trusted. */
#pragma once

#include "analysis/diagnosis.h"

/* Sets its health, verdict and assumptions. */
void verdict_give(struct diagnosis *d);
