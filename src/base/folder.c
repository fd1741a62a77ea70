#include "base/folder.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

static bool matches(const char *pattern, const char *name)
{
    int outcome = fnmatch(pattern, name, FNM_EXTMATCH | FNM_PERIOD);
    if (outcome != 0 && outcome != FNM_NOMATCH)
        memory_checked(NULL);
    return outcome == 0 && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
}

bool folder_list(const char *folder, const char *pattern, path_list *paths)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0 && errno == ENOMEM)
        memory_checked(NULL);
    if (count < 0)
        return false;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        if (matches(pattern, entries[i]->d_name))
            ARRAY_PUSH(*paths, text_printf("%s%s%s", folder, slash, entries[i]->d_name));
        memory_free(entries[i]);
    }
    memory_free(entries);
    return true;
}

bool folder_holds(const char *folder, const char *pattern)
{
    path_list paths = {0};
    bool is_found = folder_list(folder, pattern, &paths) && paths.count > 0;
    path_list_free(&paths);
    return is_found;
}

void path_list_free(path_list *paths)
{
    ARRAY_EACH (path, *paths)
        memory_free(*path);
    ARRAY_FREE(*paths);
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

void path_trim_slashes(char *path)
{
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = '\0';
}
