/* A private, hidden folder in which files are written before they are moved to their place. It is
 * removed however the program ends. There is one at a time. */
#pragma once

#include <stdbool.h>

/* It lies beside the path, since a rename cannot cross file systems. NULL with errno on failure. */
char *staging_new(const char *beside);

/* Removes it with all that it holds, and frees the name. It may be NULL. */
void staging_remove(char *folder);

/* Gives a file or folder the owner, group, mode and ACL of the one that it replaces, and writes it
 * to disk. `replaced` may be NULL or name nothing. False with errno on failure. */
bool staging_seal(const char *path, const char *replaced);

/* Call for each of many files before any is sealed, so that they wait for the disk together. */
void staging_begin_writing(const char *path);

/* Writes the folder that holds the path to disk, so that a rename in it lasts. */
void staging_sync_parent(const char *path);
