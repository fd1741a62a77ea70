#include "import/foreign.h"

#include "base/folder.h"
#include "base/text.h"
#include "import/text/locate.h"

#include <fnmatch.h>
#include <stdlib.h>

#define DEAD_JOB                                                                                   \
    "these are the event files of an OTF2 archive without its anchor file, which a tracer writes " \
    "last. The job probably died, or is still running"

static const struct {
    const char *pattern, *advice;
} kinds[] = {
    {"@(tau*.trc|tau.edf|events.*.edf)",
     "this is TAU's own trace format; record again with TAU_TRACE_FORMAT=otf2"},
    {"profile.+([0-9]).+([0-9]).+([0-9])",
     "this is a profile by TAU, and no trace; record with TAU_TRACE=1 TAU_TRACE_FORMAT=otf2"},
    {"@(*.otf|*.+([0-9a-f]).events?(.z))",
     "this is OTF 1, which ranklane does not read; use ranklane record, or record it as OTF2"},
    {"*.cubex",
     "this is a profile by Score-P, and no trace; record with SCOREP_ENABLE_TRACING=true"},
    {"*.stf", "this is Intel's STF format, which ranklane does not read; use ranklane record, or "
              "record it as OTF2"},
};

/* The events lie in the folder itself, or in one that the tracer names. */
static bool holds_events(const char *folder)
{
    static const char *const names[] = {".", "traces", "eztrace_log", "APEX"};
    bool is_found = false;
    for (size_t i = 0; i < sizeof names / sizeof *names && !is_found; i++) {
        char *inner = text_printf("%s/%s", folder, names[i]);
        is_found = folder_holds(inner, "+([0-9]).evt");
        memory_free(inner);
    }
    return is_found;
}

bool foreign_explain(const char *path, struct error *err)
{
    bool is_folder = path_is_folder(path);
    const char *advice = is_folder && holds_events(path) ? DEAD_JOB : NULL;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds && !advice; i++)
        if (is_folder ? folder_holds(path, kinds[i].pattern)
                      : fnmatch(kinds[i].pattern, basename(path), FNM_EXTMATCH) == 0)
            advice = kinds[i].advice;
    return advice && !error_set(err, "%s: %s", path, advice);
}
