/* Loads a trace on a thread of its own, for a viewer that shows it meanwhile. */
#pragma once

#include "cli/job.h"
#include "ui/state/feed.h"

struct background_load;

/* The options must not change while it runs. NULL if there is no thread to be had. */
struct background_load *background_load_start(const struct options *options, struct feed *feed);

/* Call once the feed has finished. */
void background_load_free(struct background_load *load);
