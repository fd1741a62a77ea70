/* Reads a job's trace once more, as it was or with a change. */
#pragma once

#include "cli/job.h"
#include "ui/state/loader.h"

/* Once the viewer has reloaded, the job has another trace and no selection. */
struct loader reload_loader(struct job *job);

/* The same for a job from variant_new, which the viewer then frees. */
struct loader reload_owning_loader(struct job *variant);
