/* An archive is an anchor, a file of definitions and a folder. They are written in a hidden folder
 * beside their place and then moved there, the anchor last, so that it is there whole or not at
 * all. This much is built without libotf2 too. */
#include "export/format.h"

#include "base/ending.h"
#include "base/folder.h"
#include "base/text.h"
#include "export/otf2/archive.h"
#include "export/staging.h"
#include "model/lanes/lanes.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define ANCHOR_EXTENSION ".otf2"
#define NEW_NAME "new"
#define OLD_NAME "old"

/* In the order in which they are put in place. */
static const char *const endings[] = {"", ".def", ANCHOR_EXTENSION};

static int stem_length(const char *anchor)
{
    return (int)(strlen(anchor) - strlen(ANCHOR_EXTENSION));
}

/* The caller frees it. */
static char *part_path(const char *anchor, size_t part)
{
    return text_printf("%.*s%s", stem_length(anchor), anchor, endings[part]);
}

static bool is_file_of_location(const char *path)
{
    struct stat status;
    const char *ending = basename(path) + strspn(basename(path), "0123456789");
    return ending > basename(path) &&
           (strcmp(ending, ".evt") == 0 || strcmp(ending, ".def") == 0 ||
            strcmp(ending, ".snap") == 0) &&
           lstat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool holds_only_locations(const char *folder)
{
    path_list paths = {0};
    bool is_clean = folder_list(folder, "*", &paths) && !folder_holds(folder, ".*");
    ARRAY_EACH (path, paths)
        is_clean &= is_file_of_location(*path);
    path_list_free(&paths);
    return is_clean;
}

/* Leave to replace an archive is no leave to remove other things that have its name. */
static bool check_part(const struct destination *destination, size_t part, struct error *err)
{
    char *path = part_path(destination->path, part);
    struct destination same = *destination;
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    same.path = path;
    bool is_free;
    if (exists && (part == 0 ? !S_ISDIR(status.st_mode) || !holds_only_locations(path)
                             : !S_ISREG(status.st_mode)))
        is_free = error_set(
            err,
            "%s: the archive needs this name, and what has it is no part of one; choose another",
            path);
    else if (exists && part == 0 && !destination->replace)
        is_free = error_set(err, "%s: the folder exists; use --force to replace it", path);
    else
        is_free = output_check(&same, err);
    memory_free(path);
    return is_free;
}

static bool check(const struct destination *destination, struct error *err)
{
    const char *name = basename(destination->path);
    const char *extension = strrchr(name, '.');
    if (!HAVE_OTF2)
        return error_set(err,
                         "%s: ranklane was built without libotf2; install version 3.0 or later of "
                         "it and build again",
                         destination->path);
    if (!extension || extension == name || strcmp(extension, ANCHOR_EXTENSION) != 0 ||
        strspn(name, ".") >= (size_t)(extension - name))
        return error_set(err,
                         "%s: an OTF2 archive is several files, so it cannot be piped or "
                         "compressed; give a name that ends in " ANCHOR_EXTENSION,
                         destination->path);
    for (size_t part = COUNT_OF(endings); part-- > 0;)
        if (!check_part(destination, part, err))
            return false;
    return true;
}

/* Moves one part between the hidden folder and its place. One that is not there is no failure. It
 * allocates nothing, since running out of memory now would remove the archive that was there. */
static bool move_part(const char *anchor, const char *hidden, const char *name, size_t part,
                      bool into_place)
{
    char place[PATH_MAX];
    char aside[PATH_MAX];
    snprintf(place, sizeof place, "%.*s%s", stem_length(anchor), anchor, endings[part]);
    snprintf(aside, sizeof aside, "%s/%s%s", hidden, name, endings[part]);
    return (into_place ? rename(aside, place) : rename(place, aside)) == 0 || errno == ENOENT;
}

/* A location's file is as private as its namesake was or, if it has none, as the old anchor. */
static bool seal_locations(const char *anchor, const char *folder)
{
    path_list paths = {0};
    bool is_sealed = folder_list(folder, "*", &paths);
    ARRAY_EACH (path, paths)
        staging_begin_writing(*path);
    for (size_t i = 0; is_sealed && i < paths.count; i++) {
        char *old = text_printf("%.*s/%s", stem_length(anchor), anchor, basename(paths.at[i]));
        is_sealed = staging_seal(paths.at[i], access(old, F_OK) == 0 ? old : anchor);
        memory_free(old);
    }
    path_list_free(&paths);
    return is_sealed;
}

static bool seal(const char *anchor, const char *hidden)
{
    bool is_sealed = true;
    for (size_t part = 0; is_sealed && part < COUNT_OF(endings); part++) {
        char *path = text_printf("%s/" NEW_NAME "%s", hidden, endings[part]);
        char *old = part_path(anchor, part);
        is_sealed = (part > 0 || seal_locations(anchor, path)) && staging_seal(path, old);
        memory_free(path);
        memory_free(old);
    }
    return is_sealed;
}

/* Returns an errno, or 0. After a failure, the archive that was there is put back. */
static int put_in_place(const char *anchor, const char *hidden)
{
    size_t kept = COUNT_OF(endings);
    size_t placed = 0;
    while (kept > 0 && move_part(anchor, hidden, OLD_NAME, kept - 1, false))
        kept--;
    while (kept == 0 && placed < COUNT_OF(endings) &&
           move_part(anchor, hidden, NEW_NAME, placed, true))
        placed++;
    if (placed == COUNT_OF(endings))
        return 0;
    int failure = errno;
    while (placed > 0)
        move_part(anchor, hidden, NEW_NAME, --placed, false);
    while (kept < COUNT_OF(endings))
        move_part(anchor, hidden, OLD_NAME, kept++, true);
    return failure;
}

#if !HAVE_OTF2
bool archive_write(const struct selection *selection, const char *folder, const char *name,
                   struct progress progress, struct export_result *result, struct error *err)
{
    (void)selection, (void)folder, (void)name, (void)progress, (void)result;
    return error_set(err, "libotf2 is missing");
}
#endif

static bool save(const struct selection *selection, const struct destination *destination,
                 struct export_result *result, struct error *err)
{
    const char *anchor = destination->path;
    if (!check(destination, err))
        return false;
    char *hidden = staging_new(anchor);
    if (!hidden)
        return error_set(err, "%s: %s", anchor, strerror(errno));
    bool is_saved =
        (archive_write(selection, hidden, NEW_NAME, destination->progress, result, err) ||
         error_prefix(err, "%s: ", anchor)) &&
        (seal(anchor, hidden) || error_set(err, "%s: %s", anchor, strerror(errno))) &&
        check(destination, err); /* something may have appeared while we wrote */
    lanes_check_open_files();
    sigset_t before = ending_hold();
    int failure = is_saved ? put_in_place(anchor, hidden) : 0;
    ending_release(&before);
    staging_sync_parent(anchor);
    staging_remove(hidden);
    return failure == 0 ? is_saved : error_set(err, "%s: %s", anchor, strerror(failure));
}

const struct export_format otf2_export = {
    .name = "otf2",
    .extensions = {ANCHOR_EXTENSION},
    .title = "OTF2 archive",
    .check = check,
    .save = save,
};
