/* The parts of the screen, each in the file of its name. */
#pragma once

#include "analysis/histogram.h"
#include "base/quantity.h"
#include "ui/paint/surface.h"
#include "ui/prepare/time_line.h"
#include "ui/state/prompt.h"

/* A stretch of one line that shows one value, and may carry its name. */
struct bar {
    struct box line;
    uint32_t value;
};

typedef ARRAY(struct bar) bar_list;

void paint_header(struct surface *surface);

/* All of the time line below the header. It calls the painters down to paint_details_box. */
void paint_time_line(struct surface *surface, const struct time_line_frame *frame);

/* The finding, which may be NULL, has its span marked on the axis and its ranks in the margin. */
void paint_axis(struct surface *surface, const struct finding *finding);

/* The names of the rows, and the scroll bar. */
void paint_margins(struct surface *surface, const struct time_line_frame *frame);
void paint_name(struct surface *surface, struct box *line, const char *text, struct pen pen);

/* heat.c: the map with its names, and then its lines for the legend and the details. */
void paint_heat(struct surface *surface, const struct time_line_frame *frame);
void paint_heat_legend(struct surface *surface, const struct heat_view *view, int y);
void paint_heat_details(struct surface *surface, const struct time_line_frame *frame);

/* activity.c: the stacked chart of all ranks, and the line that names its colours. */
void paint_activity(struct surface *surface, const struct activity *activity, struct box chart);
void paint_activity_legend(struct surface *surface, const struct activity *activity);

/* legend.c: writes a colour, a name and a share unless that is negative. False if they do not fit.
 */
bool paint_legend_entry(struct surface *surface, struct box *line, struct swatch swatch,
                        const char *name, double share);

/* margins.c: whether a finding is worth the colour of an alarm. */
bool paint_is_grave(const struct surface *surface, const struct finding *finding);

/* By container, those that get a mark. The caller frees the list. */
bool *paint_marked_lanes(const struct surface *surface, const struct finding *finding);

/* finding_line.c. A pair has the second in place of the first. Either argument may be NULL. */
void paint_finding_line(struct surface *surface, const struct finding *finding);
void paint_comparison_line(struct surface *surface, const struct comparison *comparison);

/* Adds the bars that it paints to the list. */
void paint_lane(struct surface *surface, const struct time_line_frame *frame, int row,
                bar_list *bars);

void paint_variable(struct surface *surface, int row);
void paint_events(struct surface *surface, int row);
void paint_arrows(struct surface *surface, const struct arrows *arrows);

/* The edges of the marked range, down to that line. */
void paint_range(struct surface *surface, int bottom);

/* Over the lanes: the range, the selected state, the names of the bars, and the cursor. */
void paint_overlay(struct surface *surface, const struct time_line_frame *frame,
                   const bar_list *bars);

void paint_legend(struct surface *surface, const struct time_line_frame *frame);
void paint_detail_line(struct surface *surface, const struct time_line_frame *frame);
void paint_details_box(struct surface *surface, const struct key_value_list *details);

/* path.c. The first returns false for a cell that lies on the critical path, and is painted as
 * usual. */
bool paint_off_path(struct surface *surface, const struct path_overlay *overlay, int row,
                    struct box column, struct lane_cell cell);
void paint_path_hops(struct surface *surface, const struct path_overlay *overlay);
void paint_path_legend(struct surface *surface, const struct path_overlay *overlay);
void paint_path_shares(struct surface *surface, struct box line, const rank_times *lanes,
                       struct span span);

/* The columns fill the chart. Their counts go to its left, and their durations below it. */
void paint_histogram(struct surface *surface, const struct histogram *histogram, struct box chart,
                     struct pen pen);

/* evidence.c. An account takes two lines, and evidence has a title on its first. */
struct swatch swatch_of_line(const struct theme *theme, enum account_line line);
void paint_account(struct surface *surface, const struct account *account, int y);
void paint_evidence(struct surface *surface, const struct finding *finding, struct box area);

/* listing.c. An excerpt is the title and the lines around the site. */
enum { FEWEST_EXCERPT_LINES = 4 };
void paint_listing_title(struct surface *surface, const struct listing *listing, int y);
void paint_listing(struct surface *surface, const struct listing *listing, struct box area, int top,
                   int current);
void paint_excerpt(struct surface *surface, const struct listing *listing, struct site site,
                   struct box area);

/* efficiency.c: gauges of the efficiencies and the waiting, which take so many lines. */
enum { EFFICIENCY_LINES = 1 + FACTORS };
void paint_efficiency(struct surface *surface, const struct diagnosis *d, int y);

/* On the last two lines of the grid. */
void paint_prompt(struct surface *surface, const struct prompt *prompt);

/* The first goes over the lanes, and the second takes their place. */
void paint_unloaded(struct surface *surface, bool is_heat);
void paint_nothing_loaded(struct surface *surface);
