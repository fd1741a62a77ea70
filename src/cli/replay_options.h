/* The options that say how a time-independent trace is replayed. */
#pragma once

#include <argp.h>

/* Its input is a struct options. */
extern const struct argp replay_argp;
