/* The table of import formats, in the order in which they are tried. The help and the man page
 * follow it. */
#include "import/format.h"

// clang-format off
#define FORMATS(ROW) \
    ROW(recording_import) \
    ROW(paje_import) \
    ROW(otf2_import) \
    ROW(paraver_import) \
    ROW(replay_import) \
    ROW(lanes_import)
// clang-format on

#define DECLARE(format) extern const struct import_format format;
#define ADDRESS(format) &(format),

FORMATS(DECLARE)

const struct import_format *const import_formats[] = {FORMATS(ADDRESS) NULL};
