/* Who sends to whom, in words, for a picture whose arrows cross or are hidden. */
#pragma once

#include "ui/state/pane.h"

struct arrow_pattern {
    struct buffer partners; /* of rank n, as in "n±1 n+4"; empty if there is no pattern */
    bool has_exceptions;
};

struct arrow_pattern arrow_pattern_find(const struct pane *pane, const uint32_t *links,
                                        size_t count);
