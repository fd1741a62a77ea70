/* Decides which waits are worth a finding, and whom it blames. */
#pragma once

#include "analysis/diagnosis.h"

/* Fills in `waited` and `findings`. It needs `span` and `computing`. */
void findings_make(struct diagnosis *diagnosis);
