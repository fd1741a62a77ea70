/* Text as JSON. */
#pragma once

#include "base/buffer.h"
#include "base/quantity.h"

/* Appends a quoted string, cleaned as base/text.h does, or null for NULL. */
void json_add_string(struct buffer *out, const char *text);

/* Appends a number, or null for NAN. */
void json_add_quantity(struct buffer *out, enum quantity quantity, double amount);
