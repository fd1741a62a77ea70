/* What `compare` prints for three runs or more. */
#pragma once

#include "analysis/scaling/study.h"

void study_report_write_text(struct buffer *out, const struct study *study);
void study_report_write_json(struct buffer *out, const struct study *study);
