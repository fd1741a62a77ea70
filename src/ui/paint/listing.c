/* Lines of source, with their time, their waiting and a bar of both in the margin. */
#include "ui/paint/painters.h"

#include <math.h>

enum { TIME_WIDTH = 9, BAR_WIDTH = 6, NUMBER_WIDTH = 5, WIDTH_FOR_BARS = 100 };

static int bar_width(const struct surface *surface)
{
    return surface->layout->width >= WIDTH_FOR_BARS ? 2 * BAR_WIDTH : 0;
}

static void write_figure(struct surface *surface, struct box *line, int width, const char *text,
                         struct pen pen)
{
    grid_write_right(surface->grid, &(struct box){line->x, line->y, width, 1}, text, pen);
    line->x += width;
    line->width -= width;
}

static void write_time(struct surface *surface, struct box *line, double time, struct pen pen)
{
    write_figure(surface, line, TIME_WIDTH,
                 time > 0 ? quantity_format(QUANTITY_TIME, time).text : "", pen);
}

void paint_listing_title(struct surface *surface, const struct listing *listing, int y)
{
    struct box line = surface_line(surface, y);
    surface_rule(surface, y, "");
    write_figure(surface, &line, TIME_WIDTH, " time", surface->theme->title);
    write_figure(surface, &line, TIME_WIDTH, "  waiting", surface->theme->title);
    grid_write(surface->grid, &line, " ", PLAIN_PEN);
    line.x += bar_width(surface) + NUMBER_WIDTH - 1;
    line.width -= bar_width(surface) + NUMBER_WIDTH - 1;
    grid_write_short(surface->grid, &line, surface_text(surface, " %s ", basename(listing->file)),
                     surface->theme->title);
    grid_write_right(surface->grid, &line, " times of all ranks together ", surface->theme->quiet);
}

static void paint_bar(struct surface *surface, struct box *line, const struct listed_line *own,
                      double longest)
{
    int width = bar_width(surface);
    double scale = own->begins_function || longest <= 0 ? 0 : (width - 1) / longest;
    for (int x = 0; x < lround(own->time * scale); x++) {
        bool works = x < lround((own->time - own->waiting) * scale);
        struct pen pen = works ? surface->theme->chart : surface->theme->accent;
        grid_put(surface->grid, line->x + 1 + x, line->y, surface->grid->ascii ? '#' : U'■',
                 (struct pen){pen.ink, SAME_COLOR, 0});
    }
    line->x += width;
    line->width -= width;
}

/* The first line of a function has that function's whole time, and is set apart as a heading. */
void paint_listing(struct surface *surface, const struct listing *listing, struct box area, int top,
                   int current)
{
    const double costly = 0.25; /* of the costliest line */
    for (int i = top; i < MIN(top + area.height, (int)listing->lines.count); i++) {
        const struct listed_line *own = &listing->lines.at[i];
        struct box line = surface_line(surface, area.y + i - top);
        struct pen pen = i == current ? surface_highlight(surface, line.y, 1) : PLAIN_PEN;
        struct pen quiet = i == current ? pen : surface->theme->quiet;
        struct pen margin = own->begins_function ? quiet : pen;
        if (i != current && !own->begins_function && own->time > costly * listing->longest)
            margin = surface->theme->accent;
        write_time(surface, &line, own->time, margin);
        write_time(surface, &line, own->waiting, margin);
        paint_bar(surface, &line, own, listing->longest);
        write_figure(surface, &line, NUMBER_WIDTH, surface_text(surface, "%d", i + 1), quiet);
        line.x++;
        pen.style |= own->begins_function ? BOLD : 0;
        grid_write_short(surface->grid, &line, own->text, pen);
    }
}

void paint_excerpt(struct surface *surface, const struct listing *listing, struct site site,
                   struct box area)
{
    int current = (int)listing_index_of(listing, surface->trace, site);
    struct box last = surface_line(surface, area.y + area.height - 1);
    if (area.height < (listing->lines.count > 0 ? FEWEST_EXCERPT_LINES : 2))
        return;
    paint_listing_title(surface, listing, area.y++);
    area.height -= 1 + (listing->problem.length > 0);
    last.y = listing->lines.count > 0 ? last.y : area.y;
    paint_listing(surface, listing, area,
                  CLAMP(current - area.height / 2, 0, (int)listing->lines.count - area.height),
                  current);
    paint_name(surface, &last, buffer_text(&listing->problem), surface->theme->error);
    grid_write_short(surface->grid, &last, listing->path ? "" : " V and then w say where it is.",
                     surface->theme->quiet);
}
