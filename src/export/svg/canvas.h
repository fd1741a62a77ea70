/* SVG elements, through libxml2's writer. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

struct canvas;

/* Text is always this high in a canvas's own units. */
enum { FONT_SIZE = 12 };

/* Writes the start of the document, which shows each unit as `zoom` pixels. Without a buffer,
 * nothing is kept. */
struct canvas *canvas_open(struct buffer *out, double width, double height, double zoom);
void canvas_close(struct canvas *canvas);

void canvas_begin(struct canvas *canvas, const char *element);
void canvas_set(struct canvas *canvas, const char *attribute, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void canvas_end(struct canvas *canvas);

struct area {
    double x, y, width, height;
};

void canvas_rectangle(struct canvas *canvas, struct area area, uint32_t rgb);

/* Left open for more attributes. */
void canvas_begin_line(struct canvas *canvas, double x1, double y1, double x2, double y2);

/* `anchor` is "start", "middle" or "end"; `y` is the middle of the text's height. */
void canvas_text(struct canvas *canvas, double x, double y, const char *anchor, const char *text);

/* An estimate, since the reader chooses the font. */
double canvas_text_width(const char *text);

/* The text, or in `scratch` as much of it as is at most so wide. */
const char *canvas_shorten(const char *text, double width, struct buffer *scratch);
