/* What the analysis of the whole run found, in a line or two under the lanes. */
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

/* `first` is what is left of the first line, and `last` of the last. */
static void write_on_lines(struct surface *surface, struct box first, struct box last,
                           const char *text, struct pen pen)
{
    if (first.y < last.y) {
        struct slice start = grid_text_line(surface->grid, text, first.width);
        grid_write_slice(surface->grid, &first, start, pen);
        text = grid_text_after(start);
    }
    write_whole_words(surface, last, text, pen);
}

static struct box last_line(const struct surface *surface, struct box first)
{
    return surface->layout->finding_lines > 1 ? surface_line(surface, first.y + 1) : first;
}

/* The two times in "(2 s against 1 s)" would push the function's name off the line. */
static void add_without_times(struct buffer *out, const char *text)
{
    const char *word = strstr(text, " against ");
    const char *open = word ? memrchr(text, '(', (size_t)(word - text)) : NULL;
    const char *close = open && open > text ? strchr(word, ')') : NULL;
    buffer_printf(out, "%.*s%s", close ? (int)(open - 1 - text) : 0, text,
                  close ? close + 1 : text);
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
    grid_write(surface->grid, &line, buffer_text(&surface->text),
               paint_is_grave(surface, finding) ? surface->theme->fault : surface->theme->badge);
    grid_write(surface->grid, &line, " ", PLAIN_PEN);
    struct box last = last_line(surface, line);
    if (more > 0)
        grid_write_right(surface->grid, &last, surface_text(surface, " +%zu more", more),
                         surface->theme->quiet);
    buffer_clear(&surface->text);
    add_without_times(&surface->text, buffer_text(&finding->text));
    write_on_lines(surface, line, last, buffer_text(&surface->text), PLAIN_PEN);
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
        write_on_lines(surface, line, last_line(surface, line), text_without_finding(surface),
                       surface->theme->quiet);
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
    write_whole_words(surface, line,
                      surface_text(surface, " %s%s%s", buffer_text(&comparison->in_focus),
                                   comparison->in_focus.length > 0 ? ": " : "",
                                   buffer_text(&comparison->reason)),
                      PLAIN_PEN);
}
