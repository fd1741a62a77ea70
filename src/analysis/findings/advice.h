/* What to try about ranks that compute too long. */
#pragma once

#include "analysis/findings/culprits.h"

/* Appends sentences on how the culprits lie among the ranks, why they take longer, and what to try.
 */
void add_advice(const struct search *s, struct finding *finding, const struct culprits *c);
