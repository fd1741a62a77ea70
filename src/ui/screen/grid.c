#include "ui/screen/grid.h"

#include "base/text.h"

#include "base/array.h"

#include <assert.h>
#include <string.h>
#include <wchar.h>

void grid_reset(struct grid *grid, int width, int height, bool ascii)
{
    size_t count = (size_t)width * (size_t)height;
    *grid = (struct grid){width, height, ascii,
                          memory_resized(grid->cells, count, sizeof *grid->cells)};
    for (size_t i = 0; i < count; i++)
        grid->cells[i] = (struct cell){' ', PLAIN_PEN};
}

void grid_free(struct grid *grid)
{
    memory_free(grid->cells);
    *grid = (struct grid){0};
}

static bool grid_holds(const struct grid *grid, int x, int y)
{
    return box_holds((struct box){0, 0, grid->width, grid->height}, x, y);
}

void grid_put(struct grid *grid, int x, int y, uint32_t glyph, struct pen pen)
{
    if (!grid_holds(grid, x, y))
        return;
    struct cell *cell = grid_at(grid, x, y);
    /* Half of a wide glyph cannot stay behind. */
    if (cell->glyph == 0)
        cell[-1].glyph = ' ';
    if (x + 1 < grid->width && cell[1].glyph == 0)
        cell[1].glyph = ' ';
    if (pen.paper == SAME_COLOR)
        pen.paper = cell->pen.paper;
    *cell = (struct cell){glyph, pen};
}

void grid_fill(struct grid *grid, struct box box, uint32_t glyph, struct pen pen)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            grid_put(grid, x, y, glyph, pen);
}

void grid_paste(struct grid *grid, int x, int y, const struct grid *part)
{
    assert(x >= 0 && x + part->width <= grid->width);
    assert(y >= 0 && y + part->height <= grid->height);
    for (int line = 0; line < part->height; line++)
        memcpy(grid_at(grid, x, y + line), grid_at(part, 0, line),
               (size_t)part->width * sizeof *part->cells);
}

enum { LONGEST_UTF8 = 4 }; /* bytes in one character */

/* Measuring stops here, so that a huge name costs no more than a long one. */
enum { WIDER_THAN_ANY_GRID = 10000 };

struct character {
    uint32_t glyph;
    int width;
    size_t bytes;
};

/* Our own texts are written once, in Unicode, and lose these marks here. */
static uint32_t ascii_for(wchar_t code)
{
    static const wchar_t from[] = L"·–→…▸▾■≤≥─◆×";
    static const char to[] = "|->~>v#<>-*x";
    const wchar_t *found = wcschr(from, code);
    return found ? (uint32_t)to[found - from] : '?';
}

static struct character next_character(const struct grid *grid, const char *text)
{
    wchar_t code;
    mbstate_t state = {0};
    size_t bytes = mbrtowc(&code, text, strnlen(text, LONGEST_UTF8), &state);
    if (bytes > LONGEST_UTF8)
        return (struct character){'?', 1, 1};
    int width = wcwidth(code);
    if (width < 0)
        return (struct character){'?', 1, bytes};
    if (grid->ascii && code > '~')
        return (struct character){ascii_for(code), width > 0, bytes};
    return (struct character){(uint32_t)code, width, bytes};
}

const char *grid_write(struct grid *grid, struct box *line, const char *text, struct pen pen)
{
    while (*text) {
        struct character character = next_character(grid, text);
        if (character.width > line->width)
            break;
        for (int half = character.width - 1; half >= 0; half--)
            grid_put(grid, line->x + half, line->y, character.glyph, pen);
        if (character.width == 2 && grid_holds(grid, line->x + 1, line->y))
            grid_at(grid, line->x + 1, line->y)->glyph = 0;
        line->x += character.width;
        line->width -= character.width;
        text += character.bytes;
    }
    return text;
}

void grid_write_slice(struct grid *grid, struct box *line, struct slice text, struct pen pen)
{
    char *copy = memory_checked(strndup(text.at, text.length));
    grid_write(grid, line, copy, pen);
    memory_free(copy);
}

void grid_write_short(struct grid *grid, struct box *line, const char *text, struct pen pen)
{
    bool cut = line->width > 0 && grid_text_width_up_to(grid, text, line->width + 1) > line->width;
    line->width -= cut;
    grid_write(grid, line, text, pen);
    line->width += cut;
    if (cut)
        grid_write(grid, line, "…", pen);
}

bool grid_write_right(struct grid *grid, struct box *line, const char *text, struct pen pen)
{
    int width = grid_text_width(grid, text);
    if (width > line->width)
        return false;
    line->width -= width;
    grid_write(grid, &(struct box){line->x + line->width, line->y, width, 1}, text, pen);
    return true;
}

int grid_text_width_up_to(const struct grid *grid, const char *text, int enough)
{
    int width = 0;
    while (*text && width < enough) {
        struct character character = next_character(grid, text);
        width += character.width;
        text += character.bytes;
    }
    return width;
}

int grid_text_width(const struct grid *grid, const char *text)
{
    return grid_text_width_up_to(grid, text, WIDER_THAN_ANY_GRID);
}

const char *grid_text_tail(const struct grid *grid, const char *text, int width)
{
    const char *tail = strchr(text, '\0');
    while (tail > text) {
        const char *before = tail - 1;
        while (before > text && is_continuation_byte(*before))
            before--;
        if ((width -= next_character(grid, before).width) < 0)
            break;
        tail = before;
    }
    return tail;
}

struct slice grid_text_line(const struct grid *grid, const char *text, int width)
{
    const char *rest = text;
    while (*rest && ((width -= next_character(grid, rest).width) >= 0 || rest == text))
        rest += next_character(grid, rest).bytes;
    const char *blank = *rest ? memrchr(text, ' ', (size_t)(rest - text) + 1) : NULL;
    return (struct slice){text, (size_t)((blank && blank > text ? blank : rest) - text)};
}

int grid_text_height(const struct grid *grid, const char *text, int width)
{
    int lines = 0;
    for (; *text; lines++)
        text = grid_text_after(grid_text_line(grid, text, width));
    return lines;
}

void grid_write_paragraph(struct grid *grid, struct box area, const char *text, struct pen pen)
{
    for (int y = area.y; *text && y < area.y + area.height; y++) {
        struct slice line = grid_text_line(grid, text, area.width);
        grid_write_slice(grid, &(struct box){area.x, y, area.width, 1}, line, pen);
        text = grid_text_after(line);
    }
}
