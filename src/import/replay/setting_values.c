#include "import/replay/setting_values.h"

#include "base/decimal.h"
#include "import/replay/platform/units.h"

#include <math.h>
#include <stdlib.h>

enum { NOT_LISTED = -1 };

/* The place of a word among those separated by blanks. Numbers compare by value. */
static int place_among(struct slice text, const char *words)
{
    struct slice rest = slice_of(words ? words : "");
    for (int place = 0; rest.length > 0; place++) {
        struct slice word = slice_take_until(&rest, ' ');
        double given;
        double listed;
        if ((word.length == text.length && strncasecmp(word.at, text.at, text.length) == 0) ||
            (decimal_parse_real(text, &given) && decimal_parse_real(word, &listed) &&
             given == listed))
            return place;
    }
    return NOT_LISTED;
}

/* SimGrid takes 0 too, and then never ends if the setting comes into play. */
static bool parse_positive(struct slice text, struct setting_value *value)
{
    bool is_number = decimal_parse_real(text, &value->number);
    value->is_left_out = value->number == 0;
    return is_number && value->number >= 0;
}

static bool parse_switch(struct slice text, struct setting_value *value)
{
    int place = place_among(text, "no yes 0 1 off on false true");
    value->choice = place % 2;
    return place != NOT_LISTED;
}

/* SimGrid leaves the name of an algorithm empty until one is chosen. */
static bool parse_choice(const struct setting_key *key, struct slice text,
                         struct setting_value *value)
{
    value->choice = text.length == 0 ? place_among(slice_of("default"), key->values)
                                     : place_among(text, key->values);
    value->needs_4 = key->offset == offsetof(struct config, model) && value->choice == MODEL_RAW;
    value->is_left_out = value->choice == NOT_LISTED;
    return !value->is_left_out || place_among(text, key->other_values) != NOT_LISTED;
}

/* SimGrid reads an integer as C does, so a leading 0 makes it octal. */
static bool parse_bytes(struct slice text, double *bytes)
{
    struct buffer copy = {0};
    char *end;
    buffer_add(&copy, text);
    *bytes = (double)strtoll(buffer_text(&copy), &end, 0);
    bool is_integer = text.length > 0 && *end == '\0';
    buffer_free(&copy);
    return (is_integer || decimal_parse_real(text, bytes)) && *bytes >= 0;
}

/* Empty fields do not count. The result is empty when none is left. */
static struct slice take_field(struct slice *text, char separator)
{
    struct slice field = {text->at, 0};
    while (field.length == 0 && text->length > 0)
        field = slice_trimmed(slice_take_until(text, separator));
    return field;
}

/* SimGrid reads the leading digits, and ignores what follows them. */
static bool parse_threshold(struct slice text, double *threshold, bool *is_cut)
{
    struct slice rest = text;
    bool negative = slice_skip(&rest, "-");
    int64_t whole;
    double meant;
    slice_skip(&rest, "+");
    if (!decimal_take_digits(&rest, &whole))
        return false;
    /* SimGrid keeps it unsigned, so no message is larger than a negative one. */
    *threshold = negative && whole > 0 ? INFINITY : (double)whole;
    *is_cut |= !decimal_parse_real(text, &meant) || floor(fabs(meant)) != (double)whole;
    return true;
}

/* Every number may have a unit of time, and those beyond the second are not used. */
static bool parse_row(struct slice fields, struct setting_value *value)
{
    struct table_row row = {0};
    if (!parse_threshold(take_field(&fields, ':'), &row.threshold, &value->has_cut_threshold) ||
        !units_parse(take_field(&fields, ':'), SECONDS, &row.value))
        return false;
    struct slice per_byte = take_field(&fields, ':');
    if (per_byte.length > 0 && !units_parse(per_byte, SECONDS, &row.per_byte))
        return false;

    /* Of two rows with one threshold, the later one applies. */
    ARRAY_PUSH(value->rows, row);
    for (struct table_row *at = &ARRAY_LAST(value->rows);
         at > value->rows.at && at[-1].threshold <= row.threshold; at--) {
        at[0] = at[-1];
        at[-1] = row;
    }
    return true;
}

