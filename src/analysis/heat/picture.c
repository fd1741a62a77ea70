#include "analysis/heat/picture.h"

#include "base/quantile.h"
#include "base/search.h"

#include <math.h>

/* An iteration that fills more than this part of the window shows its phases. It goes by the window
 * and not by the columns, so that screens of all sizes show the same picture. */
enum { FEWEST_WHOLE_ITERATIONS = 12 };

/* A column is stretched by at most this many of its own lengths to reach a boundary that only
 * exists for speed. */
enum { LONGEST_REACH = 4 };

/* A frame has the time to measure so many cells anew. With more, a few columns share a measure. */
enum { MOST_MEASURED = 200000, WIDEST_STRIDE = 4 };

/* A lane is an outlier if it lies this many standard deviations from the mean. Among n lanes, none
 * can lie further out than the square root of n - 1, so a fraction of that is enough where there
 * are few. */
static const double odd_deviations = 4;
static const double odd_part_of_most = 0.55;

/* The scale spans at least this much, so that an even run looks even. It may be narrower for shares
 * near 0 or 1, down to the second. */
static const double narrowest_scale = 0.2;
static const double narrowest_of_all = 0.05;

/* So many of the cells may lie beyond each end of the scale, so that a short event such as output
 * does not leave the rest of the run in one colour. */
static const double beyond_scale = 0.05;

double heat_share(const struct heat *heat, const struct heat_lane *lane, struct span span)
{
    span = span_clip(span, lane->life);
    return span_length(span) > 0 ? heat_amount(heat, lane, span) / (double)span_length(span) : NAN;
}

static size_t nearest_cut(const struct heat *heat, time_ns at)
{
    size_t next = search_column(heat->boundaries.at, heat->boundaries.count, at);
    return next == heat->boundaries.count ||
                   (next > 0 && at - heat->boundaries.at[next - 1] < heat->boundaries.at[next] - at)
               ? next - 1
               : next;
}

/* The boundaries that a cell is stretched to, or an empty range if none are near. */
static struct index_range boundaries_of(const struct heat *heat, struct span cell, time_ns longest)
{
    const time_ns *boundaries = heat->boundaries.at;
    if (heat->boundaries.count < 2 || span_middle(cell) <= boundaries[0] ||
        span_middle(cell) >= ARRAY_LAST(heat->boundaries))
        return (struct index_range){0};
    struct index_range range = {nearest_cut(heat, cell.from), nearest_cut(heat, cell.to)};
    if (range.first == range.last) {
        range.last = search_column(boundaries, heat->boundaries.count, span_middle(cell));
        range.first = range.last - 1;
    }
    return boundaries[range.last] - boundaries[range.first] <= longest ? range
                                                                       : (struct index_range){0};
}

struct measuring {
    const struct heat_picture *picture;
    const struct index_range *boundaries; /* by column */
    float *shares;                        /* by lane and column */
};

static void measure_lane(void *context, const struct heat *heat, size_t place)
{
    const struct measuring *measuring = context;
    const struct heat_picture *picture = measuring->picture;
    const struct index_range *boundaries = measuring->boundaries;
    const struct heat_lane *lane = &heat->lanes.at[place];
    float *shares = measuring->shares + place * (size_t)picture->width;
    for (int x = 0; x < picture->width; x++) {
        struct span span = picture->columns[x].span;
        bool is_kept = lane->totals && boundaries[x].first < boundaries[x].last &&
                       span.from >= lane->life.from && span.to <= lane->life.to;
        shares[x] = is_kept
                        ? (lane->totals[boundaries[x].last] - lane->totals[boundaries[x].first]) /
                              (float)span_length(span)
                        : (float)heat_share(heat, lane, span);
    }
}

/* Sets the columns' spans, and the boundaries that each lies between. Neighbours that measure the
 * same span become one column, whose number is `column_of` both. */
static void choose_columns(struct heat_picture *picture, const struct heat *heat,
                           struct span window, struct span limits, struct index_range *boundaries,
                           size_t *column_of)
{
    size_t width = (size_t)picture->width;
    size_t stride = MIN(1 + heat->lanes.count * width / MOST_MEASURED, (size_t)WIDEST_STRIDE);
    size_t count = 0;
    for (size_t x = 0; x < width; x++) {
        struct span cell = span_parts(window, x, x + 1, width);
        struct index_range range =
            boundaries_of(heat, cell,
                          heat->cuts_are_iterations ? span_length(window) / FEWEST_WHOLE_ITERATIONS
                                                    : LONGEST_REACH * span_length(cell));
        struct span span =
            range.first < range.last
                ? (struct span){heat->boundaries.at[range.first], heat->boundaries.at[range.last]}
                : span_clip(span_parts(window, x - x % stride, MIN(x - x % stride + stride, width),
                                       width),
                            limits);
        if (count == 0 || span.from != picture->columns[count - 1].span.from ||
            span.to != picture->columns[count - 1].span.to) {
            boundaries[count] = range;
            picture->columns[count++].span = span;
        }
        column_of[x] = count - 1;
    }
    picture->width = (int)count;
}

