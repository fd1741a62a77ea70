/* What a selection holds and what was odd in its trace, for people and for scripts. */
#pragma once

#include "model/query/counts.h"

struct summary {
    const char *file, *filter;
    const struct selection *selection;
    struct counts counts;
};

void summary_write_text(struct buffer *out, const struct summary *summary);
void summary_write_json(struct buffer *out, const struct summary *summary);
