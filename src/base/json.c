#include "base/json.h"

#include "base/text.h"

#include <assert.h>
#include <math.h>

static void add_quoted(struct buffer *out, const char *text)
{
    struct buffer scratch = {0};
    const char *rest = text_clean(slice_of(text), &scratch).at;
    buffer_add_byte(out, '"');
    for (;; rest++) {
        size_t plain = strcspn(rest, "\"\\"); /* cleaning leaves no control character */
        buffer_add(out, (struct slice){rest, plain});
        rest += plain;
        if (*rest == '\0')
            break;
        buffer_add_byte(out, '\\');
        buffer_add_byte(out, *rest);
    }
    buffer_add_byte(out, '"');
    buffer_free(&scratch);
}

static void break_line(const struct json *json, enum json_layout layout)
{
    if (layout == JSON_INDENTED)
        buffer_printf(json->out, "\n%*s", 2 * json->depth, "");
    else if (layout == JSON_DENSE_LINES)
        buffer_add_byte(json->out, '\n');
}

static void begin_item(struct json *json, const char *key)
{
    if (json->depth == 0)
        return;
    struct json_level *level = &json->open[json->depth - 1];
    assert((key != NULL) == (level->closing == '}'));
    if (level->has_items)
        buffer_add_text(json->out, level->layout == JSON_SPACED ? ", " : ",");
    level->has_items = true;
    break_line(json, level->layout);
    if (key) {
        add_quoted(json->out, key);
        bool spaced = level->layout == JSON_INDENTED || level->layout == JSON_SPACED;
        buffer_add_text(json->out, spaced ? ": " : ":");
    }
}

static void begin_level(struct json *json, const char *key, const char *brackets,
                        enum json_layout layout)
{
    assert(json->depth < JSON_DEEPEST);
    begin_item(json, key);
    buffer_add_byte(json->out, brackets[0]);
    json->open[json->depth++] = (struct json_level){.layout = layout, .closing = brackets[1]};
}

void json_begin_object(struct json *json, const char *key, enum json_layout layout)
{
    begin_level(json, key, "{}", layout);
}

void json_begin_array(struct json *json, const char *key, enum json_layout layout)
{
    begin_level(json, key, "[]", layout);
}

void json_end(struct json *json)
{
    assert(json->depth > 0);
    struct json_level level = json->open[--json->depth];
    if (level.has_items)
        break_line(json, level.layout);
    buffer_add_byte(json->out, level.closing);
    if (json->depth == 0)
        buffer_add_byte(json->out, '\n');
}

void json_null(struct json *json, const char *key)
{
    begin_item(json, key);
    buffer_add_text(json->out, "null");
}

void json_boolean(struct json *json, const char *key, bool value)
{
    begin_item(json, key);
    buffer_add_text(json->out, value ? "true" : "false");
}

void json_integer(struct json *json, const char *key, int64_t number)
{
    json_decimal(json, key, number, 0);
}

void json_decimal(struct json *json, const char *key, int64_t value, int scale)
{
    begin_item(json, key);
    decimal_add(json->out, value, scale, scale);
}

void json_string(struct json *json, const char *key, const char *text)
{
    begin_item(json, key);
    if (text)
        add_quoted(json->out, text);
    else
        buffer_add_text(json->out, "null");
}

void json_real(struct json *json, const char *key, double number)
{
    begin_item(json, key);
    buffer_add_text(json->out, isfinite(number) ? decimal_format_real(number).text : "null");
}

void json_quantity(struct json *json, const char *key, enum quantity quantity, double amount)
{
    begin_item(json, key);
    if (isfinite(amount))
        quantity_add_exact(json->out, quantity, amount);
    else
        buffer_add_text(json->out, "null");
}
