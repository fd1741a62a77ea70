/* What the analysis of the whole run found, in one line under the lanes. */
#include "ui/paint/painters.h"

#include <math.h>

/* A number that is cut would be read as another. */
static void write_whole_words(struct surface *surface, struct box line, const char *text,
                              struct pen pen)
{
    bool is_cut = grid_text_width_up_to(surface->grid, text, line.width + 1) > line.width;
    grid_write_slice(
        surface->grid, &line,
        is_cut ? grid_text_line(surface->grid, text, MAX(line.width - 1, 1)) : slice_of(text), pen);
    grid_write(surface->grid, &line, is_cut ? "…" : "", pen);
}

static void write_finding(struct surface *surface, struct box line,
                          const struct diagnosis *diagnosis, const struct finding *finding)
{
    size_t more = diagnosis->findings.count - 1;
    if (!isnan(finding->gain_range[0]))
        surface_text(
            surface, "! up to %s to gain ",
            decimal_format_percent(diagnosis_gain_share(diagnosis, finding, finding->gain_range[1]))
                .text);
    else if (isnan(finding->gain))
        surface_text(surface, "! %s ", finding->kind == FINDING_STUCK ? "stuck" : "gain unknown");
    else
        surface_text(
            surface, "! %s%s to gain ", diagnosis->health == UNSURE ? "perhaps " : "",
            decimal_format_percent(diagnosis_gain_share(diagnosis, finding, finding->gain)).text);
    line.x--;
    line.width++;
    grid_write(surface->grid, &line, buffer_text(&surface->text), surface->theme->fault);
    grid_write(surface->grid, &line, " ", PLAIN_PEN);
    if (more > 0)
        grid_write_right(surface->grid, &line, surface_text(surface, " +%zu more", more),
                         surface->theme->quiet);
    write_whole_words(surface, line, buffer_text(&finding->text), PLAIN_PEN);
}

static const char *loading_text(struct surface *surface)
{
    const struct feed_status *loading = &surface->document->loading;
    if (loading->phase == FEED_FOLLOWING)
        return "The run is still going. End keeps up with it, and d looks for faults so far.";
    surface_text(surface, "Loading: ");
    progress_meter_describe(&loading->meter, &surface->text);
    buffer_add_text(&surface->text, loading->follows ? "." : ". Esc stops.");
    return buffer_text(&surface->text);
}

static const char *text_without_finding(struct surface *surface)
{
    const struct document *document = surface->document;
    const struct diagnosis *diagnosis = document->run->analysis.diagnosis;
    if (diagnosis)
        return buffer_text(&diagnosis->verdict);
    if (document_is_growing(document))
        return loading_text(surface);
    return document->run->analyser ? "Looking for faults…" : "d looks for faults.";
}

void paint_finding_line(struct surface *surface, const struct finding *finding)
{
    struct box line = surface_line(surface, surface->layout->finding);
    if (finding)
        write_finding(surface, line, surface->document->run->analysis.diagnosis, finding);
    else
        write_whole_words(surface, line, text_without_finding(surface), surface->theme->quiet);
}

void paint_comparison_line(struct surface *surface, const struct comparison *comparison)
{
    struct box line = surface_line(surface, surface->layout->finding);
    if (!comparison) {
        grid_write_short(surface->grid, &line,
                         surface->document->run->analyser ||
                                 pair_other(surface->pane)->document->run->analyser
                             ? "Comparing…"
                             : "d compares the runs.",
                         surface->theme->quiet);
        return;
    }
    if (comparison->doubt.length > 0) {
        write_whole_words(surface, line,
                          surface_text(surface, "Cannot tell which is faster: %s.",
                                       buffer_text(&comparison->doubt)),
                          surface->theme->error);
        return;
    }
    line.x--;
    line.width++;
    grid_write(surface->grid, &line,
               surface_text(surface, " %sB is %s ",
                            surface->filtered->filter[0] != '\0' ? "Unfiltered, " : "",
                            buffer_text(&comparison->headline)),
               comparison_slowdown(comparison) > 0 ? surface->theme->badge
                                                   : surface->theme->header_strong);
    write_whole_words(surface, line, surface_text(surface, " %s", buffer_text(&comparison->reason)),
                      PLAIN_PEN);
}
