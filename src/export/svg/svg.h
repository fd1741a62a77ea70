/* A figure as text, for a file of its own or for a report. */
#pragma once

#include "export/format.h"

void svg_add(struct buffer *out, const struct selection *selection, struct export_options options);

/* `width` is in pixels, or 0 for the usual. */
void svg_add_study(struct buffer *out, const struct study *study, double width);
