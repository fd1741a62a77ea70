/* An input is the files of a recording of two ranks. The fuzzers' build accepts any checksum. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[] = {"0.rank", "0.0.calls", "0.1.calls", "0.samples",
                                        "1.rank", "1.0.calls", "1.1.calls", "1.samples",
                                        "names",  "sources",   NULL};
    harness_load_and_use(harness_folder(files, data, size),
                         &(struct import_options){.needs_end_keys = size % 2});
    return 0;
}
