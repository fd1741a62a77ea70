#include "cli/appearance.h"
#include "ui/view_text.h"

#include <langinfo.h>
#include <locale.h>

enum { KEY_COLOR = 0x200, KEY_PALETTE, KEY_GLYPHS, KEY_SIZE, KEY_KEYS, KEY_SHOW, KEY_VIEW };

/* No terminal is larger, and the grid of a mistyped size should not fill the memory. */
enum { LARGEST_SIDE = 5000 };

#define COLORS "auto|always|never|8"
#define PALETTES "default|trace"
#define GLYPHS "auto|braille|box|ascii"

static bool locale_is_utf8;

static const struct argp_option options[] = {
    {.doc = "Appearance:", .group = 2},
    {.name = "show",
     .key = KEY_SHOW,
     .arg = SHOW_WORDS,
     .doc = "What the lanes show: states, or a heat map"},
    {.name = "color",
     .key = KEY_COLOR,
     .arg = COLORS,
     .doc = "Whether to use colours, or only eight"},
    {.name = "palette",
     .key = KEY_PALETTE,
     .arg = PALETTES,
     .doc = "ranklane's colours, or the file's and SimGrid's"},
    {.name = "glyphs",
     .key = KEY_GLYPHS,
     .arg = GLYPHS,
     .doc = "What arrows are drawn with; box suits a font without braille"},
    {.name = "size",
     .key = KEY_SIZE,
     .arg = "COLSxROWS",
     .doc = "The size of a printed frame (default 120x40)"},
    {.name = "keys",
     .key = KEY_KEYS,
     .arg = "KEYS",
     .doc = "Press these first, as in '+ + Down Enter'"},
    {.name = "view",
     .key = KEY_VIEW,
     .arg = "TERMS",
     .doc = "The zoom, cursor and panel, as y writes them"},
    {0},
};

static error_t parse_size(struct appearance *appearance, const char *value)
{
    struct slice text = slice_of(value);
    int64_t width;
    int64_t height;
    if (!decimal_take_digits(&text, &width) || !slice_skip(&text, "x") ||
        !decimal_take_digits(&text, &height) || text.length > 0 || MIN(width, height) < 1 ||
        MAX(width, height) > LARGEST_SIDE)
        return options_refuse("--size takes COLSxROWS, each from 1 to %d, not '%s'", LARGEST_SIDE,
                              value);
    appearance->width = (int)width;
    appearance->height = (int)height;
    return 0;
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct appearance *appearance = state->input;
    struct error err;
    switch (key) {
    case KEY_COLOR:
        return options_choose("--color", COLORS, value, &appearance->color);
    case KEY_PALETTE:
        return options_choose("--palette", PALETTES, value, &appearance->palette);
    case KEY_GLYPHS:
        return options_choose("--glyphs", GLYPHS, value, &appearance->glyphs);
    case KEY_SIZE:
        return parse_size(appearance, value);
    case KEY_SHOW:
        return options_choose("--show", SHOW_WORDS, value, &appearance->show);
    case KEY_VIEW:
        appearance->view = value;
        return view_text_check(value, &err) ? 0 : options_refuse("--view: %s", err.message);
    case KEY_KEYS:
        appearance->keys = value;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp appearance_argp = {.options = options, .parser = parse};

void appearance_set_locale(void)
{
    setlocale(LC_CTYPE, "");
    locale_is_utf8 = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    if (!locale_is_utf8)
        setlocale(LC_CTYPE, "C.UTF-8");
}

static int colors_for(enum color_choice choice, int available)
{
    const char *no_color = getenv("NO_COLOR");
    if (choice == COLOR_NEVER || (choice == COLOR_AUTO && no_color && *no_color))
        return 0;
    return choice == COLOR_EIGHT ? MIN(available, 8) : available;
}

static enum glyph_set glyphs_for(enum glyph_choice choice)
{
    static const enum glyph_set chosen[] = {[GLYPH_CHOICE_BRAILLE] = GLYPHS_BRAILLE,
                                            [GLYPH_CHOICE_BOX] = GLYPHS_BOX,
                                            [GLYPH_CHOICE_ASCII] = GLYPHS_ASCII};
    if (choice == GLYPH_CHOICE_AUTO)
        return locale_is_utf8 ? GLYPHS_BRAILLE : GLYPHS_ASCII;
    return chosen[choice];
}

struct theme appearance_theme(const struct appearance *appearance, int colors)
{
    return theme_make(colors_for((enum color_choice)appearance->color, colors),
                      glyphs_for((enum glyph_choice)appearance->glyphs),
                      appearance->palette == PALETTE_TRACE);
}

struct app *appearance_open_app(struct job *job, const struct appearance *appearance, int colors,
                                struct box size, struct view_opening opening)
{
    struct app_setup setup = {.run = job->run,
                              .filter = buffer_text(&job->options.filter),
                              .show = (enum show)appearance->show,
                              .theme = appearance_theme(appearance, colors),
                              .width = size.width,
                              .height = size.height};
    struct filter_error err;
    struct app *app = app_open(&setup, &err); /* the job has already applied this filter */
    if (opening.prepare)
        opening.prepare(app, opening.context);
    ARRAY_EACH (folder, job->options.source_folders)
        app_look_for_sources(app, *folder);
    app->is_touched = appearance->view != NULL;
    if (appearance->view)
        view_text_apply(app_pane(app), appearance->view);
    app_settle_panes(app);
    return app;
}
