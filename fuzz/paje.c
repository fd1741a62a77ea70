#include "harness.h"

#include "import/paje/paje.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct source source;
    struct error err;
    struct trace *trace = NULL;
    if (source_open(&source, harness_file(data, size), &err) && source.content == CONTENT_PAJE)
        trace = paje_import(&source, &(struct import_options){0}, &err);
    source_close(&source);
    if (trace)
        harness_use(trace, "");
    trace_free(trace);
    return 0;
}
