/* The parts of the screen, each in the file of its name. */
#pragma once

#include "ui/paint/frame.h"

void paint_header(struct frame *frame);
void paint_overview(struct frame *frame);
void paint_axis(struct frame *frame);

/* The names of the rows, and the scroll bar. */
void paint_margins(struct frame *frame);

/* Fills in the frame's `bars`. */
void paint_lane(struct frame *frame, int row);

void paint_variable(struct frame *frame, int row);
void paint_events(struct frame *frame, int row);

/* Fills in the frame's `hidden_arrows`. */
void paint_arrows(struct frame *frame);

/* The strip under the lanes, and if arrows are hidden each lane's own in its gutter. */
void paint_traffic(struct frame *frame);

/* Over the lanes: the range, the selected state, the bars' names where there is room, the cursor.
 */
void paint_overlay(struct frame *frame);

void paint_legend(struct frame *frame);
void paint_detail_line(struct frame *frame);
void paint_pane(struct frame *frame);

/* path.c. The first returns false for a cell that lies on the critical path, and is painted as
 * usual. */
bool paint_off_path(struct frame *frame, int row, struct box column, struct lane_cell cell);
void paint_path_hops(struct frame *frame);
void paint_path_legend(struct frame *frame);
void paint_path_shares(struct frame *frame, struct box line, const rank_times *lanes,
                       struct span span);

void paint_tabs(struct frame *frame);
void paint_profile(struct frame *frame);
void paint_histogram(struct frame *frame, const struct profile_row *row, struct box area);
void paint_matrix(struct frame *frame);
void paint_findings(struct frame *frame);
void paint_problems(struct frame *frame);

void paint_help(struct frame *frame);
void paint_hints(struct frame *frame);
void paint_prompt(struct frame *frame);