/* One number alone applies to every size. */
static bool parse_table(const struct setting_key *key, struct slice text,
                        struct setting_value *value)
{
    struct table_row only = {.threshold = -INFINITY};
    bool is_scalar = decimal_parse_real(text, &only.value);
    value->needs_4 = is_scalar != key->is_scalar_in_3_32;
    if (is_scalar)
        ARRAY_PUSH(value->rows, only);
    for (struct slice row; !is_scalar && (row = take_field(&text, ';')).length > 0;)
        if (!parse_row(row, value))
            return false;
    ARRAY_EACH (row, value->rows)
        if (key->kind == SETTING_BANDWIDTH_FACTORS && row->value <= 0)
            return false;
    return true;
}

static bool parse(const struct setting_key *key, struct slice text, struct setting_value *value)
{
    switch (key->kind) {
    case SETTING_NUMBER:
        return decimal_parse_real(text, &value->number);
    case SETTING_POSITIVE:
        return parse_positive(text, value);
    case SETTING_BYTES:
        return parse_bytes(text, &value->number);
    case SETTING_SPEED: /* with SimGrid's "auto", it stays unknown */
        return slice_is(text, "auto") ||
               (units_parse(text, FLOPS, &value->number) && value->number > 0);
    case SETTING_SWITCH:
        return parse_switch(text, value);
    case SETTING_CHOICE:
        return parse_choice(key, text, value);
    case SETTING_LATENCY_FACTORS:
    case SETTING_BANDWIDTH_FACTORS:
    case SETTING_OVERHEADS:
        return parse_table(key, text, value);
    case SETTING_PRECISION:
        value->is_left_out =
            !decimal_parse_real(text, &value->number) || value->number > key->coarsest;
        return true;
    case SETTING_NOT_MODELLED:
        value->is_left_out = text.length > 0 && place_among(text, key->values) == NOT_LISTED;
        return true;
    default:
        return true;
    }
}

bool setting_value_parse(const struct setting_key *key, struct slice text,
                         struct setting_value *value, struct error *err)
{
    static const char *const expected[] = {
        [SETTING_NUMBER] = "a number",
        [SETTING_POSITIVE] = "a number above 0",
        [SETTING_BYTES] = "a number of bytes that is not negative",
        [SETTING_SPEED] = "a speed above 0, such as 2Gf",
        [SETTING_SWITCH] = "yes or no",
        [SETTING_CHOICE] = "one of ",
        [SETTING_LATENCY_FACTORS] = "a factor, or rows BYTES:FACTOR joined by ;",
        [SETTING_BANDWIDTH_FACTORS] = "a factor above 0, or rows BYTES:FACTOR of such joined by ;",
        [SETTING_OVERHEADS] = "rows BYTES:SECONDS:SECONDS_PER_BYTE joined by ;"};
    *value = (struct setting_value){0};
    return parse(key, slice_trimmed(text), value) ||
           error_set(err, "%s takes %s%s, not '%.*s'%s", key->name, expected[key->kind],
                     key->values ? key->values : "", SLICE_QUOTED(text),
                     units_name_stray_character(text).text);
}

void setting_value_store(const struct setting_key *key, const struct setting_value *value,
                         struct config *config)
{
    void *member = (char *)config + key->offset;
    switch (key->kind) {
    case SETTING_NUMBER:
    case SETTING_POSITIVE:
    case SETTING_BYTES:
    case SETTING_SPEED:
        *(double *)member = fmax(value->number, 0);
        break;
    case SETTING_SWITCH:
        *(bool *)member = value->choice;
        break;
    case SETTING_CHOICE:
        *(int *)member = value->choice;
        break;
    case SETTING_LATENCY_FACTORS:
    case SETTING_BANDWIDTH_FACTORS:
    case SETTING_OVERHEADS:
        *(struct size_table *)member = (struct size_table){value->rows.at, value->rows.count};
        break;
    default:
        break;
    }
}
