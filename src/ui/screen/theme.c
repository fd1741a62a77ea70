#include "ui/screen/theme.h"

#include "base/array.h"

#include <uchar.h>

static const struct glyphs unicode = {
    .eighths = U" ▁▂▃▄▅▆▇█",
    .lines = U" │││─┘┐┤─└┌├─┴┬┼",
    .sent = U'●',
    .inferred = U'◉',
    .up = U'▲',
    .down = U'▼',
    .left = U'◄',
    .right = U'►',
    .stub_sent = U'○',
    .stub_up = U'△',
    .stub_down = U'▽',
    .gap = U'·',
    .shade = U'░',
    .hatch = U'╱',
    .boundary = U'▏',
    .tick = U'▎',
    .edge = U'╎',
    .event = U'◆',
    .stuck = U'✕',
    .thumb = U'┃',
    .cross = U'┼',
    .partner = U'↔',
    .shades = U"·░▒▓█",
};

static const struct glyphs ascii = {
    .eighths = U" _.:-=+*#",
    .lines = U" |||-+++-+++-+++",
    .sent = 'o',
    .inferred = '@',
    .up = '^',
    .down = 'v',
    .left = '<',
    .right = '>',
    .stub_sent = 'o',
    .stub_up = '^',
    .stub_down = 'v',
    .gap = '.',
    .shade = '=',
    .hatch = '/',
    .boundary = '|',
    .tick = '!',
    .edge = ':',
    .event = '*',
    .stuck = 'X',
    .thumb = '#',
    .cross = 'X',
    .partner = '~',
    .shades = U".:+%#",
};

enum { OWN = DEFAULT_COLOR }; /* the terminal's own ink or paper */

static const struct theme full = {
    .quiet = {.ink = 244, .paper = OWN},
    .faint = {.ink = 242, .paper = OWN},
    .accent = {.ink = 172, .paper = OWN, .style = BOLD},
    .title = {.ink = OWN, .paper = OWN, .style = BOLD},
    .key = {.ink = 32, .paper = OWN, .style = BOLD},
    .error = {.ink = 167, .paper = OWN, .style = BOLD},
    .header = {.ink = 252, .paper = 24},
    .header_strong = {.ink = 231, .paper = 24, .style = BOLD},
    .header_filter = {.ink = 222, .paper = 24, .style = BOLD},
    .badge = {.ink = 16, .paper = 214},
    .cursor = {.ink = 16, .paper = 220},
    .range = {.ink = 231, .paper = 60},
    .chart = {.ink = 67, .paper = OWN},
    .boundary = 233,
    .highlight = 226,
    .pointer = 51,
    .fault = {.ink = 231, .paper = 160, .style = BOLD},
    .scale = heat_colors,
    .scale_steps = HEAT_COLORS,
    .heat = {{.paper = 60, .fill = ' '},
             {.paper = 97, .fill = ' '},
             {.paper = 168, .fill = ' '},
             {.paper = 209, .fill = ' '},
             {.paper = 223, .fill = ' '}},
    .changes = {{.paper = 39, .fill = ' '},
                {.paper = 25, .fill = ' '},
                {.paper = 238, .fill = ' '},
                {.paper = 130, .fill = ' '},
                {.paper = 208, .fill = ' '}},
};

static const color basic_scale[] = {BLACK, BLUE, MAGENTA, YELLOW, WHITE};

static const struct theme basic = {
    .quiet = {.ink = OWN, .paper = OWN},
    .faint = {.ink = BLUE, .paper = OWN},
    .accent = {.ink = MAGENTA, .paper = OWN, .style = BOLD},
    .title = {.ink = OWN, .paper = OWN, .style = BOLD},
    .key = {.ink = CYAN, .paper = OWN, .style = BOLD},
    .error = {.ink = RED, .paper = OWN, .style = BOLD},
    .header = {.ink = WHITE, .paper = BLUE},
    .header_strong = {.ink = WHITE, .paper = BLUE, .style = BOLD},
    .header_filter = {.ink = YELLOW, .paper = BLUE, .style = BOLD},
    .badge = {.ink = BLACK, .paper = YELLOW},
    .cursor = {.ink = CYAN, .paper = BLACK, .style = BOLD},
    .range = {.ink = BLACK, .paper = CYAN},
    .chart = {.ink = CYAN, .paper = OWN},
    .boundary = BLACK,
    .highlight = BLACK,
    .pointer = CYAN,
    .fault = {.ink = WHITE, .paper = RED, .style = BOLD},
    .scale = basic_scale,
    .scale_steps = COUNT_OF(basic_scale),
    .heat = {{.paper = BLUE, .fill = '.'},
             {.paper = BLUE, .fill = '+'},
             {.paper = MAGENTA, .fill = '+'},
             {.paper = RED, .fill = '#'},
             {.paper = YELLOW, .fill = '#'}},
    .changes = {{.paper = CYAN, .fill = ' '},
                {.paper = BLUE, .fill = ' '},
                {.paper = OWN, .fill = '.'},
                {.paper = RED, .fill = ' '},
                {.paper = YELLOW, .fill = ' '}},
};

static const struct theme colorless = {
    .quiet = {.ink = OWN, .paper = OWN},
    .faint = {.ink = OWN, .paper = OWN},
    .accent = {.ink = OWN, .paper = OWN, .style = BOLD},
    .title = {.ink = OWN, .paper = OWN, .style = BOLD},
    .key = {.ink = OWN, .paper = OWN, .style = BOLD},
    .error = {.ink = OWN, .paper = OWN, .style = BOLD},
    .header = {.ink = OWN, .paper = OWN, .style = REVERSE},
    .header_strong = {.ink = OWN, .paper = OWN, .style = REVERSE | BOLD},
    .header_filter = {.ink = OWN, .paper = OWN, .style = REVERSE | BOLD},
    .badge = {.ink = OWN, .paper = OWN, .style = BOLD},
    .cursor = {.ink = OWN, .paper = OWN, .style = REVERSE},
    .range = {.ink = OWN, .paper = OWN, .style = REVERSE},
    .chart = {.ink = OWN, .paper = OWN},
    .boundary = OWN,
    .highlight = OWN,
    .pointer = OWN,
    .fault = {.ink = OWN, .paper = OWN, .style = REVERSE | BOLD},
    .scale_steps = SHADES,
    .heat = {{.paper = OWN, .fill = '-'},
             {.paper = OWN, .fill = ':'},
             {.paper = OWN, .fill = '+'},
             {.paper = OWN, .fill = '%'},
             {.paper = OWN, .fill = '#'}},
    .changes = {{.paper = OWN, .fill = '<'},
                {.paper = OWN, .fill = '-'},
                {.paper = OWN, .fill = '.'},
                {.paper = OWN, .fill = '+'},
                {.paper = OWN, .fill = '>'}},
};

struct theme theme_make(int colors, enum glyph_set glyph_set, bool trace_palette)
{
    struct theme theme = colorless;
    if (colors >= 8) {
        theme = colors >= 256 ? full : basic;
        theme.colors = colors >= 256 ? 256 : 8;
    }
    theme.glyph_set = glyph_set;
    theme.glyphs = glyph_set == GLYPHS_ASCII ? &ascii : &unicode;
    theme.trace_palette = trace_palette;
    return theme;
}
