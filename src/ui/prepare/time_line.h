/* All that one frame of the time line shows, worked out before anything is painted. The cost
 * follows the size of the pane and the number of lanes, not that of states or messages. */
#pragma once

#include "ui/prepare/arrows.h"

#include "ui/screen/key_value_list.h"
#include "ui/state/pair.h"

/* The critical path over the lanes. */
struct path_overlay {
    const struct critical_path *path; /* NULL unless it is shown */
    bool is_dense;                    /* its hops would hide the lanes */
    struct span window;               /* the part of it that is on screen */
    rank_times lanes;                 /* their time on that part, longest first */
};

struct legend {
    const struct overall_mix *overall;
    ARRAY(uint32_t) ticks; /* the values that have no share, and show only as ticks */
    bool has_waits;        /* some bar is hatched */
};

/* It points into the pane, and holds until that changes. Zeroed, it holds nothing. */
struct time_line_frame {
    bool filter_keeps_nothing;
    bool is_empty; /* there is nothing to draw, and the rest is not filled in */
    struct focus focus;
    const struct wait *wait; /* in the focused state, or NULL */
    struct mix cursor_mix;   /* of the cursor's cell, on a row of several lanes */
    const struct heat_view
        *heat; /* NULL if the lanes show states; the next four are then filled in */
    ARRAY(const struct lane_cell *) lanes; /* by row on screen; NULL for a variable */
    struct path_overlay critical;
    struct arrows arrows;

    const struct activity *activity; /* NULL if there is no room for its chart */
    struct box chart;
    struct legend legend;
    const struct finding *finding;       /* the first of the whole run, or NULL */
    const struct comparison *comparison; /* of a pair's whole runs, or NULL */
    double heat_at_cursor;
    uint32_t function_at_cursor;   /* in a map of functions, or else NO_ID */
    struct key_value_list details; /* laid out, if their box is open */
};

/* Fills a zeroed or used frame. */
void time_line_prepare(struct time_line_frame *frame, struct pane *pane);
void time_line_frame_free(struct time_line_frame *frame);
