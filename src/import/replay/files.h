/* Finds the action files of a replay trace, and reads them one at a time. */
#pragma once

#include "import/replay/script/script.h"

/* These return false with a message that names the file. */

/* An action file, or an index of them; `from_index` says which it was. */
bool files_read_source(struct script *script, struct source *source, bool *from_index,
                       struct error *err);

/* Action files, or one folder. */
bool files_read_paths(struct script *script, struct paths paths, bool *from_index,
                      struct error *err);
