/* Tells the builder what the simulated ranks do, in the terms of SimGrid's own Paje traces. */
#pragma once

#include "import/replay/script/script.h"
#include "simulate/observer.h"

struct recorder;

struct recorder *recorder_new(const struct script *script);
void recorder_free(struct recorder *recorder);

/* In the order of the ranks, before the run. */
void recorder_add_rank(struct recorder *recorder, int32_t rank, const char *host);

struct observer recorder_observer(struct recorder *recorder);
