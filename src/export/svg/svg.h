/* A selection as a figure. Its size follows its resolution, not the trace's. */
#pragma once

#include "export/output.h"
#include "model/query/selection.h"

/* `colors` holds 0xRRGGBB for each value. */
void svg_write(const struct selection *selection, const uint32_t *colors, struct output *output);
