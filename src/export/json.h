/* Text as JSON. */
#pragma once

#include "base/buffer.h"

/* Appends a quoted string, cleaned as base/text.h does, or null for NULL. */
void json_add_string(struct buffer *out, const char *text);
