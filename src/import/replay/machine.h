/* What a run is simulated on, as the options say: a platform, each rank's host, and the settings.
 */
#pragma once

#include "import/import.h"
#include "import/replay/placement.h"
#include "import/replay/settings.h"
#include "simulate/engine.h"

struct machine {
    struct builder *as_read; /* with the files and their problems */
    struct placement placement;
    struct settings settings;
    size_t platform_settings; /* how many of those come from the platform's file */
    struct platform *platform;
    struct rank_start *starts; /* by rank */
    struct config config;      /* of the latest simulation */
};

/* It takes the builder. */
struct machine machine_new(struct builder *builder);
void machine_free(struct machine *machine);

/* `script` is NULL for a run that was recorded. */
bool machine_read(struct machine *machine, const struct replay_options *options,
                  const struct script *script, int32_t ranks, struct error *err);

/* Prepares one simulation, of whose options only the settings may differ from those of the reading.
 * Returns a builder that holds all problems so far, or NULL. */
struct builder *machine_configure(struct machine *machine, const struct replay_options *options,
                                  struct error *err);

/* Names the platform and the settings in the builder. `remark` follows them. */
void machine_describe(const struct machine *machine, const struct replay_options *options,
                      const char *remark, struct builder *builder);
