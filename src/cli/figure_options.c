#include "cli/figure_options.h"

enum { KEY_ARROWS = 0x400, KEY_PATH, KEY_WIDTH, KEY_FONT_SIZE };

/* In pixels. */
enum { NARROWEST = 200, WIDEST = 20000, SMALLEST_FONT = 4, LARGEST_FONT = 100 };

static const struct argp_option options[] = {
    {.doc = "For a figure:", .group = 3},
    {.name = "arrows",
     .key = KEY_ARROWS,
     .arg = FIGURE_ARROW_WORDS,
     .doc = "Whether to draw the messages; auto draws up to 600"},
    {.name = "critical-path", .key = KEY_PATH, .doc = "Draw the critical path"},
    {.name = "width", .key = KEY_WIDTH, .arg = "PIXELS", .doc = "Its width (default 960)"},
    {.name = "font-size",
     .key = KEY_FONT_SIZE,
     .arg = "PIXELS",
     .doc = "The height of its text (default 12)"},
    {0},
};

void figure_options_add(struct command_help *help)
{
    command_help_add_options(help, options);
}

static error_t parse_pixels(const char *option, const char *value, double *pixels, int least,
                            int most)
{
    return decimal_parse_real(slice_of(value), pixels) && *pixels >= least && *pixels <= most
               ? 0
               : options_refuse("%s takes a number from %d to %d, not '%s'", option, least, most,
                                value);
}

error_t figure_options_parse(struct figure_options *figure, int key, const char *value)
{
    int index = 0;
    error_t failure = 0;
    switch (key) {
    case KEY_PATH:
        figure->shows_path = true;
        return 0;
    case KEY_ARROWS:
        failure = options_choose("--arrows", FIGURE_ARROW_WORDS, value, &index);
        figure->arrows = (enum figure_arrows)index;
        return failure;
    case KEY_WIDTH:
        return parse_pixels("--width", value, &figure->width, NARROWEST, WIDEST);
    case KEY_FONT_SIZE:
        return parse_pixels("--font-size", value, &figure->font_size, SMALLEST_FONT, LARGEST_FONT);
    default:
        return ARGP_ERR_UNKNOWN;
    }
}
