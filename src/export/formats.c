/* The table of export formats. The options, the help, the man page, the completions and the
 * viewer's prompt all follow it. */
#include "export/format.h"

// clang-format off
#define FORMATS(ROW) \
    ROW(paje_export) \
    ROW(csv_export) \
    ROW(trace_events_export) \
    ROW(svg_export) \
    ROW(html_export) \
    ROW(otf2_export) \
    ROW(lanes_export)
// clang-format on

#define DECLARE(format) extern const struct export_format format;
#define ADDRESS(format) &(format),

FORMATS(DECLARE)

const struct export_format *const export_formats[] = {FORMATS(ADDRESS) NULL};
