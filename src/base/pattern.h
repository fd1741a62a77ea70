/* Case-blind PCRE2 patterns with a bounded cost. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

struct pattern;

/* NULL if the pattern is invalid. */
struct pattern *pattern_compile(struct slice source, struct error *err);

/* Sets `found`. The subject must be valid UTF-8, as every name in a trace is. Fails when the
 * pattern backtracks beyond its budget. */
bool pattern_find(struct pattern *pattern, const char *subject, bool *found, struct error *err);

void pattern_free(struct pattern *pattern);
