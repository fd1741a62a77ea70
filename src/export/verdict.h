/* A diagnosis, for people and for scripts. */
#pragma once

#include "analysis/diagnosis.h"

void verdict_write_text(struct buffer *out, const struct diagnosis *diagnosis);
void verdict_write_json(struct buffer *out, const struct diagnosis *diagnosis);
