#include "ui/paint/key_value_list.h"

enum { COLUMN_GAP = 2 };

struct key_value_line {
    const char *label; /* NULL in a heading */
    struct slice text;
};

typedef ARRAY(struct key_value_line) key_value_lines;

void key_value_list_add(struct key_value_list *list, const char *label, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(list->entries, (struct key_value){label ? memory_string(label) : NULL,
                                                 memory_string(buffer_text(&text))});
    buffer_free(&text);
}

void key_value_list_free(struct key_value_list *list)
{
    ARRAY_EACH (entry, list->entries) {
        free(entry->label);
        free(entry->text);
    }
    ARRAY_FREE(list->entries);
}

static key_value_lines wrap(struct grid *grid, const struct key_value_list *list, int width)
{
    key_value_lines lines = {0};
    ARRAY_EACH (entry, list->entries) {
        const char *label = entry->label;
        const char *text = entry->text;
        if (!label && list->spaced && lines.count > 0)
            ARRAY_PUSH(lines, (struct key_value_line){"", slice_of("")});
        do {
            struct slice part =
                grid_text_line(grid, text, label ? width - list->label_width : width);
            ARRAY_PUSH(lines, (struct key_value_line){label, part});
            text += part.length + (text[part.length] == ' ');
            label = label ? "" : NULL;
        } while (*text);
    }
    return lines;
}

static void paint_line(struct surface *surface, const struct key_value_list *list,
                       struct key_value_line line, struct box room)
{
    if (line.label && list->label_width > 0) {
        grid_write_short(surface->grid, &(struct box){room.x, room.y, list->label_width - 1, 1},
                         line.label, list->label_pen);
        room.x += list->label_width;
    }
    grid_write(surface->grid, &room,
               surface_text(surface, "%.*s", (int)line.text.length, line.text.at),
               line.label ? PLAIN_PEN : surface->theme->title);
}

static bool is_blank(struct key_value_line line)
{
    return line.label && line.label[0] == '\0' && line.text.length == 0;
}

/* Where the column that starts at `first` ends. It never ends on a heading, and with
 * `whole_sections` it ends before one if it can. */
static size_t column_end(const key_value_lines *lines, size_t first, int height,
                         bool whole_sections)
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

static int count_pages(const key_value_lines *lines, int columns, int height, bool whole_sections)
{
    int used = 0;
    for (size_t next = 0; next < lines->count; used++)
        next = column_end(lines, next, height, whole_sections);
    return (int)ceil_divide(used, columns);
}

int key_value_list_paint(struct surface *surface, const struct key_value_list *list,
                         struct box area)
{
    int columns = MAX(1, (area.width + COLUMN_GAP) / (list->column_width + COLUMN_GAP));
    int width = (area.width + COLUMN_GAP) / columns - COLUMN_GAP;
    key_value_lines lines = wrap(surface->grid, list, width);
    int pages = count_pages(&lines, columns, area.height, false);
    bool whole_sections = count_pages(&lines, columns, area.height, true) == pages;
    int page = surface->view->page = CLAMP(surface->view->page, 0, pages - 1);
    size_t first = 0;
    for (int column = -page * columns; column < columns && first < lines.count; column++) {
        size_t end = column_end(&lines, first, area.height, whole_sections);
        for (int y = 0; column >= 0 && y < area.height && first + (size_t)y < end; y++)
            paint_line(surface, list, lines.at[first + (size_t)y],
                       (struct box){area.x + column * (width + COLUMN_GAP), area.y + y, width, 1});
        first = end;
    }
    ARRAY_FREE(lines);
    return pages;
}
