/* The options that decide how a frame looks, shared by `view` and `render`. */
#pragma once

#include "cli/job.h"
#include "ui/state/app.h"

/* Each is in the order of its option's words. */
enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER, COLOR_EIGHT };
enum palette_choice { PALETTE_DEFAULT, PALETTE_TRACE };
enum glyph_choice { GLYPH_CHOICE_AUTO, GLYPH_CHOICE_BRAILLE, GLYPH_CHOICE_BOX, GLYPH_CHOICE_ASCII };

/* Zeroed, it holds the defaults. */
struct appearance {
    int color;         /* an enum color_choice */
    int palette;       /* an enum palette_choice */
    int glyphs;        /* an enum glyph_choice */
    int show;          /* an enum show */
    int width, height; /* of a printed frame */
    const char *keys, *view;
};

/* Its input is a struct appearance. */
extern const struct argp appearance_argp;

/* Call first. It notes whether the user's locale is UTF-8, then works in UTF-8 regardless. */
void appearance_set_locale(void);

/* `colors` is what the output can show, if that is left to us. */
struct theme appearance_theme(const struct appearance *appearance, int colors);

/* What to do to a new app before `--view` applies. Zeroed, it is nothing. */
struct view_opening {
    void (*prepare)(struct app *app, void *context);
    void *context;
};

struct app *appearance_open_app(struct job *job, const struct appearance *appearance, int colors,
                                struct box size, struct view_opening opening);
