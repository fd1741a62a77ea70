/* The fuzzers' build accepts any checksum, so that the checks behind it are reached. */
#include "harness.h"

#include "model/lanes/lanes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    struct trace *trace = lanes_open(harness_file(data, size), true, &err);
    if (trace)
        harness_use(trace, "");
    trace_free(trace);
    return 0;
}
