/* An input is the three files of a Paraver trace. */
#include "harness.h"

#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[] = {"a.prv", "a.pcf", "a.row", NULL};
    char *path = text_printf("%s/%s", harness_folder(files, data, size), files[0]);
    harness_load_and_use(path, &(struct import_options){0});
    memory_free(path);
    return 0;
}
