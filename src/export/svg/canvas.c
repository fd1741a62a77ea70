#include "export/svg/canvas.h"
#include "base/memory.h"

#include <libxml/xmlwriter.h>

/* A little more than the mean in Helvetica, so that estimates leave room. */
static const double character_width = 0.62 * FONT_SIZE;

struct canvas {
    xmlTextWriter *writer;
};

static int pass_on(void *context, const char *bytes, int length)
{
    if (context)
        buffer_add(context, (struct slice){bytes, (size_t)length});
    return length;
}

struct canvas *canvas_open(struct buffer *out, double width, double height, double zoom)
{
    struct canvas *canvas = NEW(struct canvas, 1);
    canvas->writer = memory_checked(
        xmlNewTextWriter(memory_checked(xmlOutputBufferCreateIO(pass_on, NULL, out, NULL))));
    xmlTextWriterSetIndent(canvas->writer, true);
    xmlTextWriterSetIndentString(canvas->writer, BAD_CAST "");
    xmlTextWriterStartDocument(canvas->writer, NULL, "UTF-8", NULL);
    canvas_begin(canvas, "svg");
    canvas_set(canvas, "xmlns", "http://www.w3.org/2000/svg");
    canvas_set(canvas, "width", "%.0f", width * zoom);
    canvas_set(canvas, "height", "%.0f", height * zoom);
    canvas_set(canvas, "viewBox", "0 0 %.5g %.5g", width, height);
    canvas_set(canvas, "font-family", "Helvetica, Arial, sans-serif");
    canvas_set(canvas, "font-size", "%d", FONT_SIZE);
    canvas_rectangle(canvas, (struct area){0, 0, width, height}, 0xffffff);
    return canvas;
}

void canvas_close(struct canvas *canvas)
{
    xmlTextWriterEndDocument(canvas->writer);
    xmlFreeTextWriter(canvas->writer);
    memory_free(canvas);
}

void canvas_begin(struct canvas *canvas, const char *element)
{
    xmlTextWriterStartElement(canvas->writer, BAD_CAST element);
}

void canvas_set(struct canvas *canvas, const char *attribute, const char *format, ...)
{
    struct buffer value = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&value, format, arguments);
    va_end(arguments);
    xmlTextWriterWriteAttribute(canvas->writer, BAD_CAST attribute, BAD_CAST buffer_text(&value));
    buffer_free(&value);
}

void canvas_end(struct canvas *canvas)
{
    xmlTextWriterEndElement(canvas->writer);
}

static void set_length(struct canvas *canvas, const char *attribute, double length)
{
    canvas_set(canvas, attribute, "%.5g", length);
}

void canvas_rectangle(struct canvas *canvas, struct area area, uint32_t rgb)
{
    canvas_begin(canvas, "rect");
    set_length(canvas, "x", area.x);
    set_length(canvas, "y", area.y);
    set_length(canvas, "width", area.width);
    set_length(canvas, "height", area.height);
    canvas_set(canvas, "fill", "#%06x", rgb);
    canvas_end(canvas);
}

void canvas_begin_line(struct canvas *canvas, double x1, double y1, double x2, double y2)
{
    canvas_begin(canvas, "line");
    set_length(canvas, "x1", x1);
    set_length(canvas, "y1", y1);
    set_length(canvas, "x2", x2);
    set_length(canvas, "y2", y2);
}

void canvas_text(struct canvas *canvas, double x, double y, const char *anchor, const char *text)
{
    canvas_begin(canvas, "text");
    set_length(canvas, "x", x);
    set_length(canvas, "y", y + 0.35 * FONT_SIZE);
    canvas_set(canvas, "text-anchor", "%s", anchor);
    xmlTextWriterWriteString(canvas->writer, BAD_CAST text);
    canvas_end(canvas);
}

double canvas_text_width(const char *text)
{
    return character_width * xmlUTF8Strlen(BAD_CAST text);
}

const char *canvas_shorten(const char *text, double width, struct buffer *scratch)
{
    if (canvas_text_width(text) <= width)
        return text;
    buffer_clear(scratch);
    buffer_printf(scratch, "%.*s…",
                  xmlUTF8Strsize(BAD_CAST text, (int)(width / character_width) - 1), text);
    return buffer_text(scratch);
}
