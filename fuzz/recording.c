/* An input is the files of a recording of two ranks, one after another with a separator. The
 * fuzzers' build accepts any checksum. */
#include "harness.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SEPARATOR "NEXT FILE"

static const char *const files[] = {"0.rank",    "0.0.calls", "0.1.calls", "0.samples", "1.rank",
                                    "1.0.calls", "1.1.calls", "1.samples", "names"};
static char folder[] = P_tmpdir "/ranklane-fuzz-XXXXXX";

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
    for (size_t i = 0; i < COUNT_OF(files); i++)
        put_file(files[i], NULL, 0);
    rmdir(folder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool has_folder;
    if (!has_folder && (!mkdtemp(folder) || atexit(remove_folder) != 0))
        abort();
    has_folder = true;
    const uint8_t *end = data + size;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const uint8_t *separator = memmem(data, (size_t)(end - data), SEPARATOR, strlen(SEPARATOR));
        put_file(files[i], data, (size_t)((separator ? separator : end) - data));
        data = separator ? separator + strlen(SEPARATOR) : end;
    }
    harness_load_and_use(folder, &(struct import_options){0});
    return 0;
}
