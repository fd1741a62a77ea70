/* What the details box says about the things under the cursor. */
#pragma once

#include "ui/prepare/time_line.h"

/* The list is laid out for the pane's box. The frame's focus must be filled in. */
struct key_value_list details_make(const struct pane *pane, const struct time_line_frame *frame);
