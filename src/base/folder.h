/* Lists a folder. */
#pragma once

#include "base/array.h"

typedef ARRAY(char *) path_list;

/* Appends the paths of the entries whose names match a shell pattern, in the order of the numbers
 * in them. `*` matches no hidden name. False, with errno set, if the folder cannot be read. */
bool folder_list(const char *folder, const char *pattern, path_list *paths);

bool folder_holds(const char *folder, const char *pattern);

void path_list_free(path_list *paths);

bool path_is_file(const char *path);
bool path_is_folder(const char *path);

/* Drops those at its end, but leaves "/" as it is. */
void path_trim_slashes(char *path);
