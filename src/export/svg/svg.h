/* A figure as text, for a file of its own or for a report. */
#pragma once

#include "export/format.h"

void svg_add(struct buffer *out, const struct selection *selection, struct export_options options);
