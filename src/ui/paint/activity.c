/* What all ranks do over time, stacked: computing at the bottom, and MPI above it. */
#include "ui/paint/painters.h"

static struct swatch swatch_of(const struct surface *surface, const struct band *band)
{
    return !band                            ? (struct swatch){PLAIN_PEN, ' '}
           : band->value != NO_ID           ? surface->document->swatches[band->value]
           : band->is_call || band->is_rest ? palette_rest(surface->theme, band->is_call)
                                            : palette_computing(surface->theme);
}

void paint_activity(struct surface *surface, const struct activity *activity, struct box chart)
{
    for (int x = 0; x < chart.width; x++) {
        for (int line = 0; line < chart.height; line++) {
            double bottom = chart.height - 1 - line;
            surface_put_halves(
                surface, chart.x + x, chart.y + line,
                swatch_of(surface,
                          activity_band_at(activity, (size_t)x, (bottom + 0.75) / chart.height)),
                swatch_of(surface,
                          activity_band_at(activity, (size_t)x, (bottom + 0.25) / chart.height)));
        }
    }
    struct box label = surface_label_line(surface, chart.y + (chart.height - 2) / 2);
    label.height = 3;
    grid_write_paragraph(surface->grid, label,
                         activity->measured < activity->lanes
                             ? surface_text(surface, "%zu of the ranks", activity->measured)
                             : "all ranks",
                         surface->theme->title);
}

static int compare_bands(const void *left, const void *right)
{
    return COMPARE((*(const struct band *const *)right)->share,
                   (*(const struct band *const *)left)->share);
}

void paint_activity_legend(struct surface *surface, const struct activity *activity)
{
    const double least_share = 0.005;
    const struct band *bands[MOST_BANDS];
    struct box line = surface_line(surface, surface->layout->legend);
    struct buffer name = {0};
    for (size_t i = 0; i < activity->band_count; i++)
        bands[i] = &activity->bands[i];
    qsort(bands, activity->band_count, sizeof(const struct band *), compare_bands);
    for (size_t i = 0; i < activity->band_count && bands[i]->share >= least_share; i++) {
        buffer_clear(&name);
        activity_add_name(&name, bands[i], surface->filtered->selection);
        if (!paint_legend_entry(surface, &line, swatch_of(surface, bands[i]), buffer_text(&name),
                                bands[i]->share))
            break;
    }
    buffer_free(&name);
}
