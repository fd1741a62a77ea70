/* The parts of the screen, each in the file of its name. */
#pragma once

#include "ui/paint/surface.h"

void paint_header(struct surface *surface);
void paint_overview(struct surface *surface);
void paint_axis(struct surface *surface);

/* The names of the rows, and the scroll bar. */
void paint_margins(struct surface *surface);

/* Fills in the frame's `bars`. */
void paint_lane(struct surface *surface, int row);

void paint_variable(struct surface *surface, int row);
void paint_events(struct surface *surface, int row);

/* Fills in the frame's `hidden_arrows`. */
void paint_arrows(struct surface *surface);

/* The strip under the lanes, and if arrows are hidden each lane's own in its gutter. */
void paint_traffic(struct surface *surface);

/* Over the lanes: the range, the selected state, the bars' names where there is room, the cursor.
 */
void paint_overlay(struct surface *surface);

void paint_legend(struct surface *surface);
void paint_detail_line(struct surface *surface);
void paint_details_box(struct surface *surface);

/* path.c. The first returns false for a cell that lies on the critical path, and is painted as
 * usual. */
bool paint_off_path(struct surface *surface, int row, struct box column, struct lane_cell cell);
void paint_path_hops(struct surface *surface);
void paint_path_legend(struct surface *surface);
void paint_path_shares(struct surface *surface, struct box line, const rank_times *lanes,
                       struct span span);

void paint_tabs(struct surface *surface);
void paint_profile(struct surface *surface);
void paint_histogram(struct surface *surface, const struct profile_row *row, struct box area);
void paint_matrix(struct surface *surface);
void paint_findings(struct surface *surface);
void paint_problems(struct surface *surface);

void paint_help(struct surface *surface);
void paint_hints(struct surface *surface);
void paint_prompt(struct surface *surface);
