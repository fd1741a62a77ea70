#include "ui/paint/sheet.h"

enum { COLUMN_GAP = 2 };

struct sheet_line {
    const char *label; /* NULL in a heading */
    struct slice text;
};

typedef ARRAY(struct sheet_line) sheet_lines;

void sheet_add(struct sheet *sheet, const char *label, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(sheet->entries, (struct sheet_entry){label ? memory_string(label) : NULL,
                                                    memory_string(buffer_text(&text))});
    buffer_free(&text);
}

void sheet_free(struct sheet *sheet)
{
    ARRAY_EACH (entry, sheet->entries) {
        free(entry->label);
        free(entry->text);
    }
    ARRAY_FREE(sheet->entries);
}

static sheet_lines wrap(struct grid *grid, const struct sheet *sheet, int width)
{
    sheet_lines lines = {0};
    ARRAY_EACH (entry, sheet->entries) {
        const char *label = entry->label;
        const char *text = entry->text;
        if (!label && sheet->spaced && lines.count > 0)
            ARRAY_PUSH(lines, (struct sheet_line){"", slice_of("")});
        do {
            struct slice part =
                grid_text_line(grid, text, label ? width - sheet->label_width : width);
            ARRAY_PUSH(lines, (struct sheet_line){label, part});
            text += part.length + (text[part.length] == ' ');
            label = label ? "" : NULL;
        } while (*text);
    }
    return lines;
}

static void paint_line(struct frame *frame, const struct sheet *sheet, struct sheet_line line,
                       struct box room)
{
    if (line.label && sheet->label_width > 0) {
        grid_write_short(frame->grid, &(struct box){room.x, room.y, sheet->label_width - 1, 1},
                         line.label, sheet->label_pen);
        room.x += sheet->label_width;
    }
    grid_write(frame->grid, &room, frame_text(frame, "%.*s", (int)line.text.length, line.text.at),
               line.label ? PLAIN_PEN : frame->theme->title);
}

static bool is_blank(struct sheet_line line)
{
    return line.label && line.label[0] == '\0' && line.text.length == 0;
}

/* Where the column that starts at `first` ends. It never ends on a heading, and with
 * `whole_sections` it ends before one if it can. */
static size_t column_end(const sheet_lines *lines, size_t first, int height, bool whole_sections)
{
    size_t end = first + (size_t)height;
    if (end >= lines->count)
        return lines->count;
    for (size_t i = MIN(end + 1, lines->count - 1); i > first && (whole_sections || i + 1 >= end);
         i--)
        if (!lines->at[i].label && lines->at[i - 1].label && (i <= end || is_blank(lines->at[end])))
            return i;
    return end;
}

static int count_pages(const sheet_lines *lines, int columns, int height, bool whole_sections)
{
    int used = 0;
    for (size_t next = 0; next < lines->count; used++)
        next = column_end(lines, next, height, whole_sections);
    return (int)ceil_divide(used, columns);
}

int sheet_paint(struct frame *frame, const struct sheet *sheet, struct box area)
{
    int columns = MAX(1, (area.width + COLUMN_GAP) / (sheet->column_width + COLUMN_GAP));
    int width = (area.width + COLUMN_GAP) / columns - COLUMN_GAP;
    sheet_lines lines = wrap(frame->grid, sheet, width);
    int pages = count_pages(&lines, columns, area.height, false);
    bool whole_sections = count_pages(&lines, columns, area.height, true) == pages;
    int page = frame->view->page = CLAMP(frame->view->page, 0, pages - 1);
    size_t first = 0;
    for (int column = -page * columns; column < columns && first < lines.count; column++) {
        size_t end = column_end(&lines, first, area.height, whole_sections);
        for (int y = 0; column >= 0 && y < area.height && first + (size_t)y < end; y++)
            paint_line(frame, sheet, lines.at[first + (size_t)y],
                       (struct box){area.x + column * (width + COLUMN_GAP), area.y + y, width, 1});
        first = end;
    }
    ARRAY_FREE(lines);
    return pages;
}
