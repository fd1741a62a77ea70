/* The table of panels. The tabs, the keys, the hint bar, the help and the man page all follow it.
 */
#include "ui/panels/panel.h"

/* The time line must come first. */
// clang-format off
#define PANELS(ROW) \
    ROW(time_line_panel) \
    ROW(profile_panel) \
    ROW(matrix_panel) \
    ROW(findings_panel) \
    ROW(difference_panel) \
    ROW(profile_changes_panel) \
    ROW(matrix_changes_panel) \
    ROW(finding_changes_panel) \
    ROW(scaling_panel) \
    ROW(problems_panel) \
    ROW(iterations_panel) \
    ROW(algorithms_panel) \
    ROW(stuck_panel) \
    ROW(source_panel)
// clang-format on

#define DECLARE(name) extern const struct panel name;
#define ADDRESS(name) &(name),

PANELS(DECLARE)

const struct panel *const panels[] = {PANELS(ADDRESS) NULL};

size_t panel_count(void)
{
    size_t count = 0;
    while (panels[count])
        count++;
    return count;
}
