/* Colours are indexes into xterm's table of 256. */
#pragma once

#include <stdint.h>

typedef int16_t color;

enum {
    DEFAULT_COLOR = -1, /* the terminal's own */
    SAME_COLOR = -2,    /* in a pen: whatever the cell has */
};

/* The eight that every colour terminal has. */
enum { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE };

/* The black and white that no terminal theme changes. */
enum { CUBE_BLACK = 16, CUBE_WHITE = 231 };

uint32_t color_to_rgb(color index);

/* The nearest of the first 8, or of the 240 that terminal themes leave alone. */
color color_nearest(uint32_t rgb, int available);

/* Black or white, whichever reads better on it. */
color color_ink_on(color paper);

/* The scale of a heat map. Each colour is brighter than the one before. */
enum { HEAT_COLORS = 9 };
extern const color heat_colors[HEAT_COLORS];

/* Of the lines of an account that lie in the focus, in their order. */
enum { ACCOUNT_COLORS = 8 };
extern const color account_colors[ACCOUNT_COLORS];
