/* Writes a selection as an archive, through libotf2. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "model/query/selection.h"

/* Makes NAME.otf2, NAME.def and NAME/ in the folder. The message of a failure names no file. */
bool archive_write(const struct selection *selection, const char *folder, const char *name,
                   struct progress progress, struct error *err);
