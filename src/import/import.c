#include "import/import.h"

#include "import/paje/paje.h"
#include "import/replay/replay.h"
#include "import/text/locate.h"

struct trace *import_trace(struct paths paths, const struct import_options *options,
                           struct error *err)
{
    if (paths.count > 1 || path_is_folder(paths.at[0]))
        return replay_import(paths, NULL, options, err);
    struct source source;
    struct trace *trace = NULL;
    if (source_open(&source, paths.at[0], err))
        trace = source.content == CONTENT_PAJE ? paje_import(&source, options, err)
                                               : replay_import(paths, &source, options, err);
    source_close(&source);
    return trace;
}
