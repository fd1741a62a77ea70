/* What `compare` prints. */
#pragma once

#include "analysis/compare/comparison.h"

/* `names` are those of the two runs, fit to print. */
void comparison_report_write_text(struct buffer *out, const struct comparison *comparison,
                                  const char *const names[RUNS]);
void comparison_report_write_json(struct buffer *out, const struct comparison *comparison,
                                  const char *const names[RUNS]);
