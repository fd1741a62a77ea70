/* A screen as plain cells. Painters fill it; the terminal, `render` and the tests read it.
 * Text is UTF-8, and needs a UTF-8 LC_CTYPE to be measured. */
#pragma once

#include "base/slice.h"
#include "palette/color.h"

#include <stdbool.h>

enum style { BOLD = 1, UNDERLINE = 2, REVERSE = 4 };

struct pen {
    color ink, paper;
    uint8_t style;
};

#define PLAIN_PEN ((struct pen){DEFAULT_COLOR, DEFAULT_COLOR, 0})

struct cell {
    uint32_t glyph; /* 0 in the right half of a wide one */
    struct pen pen;
};

struct box {
    int x, y, width, height;
};

static inline bool box_holds(struct box box, int x, int y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

struct grid {
    int width, height;
    bool ascii; /* text is reduced to it */
    struct cell *cells;
};

/* Blanks a zeroed or used grid at a new size. */
void grid_reset(struct grid *grid, int width, int height, bool ascii);
void grid_free(struct grid *grid);

static inline struct cell *grid_at(const struct grid *grid, int x, int y)
{
    return &grid->cells[y * grid->width + x];
}

/* Puts a narrow glyph. Anything outside the grid is ignored. */
void grid_put(struct grid *grid, int x, int y, uint32_t glyph, struct pen pen);
void grid_fill(struct grid *grid, struct box box, uint32_t glyph, struct pen pen);

/* Copies all of a smaller grid, with its top left corner at the given cell. */
void grid_paste(struct grid *grid, int x, int y, const struct grid *part);

/* Writes from the left of `line` and moves that edge past the text, which is cut where the line
 * ends. Returns what did not fit. */
const char *grid_write(struct grid *grid, struct box *line, const char *text, struct pen pen);
void grid_write_slice(struct grid *grid, struct box *line, struct slice text, struct pen pen);

/* The same, with an ellipsis if the text is cut. */
void grid_write_short(struct grid *grid, struct box *line, const char *text, struct pen pen);

/* Writes at the right of `line` and moves that edge. Writes nothing unless all fits. */
bool grid_write_right(struct grid *grid, struct box *line, const char *text, struct pen pen);

int grid_text_width(const struct grid *grid, const char *text);

/* The same, but it stops counting once it has `enough` columns. */
int grid_text_width_up_to(const struct grid *grid, const char *text, int enough);

/* As much of the text as fits a line, ending with a word if it can. It is never empty before the
 * text is. */
struct slice grid_text_line(const struct grid *grid, const char *text, int width);

/* Where the text goes on after such a line. */
static inline const char *grid_text_after(struct slice line)
{
    return line.at + line.length + (line.at[line.length] == ' ');
}

/* The lines that the text takes when it is wrapped like that. */
int grid_text_height(const struct grid *grid, const char *text, int width);

/* Wraps the text from the top of the area, as far as it fits. */
void grid_write_paragraph(struct grid *grid, struct box area, const char *text, struct pen pen);

/* The longest ending of the text that is at most `width` wide. */
const char *grid_text_tail(const struct grid *grid, const char *text, int width);
