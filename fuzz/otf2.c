/* An input is the files of an archive of three locations. */
#include "harness.h"

/* libotf2 does not free what it has made of a file that it then refuses. */
const char *leak_suppressions(void) __asm__("__lsan_default_suppressions");
const char *leak_suppressions(void)
{
    return "leak:libopen-trace-format2\nleak:libotf2\n";
}

/* It also asks for as much memory as a damaged count says, and gives up if there is none. */
const char *sanitizer_options(void) __asm__("__asan_default_options");
const char *sanitizer_options(void)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=512";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[] = {"traces.otf2",  "traces.def",   "traces/0.evt",
                                        "traces/0.def", "traces/1.evt", "traces/1.def",
                                        "traces/2.evt", "traces/2.def", NULL};
    harness_load_and_use(harness_folder(files, data, size),
                         &(struct import_options){.needs_end_keys = size % 2});
    return 0;
}
