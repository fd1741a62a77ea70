/* Reads SimGrid's settings, by SimGrid's names. */
#pragma once

#include "base/error.h"
#include "base/slice.h"
#include "simulate/config.h"

bool config_knows(struct slice key);

/* An unknown key or name lists the known ones. */
bool config_set(struct config *config, struct slice key, struct slice value, struct error *err);

/* "KEY:VALUE" */
bool config_apply(struct config *config, const char *setting, struct error *err);
/* Whether that would succeed. */
bool config_check(const char *setting, struct error *err);
