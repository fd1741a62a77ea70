/* A diagnosis, for people and for scripts. */
#pragma once

#include "analysis/diagnosis.h"

void diagnosis_report_write_text(struct buffer *out, const struct diagnosis *diagnosis);
void diagnosis_report_write_json(struct buffer *out, const struct diagnosis *diagnosis);
