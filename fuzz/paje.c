#include "harness.h"

#include "import/format.h"

extern const struct import_format paje_import;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct source source;
    struct error err;
    struct trace *trace = NULL;
    const char *path = harness_file(data, size);
    struct import_input input = {.paths = {&path, 1}, .text = &source};
    if (source_open(&source, path, &err) && paje_import.probe(&input))
        trace = paje_import.load(&input, &(struct import_options){0}, &err);
    source_close(&source);
    if (trace)
        harness_use(trace, "");
    trace_free(trace);
    return 0;
}
