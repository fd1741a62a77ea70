/* The options that decide how a frame looks, shared by `view` and `render`. */
#pragma once

#include "cli/job.h"
#include "ui/state/view.h"

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER, COLOR_EIGHT };

/* Zeroed, it holds the defaults. */
struct appearance {
    int color;         /* an enum color_choice */
    int palette;       /* 1 for the trace's own */
    int glyphs;        /* 0 to go by the locale, else an enum glyph_set plus one */
    int width, height; /* of a printed frame */
    const char *keys;
};

/* Its input is a struct appearance. */
extern const struct argp appearance_argp;

/* Call first. It notes whether the user's locale is UTF-8, then works in UTF-8 regardless. */
void appearance_set_locale(void);

/* `colors` is what the output can show, if that is left to us. */
struct theme appearance_theme(const struct appearance *appearance, int colors);
struct view *appearance_view(struct job *job, const struct appearance *appearance, int colors,
                             struct box size);

/* Prints one frame. `settings` is a struct appearance. */
enum status render_frame(struct job *job, void *settings);
