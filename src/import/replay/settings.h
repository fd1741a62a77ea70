/* Gathers SimGrid's settings from a platform and the command line. What one means depends on the
 * network model and on SimGrid's version, which are known only when all have been read. */
#pragma once

#include "import/replay/setting_values.h"
#include "model/build/builder.h"

enum setting_place { ON_COMMAND_LINE, IN_CONFIG, ON_HOST };

struct setting {
    const struct setting_key *key;
    struct setting_value value;
    const char *text; /* KEY:VALUE, as it was given */
    enum setting_place place;
    struct origin origin;
};

/* Zeroed but for the builder, it is empty. */
struct settings {
    struct builder *builder;
    ARRAY(struct setting *) given; /* a later one overrides an earlier one */
    struct arena texts;
};

/* NULL if the key is unknown or the value unusable. The setting lasts until all are freed. */
const struct setting *settings_add(struct settings *settings, struct slice key, struct slice value,
                                   enum setting_place place, struct origin origin,
                                   struct error *err);

/* The argument of a --cfg: KEY:VALUE, or several of them separated by commas or blanks. */
bool settings_add_option(struct settings *settings, const char *option, struct error *err);

/* Whether that would succeed. */
bool config_check(const char *option, struct error *err);

/* Notes each setting that is not followed. The result borrows from the settings. */
struct config settings_resolve(const struct settings *settings, enum simgrid_version wanted);

/* Forgets all but the first ones. */
void settings_drop_after(struct settings *settings, size_t count);
void settings_free(struct settings *settings);