/* Undoes that merging. It goes backwards, so that it can work in place. */
static void spread_columns(struct heat_picture *picture, const size_t *column_of, size_t width)
{
    for (size_t row = (size_t)picture->height; row-- > 0;)
        for (size_t x = width; x-- > 0;)
            picture->cells[row * width + x] =
                picture->cells[row * (size_t)picture->width + column_of[x]];
    for (size_t x = width; x-- > 0;)
        picture->columns[x] = picture->columns[column_of[x]];
    picture->width = (int)width;
}

struct moments {
    double count, sum, squares;
};

static void add_row(struct moments *moments, const float *shares, size_t width)
{
    for (size_t x = 0; x < width; x++)
        if (!isnan(shares[x]))
            moments[x] = (struct moments){moments[x].count + 1, moments[x].sum + shares[x],
                                          moments[x].squares + (double)shares[x] * shares[x]};
}

/* `limits` says by column how far from the mean a lane must lie to stand out. */
static void merge_row(struct heat_picture *picture, int row, const float *shares,
                      struct index_range places, const double *limits)
{
    size_t width = (size_t)picture->width;
    for (size_t x = 0; x < width; x++) {
        struct heat_cell cell = {.odd = NO_ID, .function = NO_ID};
        double farthest = limits[x];
        float sum = 0;
        float count = 0;
        for (size_t place = places.first; place < places.last; place++) {
            float share = shares[place * width + x];
            if (isnan(share))
                continue;
            sum += share;
            count++;
            if (fabs(share - picture->columns[x].mean) > farthest) {
                farthest = fabs(share - picture->columns[x].mean);
                cell = (struct heat_cell){share, (uint32_t)place, NO_ID};
            }
        }
        cell.share = cell.odd != NO_ID ? cell.share : count > 0 ? sum / count : NAN;
        picture->cells[(size_t)row * width + x] = cell;
    }
}

/* Sets the scale to what most cells span, and every row's mean. */
static void measure_cells(struct heat_picture *picture)
{
    double *shares = NEW(double, (size_t)picture->width *(size_t)picture->height);
    size_t count = 0;
    picture->least = picture->lowest = INFINITY;
    picture->most = picture->highest = -INFINITY;
    for (int row = 0; row < picture->height; row++) {
        size_t first = count;
        double sum = 0;
        for (int x = 0; x < picture->width; x++) {
            float share = heat_picture_cell(picture, x, row).share;
            picture->least = fmin(picture->least, share);
            picture->most = fmax(picture->most, share);
            if (!isnan(share))
                sum += shares[count++] = share;
        }
        picture->lowest =
            fmin(picture->lowest, count > first ? sum / (double)(count - first) : NAN);
        picture->highest =
            fmax(picture->highest, count > first ? sum / (double)(count - first) : NAN);
    }
    picture->usual = count > 0 ? quantile(shares, count, 0.5) : 0;
    picture->lowest = count > 0 ? fmin(picture->lowest, quantile(shares, count, beyond_scale)) : 0;
    picture->highest =
        count > 0 ? fmax(picture->highest, quantile(shares, count, 1 - beyond_scale)) : 0;
    memory_free(shares);
}

/* Cells beyond the scale get a part of it to themselves. Its ends are round, so that it seldom
 * changes with a pan. */
static void choose_scale(struct heat_picture *picture, enum show measure)
{
    measure_cells(picture);
    bool is_share = measure != SHOW_COUNTER;
    double top = is_share ? 1 : INFINITY;
    double bottom = picture->least < 0 && !is_share ? -INFINITY : 0;
    double narrowest = is_share ? CLAMP(2 * fmin(picture->usual, 1 - picture->usual),
                                        narrowest_of_all, narrowest_scale)
                                : fmax(narrowest_scale * fabs(picture->usual), 1e-30);
    double margin = fmax(picture->highest - picture->lowest, narrowest) / 4;
    double low = measure == SHOW_BLAME
                     ? 0
                     : fmax(fmin(picture->least, picture->lowest), picture->lowest - margin);
    double high = fmin(fmax(picture->most, picture->highest),
                       measure == SHOW_BLAME ? 1 : picture->highest + margin);
    double range = fmax(high - low, narrowest);
    double step = pow(10, floor(log10(range / 1.5)));
    low = CLAMP((low + high - range) / 2, bottom, fmax(top - range, bottom));
    picture->own_lowest = picture->lowest = floor(low / step + 1e-6) * step;
    picture->own_highest = picture->highest = fmin(ceil((low + range) / step - 1e-6) * step, top);
}

