#include "ui/screen/key_value_list.h"

#include "base/buffer.h"
#include "base/numeric.h"
#include "base/text.h"

#include <assert.h>

enum { COLUMN_GAP = 2 };

/* In bytes. It is two full screens, and wrapping a huge name would make every frame slow. */
enum { LONGEST_VALUE = 4000 };

static void shorten(struct buffer *text)
{
    if (text->length <= LONGEST_VALUE)
        return;
    text->length = LONGEST_VALUE;
    while (is_continuation_byte(text->at[text->length]))
        text->length--;
    buffer_add_text(text, "…");
}

void key_value_list_add(struct key_value_list *list, const char *label, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    shorten(&text);
    ARRAY_PUSH(list->entries, (struct key_value){label ? memory_string(label) : NULL,
                                                 memory_string(buffer_text(&text))});
    buffer_free(&text);
}

void key_value_list_free(struct key_value_list *list)
{
    ARRAY_EACH (entry, list->entries) {
        memory_free(entry->label);
        memory_free(entry->text);
    }
    ARRAY_FREE(list->entries);
    ARRAY_FREE(list->lines);
}

static void wrap(struct key_value_list *list, const struct grid *ruler, struct key_value entry,
                 int width)
{
    bool is_heading = !entry.label;
    if (is_heading && list->spaced && list->lines.count > 0)
        ARRAY_PUSH(list->lines, (struct key_value_line){.kind = LINE_BLANK, .label = ""});
    struct key_value_line line = {.kind = is_heading ? LINE_HEADING : LINE_VALUE,
                                  .label = is_heading ? "" : entry.label};
    const char *text = entry.text;
    do {
        line.text = grid_text_line(ruler, text, is_heading ? width : width - list->label_width);
        ARRAY_PUSH(list->lines, line);
        line.label = "";
        text = grid_text_after(line.text);
    } while (*text);
}

/* Where the column that starts at `first` ends. It never ends on a heading, and with
 * `whole_sections` it ends before one if it can. */
static size_t column_end(const struct key_value_list *list, size_t first, int height,
                         bool whole_sections)
{
    const struct key_value_line *lines = list->lines.at;
    size_t end = first + (size_t)height;
    if (end >= list->lines.count)
        return list->lines.count;
    for (size_t i = MIN(end + 1, list->lines.count - 1);
         i > first && (whole_sections || i + 1 >= end); i--) {
        bool starts_section = lines[i].kind == LINE_HEADING && lines[i - 1].kind != LINE_HEADING;
        if (starts_section && (i <= end || lines[end].kind == LINE_BLANK))
            return i;
    }
    return end;
}

static int count_pages(const struct key_value_list *list, int columns, int height,
                       bool whole_sections)
{
    int used = 0;
    for (size_t next = 0; next < list->lines.count; used++)
        next = column_end(list, next, height, whole_sections);
    return (int)ceil_divide(used, columns);
}

void key_value_list_lay_out(struct key_value_list *list, const struct grid *ruler, struct box area)
{
    assert(area.height > 0);
    int columns = MAX(1, (area.width + COLUMN_GAP) / (list->column_width + COLUMN_GAP));
    int width = (area.width + COLUMN_GAP) / columns - COLUMN_GAP;
    list->lines.count = 0;
    ARRAY_EACH (entry, list->entries)
        wrap(list, ruler, *entry, width);
    list->pages = count_pages(list, columns, area.height, false);
    bool whole_sections = count_pages(list, columns, area.height, true) == list->pages;
    size_t next = 0;
    for (int column = 0; next < list->lines.count; column++) {
        size_t end = column_end(list, next, area.height, whole_sections);
        struct box box = {area.x + column % columns * (width + COLUMN_GAP), area.y, width, 1};
        for (; next < end; next++, box.y++) {
            list->lines.at[next].page = column / columns;
            list->lines.at[next].box = box;
        }
    }
}

static void paint_line(struct grid *grid, const struct key_value_list *list,
                       const struct key_value_line *line)
{
    struct box room = line->box;
    if (line->kind == LINE_VALUE) {
        grid_write_short(grid, &(struct box){room.x, room.y, list->label_width - 1, 1}, line->label,
                         list->label_pen);
        room.x += list->label_width;
    }
    grid_write_slice(grid, &room, line->text,
                     line->kind == LINE_HEADING ? list->heading_pen : PLAIN_PEN);
}

void key_value_list_paint(struct grid *grid, const struct key_value_list *list, int page)
{
    ARRAY_EACH (line, list->lines)
        if (line->page == page && line->kind != LINE_BLANK)
            paint_line(grid, list, line);
}
