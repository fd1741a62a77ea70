#include "ui/screen/palette.h"

#include "palette/value_color.h"

#include <ctype.h>

/* Two greys that stay quiet beside the colours of calls, on dark and on light terminals. */
enum { COMPUTING_PAPER = 239, COMPUTING_INK = 250 };

static struct pen pen_for(const struct value *value, const struct theme *theme)
{
    color paper = value_color(value, theme->colors, theme->trace_palette);
    return (struct pen){color_ink_on(paper), paper, 0};
}

/* The initial if it is free, else another letter of the name, else any. Arrows use o and v. */
static uint32_t letter_for(const struct value *value, bool *taken)
{
    if (value->role == VALUE_COMPUTING)
        return '=';
    const char *sources[] = {value->short_name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for (const unsigned char *at = (const unsigned char *)sources[i]; *at; at++) {
            int letter = taken[toupper(*at)] ? tolower(*at) : toupper(*at);
            if (letter < 128 && isalnum(letter) && !taken[letter]) {
                taken[letter] = true;
                return (uint32_t)letter;
            }
        }
    }
    return '#';
}

struct swatch palette_computing(const struct theme *theme)
{
    if (theme->colors < 256) /* none of the eight is quiet on both dark and light */
        return (struct swatch){PLAIN_PEN, theme->colors == 0 ? '=' : theme->glyphs->shade};
    return (struct swatch){{COMPUTING_INK, COMPUTING_PAPER, 0}, ' '};
}

struct swatch palette_waiting(const struct theme *theme, struct swatch bar)
{
    struct swatch waiting = {{theme->boundary, bar.pen.paper, 0}, theme->glyphs->hatch};
    if (theme->colors == 256 && bar.pen.paper != DEFAULT_COLOR)
        waiting.pen = (struct pen){bar.pen.paper, color_darker(bar.pen.paper), 0};
    return waiting;
}

static struct swatch swatch_for(const struct value *value, const struct theme *theme, bool *taken)
{
    if (theme->colors == 0)
        return (struct swatch){PLAIN_PEN, letter_for(value, taken)};
    if (theme->trace_palette || value->role != VALUE_COMPUTING)
        return (struct swatch){pen_for(value, theme), ' '};
    return palette_computing(theme);
}

struct swatch *palette_make(const struct trace *trace, const struct theme *theme)
{
    struct swatch *swatches = NEW(struct swatch, trace_value_count(trace));
    bool taken[256] = {['o'] = true, ['v'] = true};
    ARRAY_EACH (id, trace->used_values) {
        const struct value *value = trace_value(trace, *id);
        struct swatch *swatch = &swatches[value->display_id];
        if (swatch->fill == 0)
            *swatch = swatch_for(value, theme, taken);
        swatches[*id] = *swatch;
    }
    return swatches;
}
