#include "ui/screen/palette.h"

#include "palette/value_color.h"

#include <ctype.h>
#include <math.h>

/* Two greys that stay quiet beside the colours of calls, on dark and on light terminals. */
enum { COMPUTING_PAPER = 239, COMPUTING_INK = 250, FUNCTION_INK = 253, HATCH_INK = 252 };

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

struct swatch palette_rest(const struct theme *theme, bool of_calls)
{
    if (theme->colors < ALL_COLORS)
        return (struct swatch){PLAIN_PEN, of_calls ? '+' : '-'};
    return (struct swatch){{CUBE_BLACK, of_calls ? OTHER_CALLS : OTHER_COMPUTING, 0}, ' '};
}

struct swatch palette_change(const struct theme *theme, double share)
{
    int level = (int)fmin(fmax(floor((share + 1) / 2 * CHANGE_LEVELS), 0), CHANGE_LEVELS - 1);
    color paper = theme->changes[level].paper;
    return (struct swatch){
        {(color)(paper == DEFAULT_COLOR ? DEFAULT_COLOR : color_ink_on(paper)), paper, 0},
        theme->changes[level].fill};
}

struct swatch palette_waiting(const struct theme *theme, struct swatch bar)
{
    struct swatch waiting = {{theme->boundary, bar.pen.paper, 0}, theme->glyphs->hatch};
    if (theme->colors == 256 && bar.pen.paper != DEFAULT_COLOR)
        waiting.pen.ink = color_ink_on(bar.pen.paper) == CUBE_WHITE ? HATCH_INK : CUBE_BLACK;
    return waiting;
}

static struct swatch swatch_for(const struct value *value, color own, const struct theme *theme,
                                bool *taken)
{
    if (theme->colors == 0)
        return (struct swatch){PLAIN_PEN, letter_for(value, taken)};
    if (value->role == VALUE_COMPUTING && !theme->trace_palette)
        return palette_computing(theme);
    if (value->role != VALUE_FUNCTION)
        return (struct swatch){{color_ink_on(own), own, 0}, ' '};
    return theme->colors < ALL_COLORS
               ? (struct swatch){{own, DEFAULT_COLOR, 0}, theme->glyphs->shade}
               : (struct swatch){{FUNCTION_INK, own, 0}, ' '};
}

enum { LETTERS = 256 };

/* Gives a swatch to each value that has none yet. It frees the colours. */
static void fill_swatches(struct swatch *swatches, const struct trace *trace, color *colors,
                          const struct theme *theme, bool taken[LETTERS])
{
    taken['o'] = taken['v'] = true;
    for (int of_functions = 0; of_functions <= 1;
         of_functions++) { /* calls choose their letters first */
        ARRAY_EACH (id, trace->used_values) {
            const struct value *value = trace_value(trace, *id);
            struct swatch *swatch = &swatches[value->display_id];
            if (swatch->fill == 0 && (value->role == VALUE_FUNCTION) == of_functions)
                *swatch = swatch_for(value, colors[*id], theme, taken);
            swatches[*id] = *swatch;
        }
    }
    memory_free(colors);
}

struct swatch *palette_make(const struct trace *trace, const struct theme *theme)
{
    struct swatch *swatches = NEW(struct swatch, trace_value_count(trace));
    fill_swatches(swatches, trace, value_colors(trace, theme->colors, theme->trace_palette), theme,
                  (bool[LETTERS]){0});
    return swatches;
}

struct swatch *palette_make_beside(const struct trace *trace, const struct trace *other,
                                   const struct swatch *others, const struct theme *theme)
{
    struct swatch *swatches = NEW(struct swatch, trace_value_count(trace));
    uint32_t *counterparts = value_counterparts(trace, other);
    bool taken[LETTERS] = {0};
    ARRAY_EACH (id, other->used_values)
        if (others[*id].fill < LETTERS)
            taken[others[*id].fill] = true;
    ARRAY_EACH (id, trace->used_values)
        if (counterparts[*id] != NO_ID)
            swatches[trace_value(trace, *id)->display_id] = others[counterparts[*id]];
    fill_swatches(swatches, trace,
                  value_colors_beside(trace, other, theme->colors, theme->trace_palette), theme,
                  taken);
    memory_free(counterparts);
    return swatches;
}
