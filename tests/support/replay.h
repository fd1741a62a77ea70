/* When a replay ends, by ranklane and by smpirun. */
#pragma once

#include "support/support.h"

#include <math.h>

/* A little more than that, since times are printed to nine places. */
#define ONE_NANOSECOND 1.5e-9

/* `arguments` are those of `ranklane info`. */
void expect_end_within(const char *arguments, double seconds, double tolerance);

/* Replays the files that `index` lists with both programs. The hosts are those of p.xml. */
void expect_end_as_in_smpirun(int ranks, const char *settings);

/* Writes p.xml, with the preamble that smpirun insists on. */
void write_platform(const char *elements);
