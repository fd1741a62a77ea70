/* A thread that notes, many times a second, where each thread computes and whether it has a core.
 * Its ticks also show how long a rank lived that was killed. It uses no signals. */
#pragma once

#include <stdint.h>

/* The CPU time between two samples, or 0 if the kernel forbids sampling. */
int64_t sampler_period(void);

void sampler_start(void);

/* Writes the samples so far, and takes no more. The ticks go on. */
void sampler_drain(void);

void sampler_stop(void);
