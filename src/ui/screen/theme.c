#include "ui/screen/theme.h"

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
};

enum { OWN = DEFAULT_COLOR };

static const struct theme full = {
    .quiet = {244, OWN, 0},
    .faint = {242, OWN, 0},
    .accent = {172, OWN, BOLD},
    .title = {OWN, OWN, BOLD},
    .key = {32, OWN, BOLD},
    .error = {167, OWN, BOLD},
    .header = {252, 24, 0},
    .header_strong = {231, 24, BOLD},
    .header_filter = {222, 24, BOLD},
    .badge = {16, 214, 0},
    .cursor = {16, 220, 0},
    .range = {231, 60, 0},
    .chart = {67, OWN, 0},
    .boundary = 233,
    .highlight = 226,
    .heat = {{60, ' '}, {97, ' '}, {168, ' '}, {209, ' '}, {223, ' '}},
};

static const struct theme basic = {
    .quiet = {OWN, OWN, 0},
    .faint = {BLUE, OWN, 0},
    .accent = {MAGENTA, OWN, BOLD},
    .title = {OWN, OWN, BOLD},
    .key = {CYAN, OWN, BOLD},
    .error = {RED, OWN, BOLD},
    .header = {WHITE, BLUE, 0},
    .header_strong = {WHITE, BLUE, BOLD},
    .header_filter = {YELLOW, BLUE, BOLD},
    .badge = {BLACK, YELLOW, 0},
    .cursor = {CYAN, BLACK, BOLD},
    .range = {BLACK, CYAN, 0},
    .chart = {CYAN, OWN, 0},
    .boundary = BLACK,
    .highlight = BLACK,
    .heat = {{BLUE, '.'}, {BLUE, '+'}, {MAGENTA, '+'}, {RED, '#'}, {YELLOW, '#'}},
};

static const struct theme colorless = {
    .quiet = {OWN, OWN, 0},
    .faint = {OWN, OWN, 0},
    .accent = {OWN, OWN, BOLD},
    .title = {OWN, OWN, BOLD},
    .key = {OWN, OWN, BOLD},
    .error = {OWN, OWN, BOLD},
    .header = {OWN, OWN, REVERSE},
    .header_strong = {OWN, OWN, REVERSE | BOLD},
    .header_filter = {OWN, OWN, REVERSE | BOLD},
    .badge = {OWN, OWN, BOLD},
    .cursor = {OWN, OWN, REVERSE},
    .range = {OWN, OWN, REVERSE},
    .chart = {OWN, OWN, 0},
    .boundary = OWN,
    .highlight = OWN,
    .heat = {{OWN, '-'}, {OWN, ':'}, {OWN, '+'}, {OWN, '%'}, {OWN, '#'}},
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