static void find_functions(struct heat_picture *picture, const struct heat *heat)
{
    for (size_t row = 0; row < (size_t)picture->height; row++) {
        for (size_t x = 0; x < (size_t)picture->width; x++) {
            struct heat_cell *cell = &picture->cells[row * (size_t)picture->width + x];
            cell->function = heat_function(
                heat, &heat->lanes.at[cell->odd != NO_ID ? cell->odd : row * picture->per_row],
                picture->columns[x].span);
        }
    }
}

static void fill_cells(struct heat_picture *picture, const struct heat *heat,
                       const struct index_range *boundaries)
{
    size_t lanes = heat->lanes.count;
    size_t width = (size_t)picture->width;
    float *shares = NEW(float, lanes *width);
    struct moments *moments = NEW(struct moments, width);
    double *limits = NEW(double, width);
    heat_each_lane(heat, width, measure_lane, &(struct measuring){picture, boundaries, shares});
    for (size_t place = 0; place < lanes; place++)
        add_row(moments, shares + place * width, width);
    for (size_t x = 0; x < width; x++) {
        double mean = picture->columns[x].mean =
            moments[x].count > 0 ? moments[x].sum / moments[x].count : NAN;
        limits[x] =
            fmax(narrowest_scale / 20,
                 fmin(odd_deviations, odd_part_of_most * sqrt(fmax(moments[x].count - 1, 0))) *
                     sqrt(fmax(0, moments[x].squares / fmax(moments[x].count, 1) - mean * mean)));
    }
    for (int row = 0; row < picture->height; row++)
        merge_row(picture, row, shares,
                  (struct index_range){(size_t)row * picture->per_row,
                                       MIN((size_t)(row + 1) * picture->per_row, lanes)},
                  limits);
    if (heat->measure == SHOW_FUNCTION)
        find_functions(picture, heat);
    memory_free(limits);
    memory_free(moments);
    memory_free(shares);
}

struct heat_picture heat_picture_make(const struct heat *heat, struct span window,
                                      struct span shown, int width, int most_rows)
{
    size_t lanes = heat->lanes.count;
    struct heat_picture picture = {.width = width,
                                   .per_row = bin_size(lanes, (size_t)most_rows),
                                   .columns = NEW(struct heat_column, (size_t)width)};
    struct index_range *boundaries = NEW(struct index_range, (size_t)width);
    size_t *column_of = NEW(size_t, (size_t)width);
    picture.height = (int)((lanes + picture.per_row - 1) / picture.per_row);
    picture.cells = NEW(struct heat_cell, (size_t)width * (size_t)picture.height);
    choose_columns(&picture, heat, window, shown, boundaries, column_of);
    fill_cells(&picture, heat, boundaries);
    spread_columns(&picture, column_of, (size_t)width);
    choose_scale(&picture, heat->measure);
    memory_free(column_of);
    memory_free(boundaries);
    return picture;
}

void heat_pictures_share_scale(struct heat_picture *a, struct heat_picture *b)
{
    a->lowest = b->lowest = fmin(a->own_lowest, b->own_lowest);
    a->highest = b->highest = fmax(a->own_highest, b->own_highest);
}

void heat_picture_free(struct heat_picture *picture)
{
    memory_free(picture->columns);
    memory_free(picture->cells);
    *picture = (struct heat_picture){0};
}

int heat_picture_level(const struct heat_picture *picture, double share, int levels)
{
    double step = (picture->highest - picture->lowest) / levels;
    share = fabs(share - picture->usual) < step / 2 ? picture->usual : share;
    return (int)fmin(fmax((share - picture->lowest) / step, 0), levels - 1);
}

struct shares heat_picture_functions(const struct heat_picture *picture, const struct trace *trace)
{
    size_t cells = (size_t)picture->width * (size_t)picture->height;
    struct shares shares = {NEW(struct share, trace_value_count(trace)), 0};
    for (size_t i = 0; i < cells; i++)
        if (picture->cells[i].function != NO_ID)
            shares.at[picture->cells[i].function].time += 1 / (double)cells;
    for (uint32_t value = 0; value < trace_value_count(trace); value++)
        if (shares.at[value].time > 0)
            shares.at[shares.count++] = (struct share){value, shares.at[value].time};
    ARRAY_SORT(shares, share_compare);
    return shares;
}

void heat_picture_add_end(struct buffer *out, const struct heat_picture *picture,
                          const struct heat *heat, bool is_top)
{
    double slack = (picture->highest - picture->lowest) / 100;
    bool is_passed = is_top ? picture->most > picture->highest + slack
                            : picture->least < picture->lowest - slack;
    buffer_printf(out, "%s%s",
                  !is_passed ? ""
                  : is_top   ? "≥"
                             : "≤",
                  heat_format(heat, is_top ? picture->highest : picture->lowest).text);
}
