/* Writes a selection as an archive, through libotf2. */
#pragma once

#include "export/format.h"

/* Makes NAME.otf2, NAME.def and NAME/ in the folder. The message of a failure names no file. */
bool archive_write(const struct selection *selection, const char *folder, const char *name,
                   struct progress progress, struct export_result *result, struct error *err);
