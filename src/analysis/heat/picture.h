/* The cells of a heat map. */
#pragma once

#include "analysis/heat/heat.h"

struct heat_cell {
    float share;       /* NAN if no lane of the row exists then */
    uint32_t odd;      /* the index of the outlier that it shows, or NO_ID if it shows the mean */
    uint32_t function; /* of SHOW_FUNCTION: that of the outlier or the first lane, or NO_ID */
};

struct heat_column {
    struct span span; /* that is measured, which may reach a little beyond the column */
    double mean;      /* of all lanes */
};

struct heat_picture {
    int width, height;
    size_t per_row; /* lanes */
    struct heat_column *columns;
    struct heat_cell *cells;        /* row by row */
    double lowest, highest;         /* the shares at the ends of the scale */
    double own_lowest, own_highest; /* the same, before the scale was shared */
    double least, most;             /* of the cells, which may lie beyond those ends */
    double usual;                   /* the median of the cells */
};

/* Neighbouring lanes share a row if they must. Such a row shows the one that stands out from all
 * lanes in a column, or else their mean. The columns at the edges leave out what lies beyond
 * `shown`. */
struct heat_picture heat_picture_make(const struct heat *heat, struct span window,
                                      struct span shown, int width, int most_rows);
void heat_picture_free(struct heat_picture *picture);

/* Gives both the scale that spans their own ones, so that a colour means the same in each. */
void heat_pictures_share_scale(struct heat_picture *a, struct heat_picture *b);

static inline struct heat_cell heat_picture_cell(const struct heat_picture *picture, int column,
                                                 int row)
{
    return picture->cells[(size_t)row * (size_t)picture->width + (size_t)column];
}

/* Where a share lies on a scale of so many steps, from 0. Shares within half a step of the usual
 * one get its level, or jitter around the edge of a step would look like a pattern. */
int heat_picture_level(const struct heat_picture *picture, double share, int levels);

/* The functions that its cells show, the commonest first, each with its share of the cells. The
 * caller frees them. */
struct shares heat_picture_functions(const struct heat_picture *picture, const struct trace *trace);

/* Appends an end of the scale, as in "40%" or, where some cells lie beyond it, "≥40%". */
void heat_picture_add_end(struct buffer *out, const struct heat_picture *picture,
                          const struct heat *heat, bool is_top);

/* The lane's share of the span, or NAN if it does not exist then. */
double heat_share(const struct heat *heat, const struct heat_lane *lane, struct span span);
