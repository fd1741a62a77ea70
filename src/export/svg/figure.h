/* What the files that draw a figure share. */
#pragma once

#include "analysis/critical_path.h"
#include "analysis/heat/picture.h"
#include "export/format.h"
#include "export/record_visitor.h"
#include "export/svg/canvas.h"
#include "model/query/time_by_value.h"

/* With more strips, a figure of one page can no longer be read. */
enum { MOST_STRIPS = 128 };

/* In pixels. */
enum { MARGIN = 12, LINE = 18, SWATCH = 12 };

/* Some neighbouring lanes, or a variable. */
struct strip {
    struct index_range lanes;
    uint32_t variable;      /* or NO_ID */
    double lowest, highest; /* of that, within the figure's time */
};

struct figure {
    const struct selection *selection;
    const struct trace *trace;
    struct figure_options options; /* with the defaults filled in */
    double width;                  /* in the canvas's units */
    struct heat *heat;             /* NULL if the figure shows states */
    struct heat_picture picture;
    struct critical_path path;
    bool draws_arrows, has_hatching;
    uint32_t *colors; /* 0xRRGGBB, by value */
    struct time_by_value *times;
    struct canvas *canvas;
    struct span span;
    struct exported_lanes lanes;
    ARRAY(struct strip) strips;
    uint32_t *strip_of; /* by container, for those that are lanes */
    size_t hidden_variables;
    double top;         /* of all that it draws */
    const char *suffix; /* keeps its ids apart from those of a figure above it */
    struct area plot;
    double pitch;   /* from one strip to the next */
    bool *is_drawn; /* by the display id of a value */
    struct buffer text, shortened;
};

static inline double figure_x(const struct figure *f, time_ns at)
{
    return f->plot.x +
           f->plot.width * (double)(at - f->span.from) / (double)MAX(span_length(f->span), 1);
}

static inline double figure_middle(const struct figure *f, size_t strip)
{
    return f->plot.y + ((double)strip + 0.5) * f->pitch;
}

/* Opens an element with an id. */
static inline void figure_begin(struct figure *f, const char *element, const char *id)
{
    canvas_begin(f->canvas, element);
    canvas_set(f->canvas, "id", "%s%s", id, f->suffix);
}

/* frame.c */
const char *figure_label(struct figure *f, struct strip strip);
/* Returns where the figure ends. */
double figure_draw(struct figure *f);

/* strips.c */
void figure_draw_strip(struct figure *f, size_t index);
void figure_draw_arrows(struct figure *f);

static inline double figure_thickness(const struct figure *f)
{
    return f->pitch >= 16 ? 0.62 * f->pitch : f->pitch >= 8 ? f->pitch - 2 : f->pitch;
}

/* analyses.c */
void figure_draw_heat(struct figure *f);
void figure_draw_waits(struct figure *f);
void figure_draw_path(struct figure *f);

/* These draw a legend's entry from that point. */
void figure_draw_scale(struct figure *f, double x, double y);
void figure_draw_hatched(struct figure *f, struct area area);

enum { PATH_RGB = 0xd70000 };
