/* Turns one input into the files of a folder. */
#include "harness.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEPARATOR "NEXT FILE"

static const char *const *files;
static char folder[] = "/dev/shm/ranklane-fuzz-XXXXXX";
static char inner[sizeof folder + sizeof "/traces"]; /* for the locations of an archive */

/* A file of no bytes is left out. */
static void put_file(const char *name, const uint8_t *data, size_t size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    unlink(path);
    FILE *file = size > 0 ? fopen(path, "w") : NULL;
    if (size > 0 && (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0))
        abort();
}

static void remove_folder(void)
{
    for (size_t i = 0; files[i]; i++)
        put_file(files[i], NULL, 0);
    rmdir(inner);
    rmdir(folder);
}

const char *harness_folder(const char *const *names, const uint8_t *data, size_t size)
{
    if (!files && (!mkdtemp(folder) || snprintf(inner, sizeof inner, "%s/traces", folder) < 0 ||
                   mkdir(inner, S_IRWXU) != 0 || atexit(remove_folder) != 0))
        abort();
    files = names;
    const uint8_t *end = data + size;
    for (size_t i = 0; files[i]; i++) {
        const uint8_t *separator = memmem(data, (size_t)(end - data), SEPARATOR, strlen(SEPARATOR));
        put_file(files[i], data, (size_t)((separator ? separator : end) - data));
        data = separator ? separator + strlen(SEPARATOR) : end;
    }
    return folder;
}
