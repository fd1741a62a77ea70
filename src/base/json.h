/* Writes JSON. Every key and string is cleaned as base/text.h does, and then escaped. */
#pragma once

#include "base/buffer.h"
#include "base/quantity.h"

/* How the items of one object or array are laid out. */
enum json_layout {
    JSON_INDENTED,    /* an indented line for each */
    JSON_SPACED,      /* on one line, as in {"a": 1, "b": 2} */
    JSON_DENSE,       /* on one line, as in {"a":1,"b":2} */
    JSON_DENSE_LINES, /* a line for each, with no indent */
};

enum { JSON_DEEPEST = 8 };

/* Zeroed but for `out`, it is ready. The text ends with a newline once the outermost item ends. */
struct json {
    struct buffer *out;
    int depth;
    struct json_level {
        enum json_layout layout;
        char closing;
        bool has_items;
    } open[JSON_DEEPEST];
};

/* `key` names the item inside an object, and is NULL anywhere else. */

void json_begin_object(struct json *json, const char *key, enum json_layout layout);
void json_begin_array(struct json *json, const char *key, enum json_layout layout);
void json_end(struct json *json);

void json_null(struct json *json, const char *key);
void json_boolean(struct json *json, const char *key, bool value);
void json_integer(struct json *json, const char *key, int64_t number);

/* value / 10^scale, with all its decimals. */
void json_decimal(struct json *json, const char *key, int64_t value, int scale);

/* These write null for NULL, and for a number that is not finite. */
void json_string(struct json *json, const char *key, const char *text);
void json_real(struct json *json, const char *key, double number);
void json_quantity(struct json *json, const char *key, enum quantity quantity, double amount);
