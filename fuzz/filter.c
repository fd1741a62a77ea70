#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct trace *trace;
    harness_file(data, size);
    if (!trace)
        trace = harness_load(SOURCE_DIR "/tests/traces/quirks/smpi-resources.trace",
                             &(struct import_options){0});
    char *filter = memory_checked(strndup((const char *)data, size));
    harness_use(trace, filter);
    memory_free(filter);
    return 0;
}
