/* Finds the action files of a replay trace, and reads them one at a time. */
#pragma once

#include "import/replay/script/script.h"

/* Whether an open file holds actions, or starts with the name of a file as an index does. */
bool files_is_actions_or_index(struct source *source);

/* Whether the folder holds such a file, or one that cannot be read and so may be. */
bool files_folder_has_trace(const char *folder);

/* These return false with a message that names the file. */

/* An action file, or an index of them; `from_index` says which it was. */
bool files_read_source(struct script *script, struct source *source, bool *from_index,
                       struct error *err);

/* Action files, or one folder. */
bool files_read_paths(struct script *script, struct paths paths, bool *from_index,
                      struct error *err);
