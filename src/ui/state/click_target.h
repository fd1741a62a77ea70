/* What a click can pick. Painters list these as they draw, since they know where things land. */
#pragma once

#include "base/array.h"
#include "ui/screen/grid.h"

enum click_kind { CLICK_TAB, CLICK_ITEM };

struct click_target {
    enum click_kind kind;
    struct box box; /* on the screen */
    size_t panel;   /* that the tab opens, or that the item belongs to */
    int item;
};

typedef ARRAY(struct click_target) click_targets;
