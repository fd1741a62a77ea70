/* Where the user is in each panel. */
#pragma once

#include "analysis/matrix.h"
#include "analysis/profile_columns.h"
#include "ui/state/layout.h"

enum panel { PANEL_TIME_LINE, PANEL_PROFILE, PANEL_MATRIX, PANEL_FINDINGS, PANEL_PROBLEMS, PANELS };

struct list_place {
    int current, top;
};

/* Something that a click can pick: a panel's tab, or an item of the panel that is open. */
struct target {
    struct box box;
    enum panel panel;
    int item; /* -1 for the tab */
};

struct panels {
    enum profile_axis axis;
    const struct profile_column *sorted_by; /* largest first; NULL for the profile's own order */
    struct list_place profile, findings;
    enum measure measure;
    int sender, receiver;         /* bins of the heat map */
    bool has_chosen_pair;         /* until then the hottest is current */
    ARRAY(struct target) targets; /* as last painted */
};

enum { MATRIX_LABELS = 11, MATRIX_SCALE = 16 };

/* The rows and columns that a heat map may have. */
static inline int panels_heat_map_room(const struct layout *layout)
{
    return MIN(layout_body(layout).height - 2, (layout->width - MATRIX_LABELS - MATRIX_SCALE) / 2);
}
