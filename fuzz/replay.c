#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct import_options options = {.replay.internals = size % 2};
    harness_load_and_use(harness_file(data, size), &options);
    return 0;
}
