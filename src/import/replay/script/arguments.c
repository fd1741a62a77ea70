#include "import/replay/script/arguments.h"

#include <math.h>

/* By SimGrid's type id, on x86-64. */
static const uint8_t type_bytes[LAST_TYPE + 1] = {
    8, 4,  1, 2,  8,  4, 1,  8,  1, 1,  2,  4,  8,  8,  16, 4, 1,  1,  2, 4,
    8, 1,  2, 4,  8,  8, 16, 32, 8, 8,  8,  16, 16, 8,  8,  8, 16, 16, 4, 4,
    8, 16, 8, 16, 16, 4, 2,  4,  8, 16, 32, 1,  8,  16, 32, 0, 0,  1,  8, 8,
};

enum { DOUBLE = 0, BYTE = 6, DERIVED = -1 };

void arguments_fail(struct arguments *arguments, const char *format, ...)
{
    if (arguments->failed)
        return;
    struct buffer text = {0};
    va_list values;
    va_start(values, format);
    buffer_vprintf(&text, format, values);
    va_end(values);
    error_set(arguments->err, "%s: %s", arguments->verb->name, buffer_text(&text));
    buffer_free(&text);
    arguments->failed = true;
    arguments->left = 0;
}

void arguments_remark(struct arguments *arguments, enum anomaly_kind kind, const char *text)
{
    arguments->notes->remark = text;
    arguments->notes->remark_kind = kind;
}

void arguments_distort(struct arguments *arguments, const char *text)
{
    arguments_remark(arguments, ANOMALY_APPROXIMATED, text);
    arguments->notes->distorts = true;
}

static struct slice text_of(const struct arguments *arguments)
{
    return intern_get(&arguments->script->texts, script_word(arguments->script, arguments->at));
}

double take_number(struct arguments *arguments, const char *what)
{
    arguments->notes->incomplete |= arguments->left == 0 && !arguments->failed;
    if (arguments->left == 0)
        arguments_fail(arguments, "the %s is missing (read as the %s dialect, with %s)", what,
                       dialect_name(arguments->script->dialect),
                       decimal_format_amount(arguments->script->actors.count, "rank").text);
    else if (script_word(arguments->script, arguments->at) != NO_ID)
        arguments_fail(arguments, "the %s '%.*s' is no usable number", what,
                       SLICE_QUOTED(text_of(arguments)));
    if (arguments->failed)
        return 0;
    arguments->left--;
    return *arguments->at++;
}

double take_amount(struct arguments *arguments, const char *what)
{
    double amount = take_number(arguments, what);
    if (amount < 0)
        arguments_fail(arguments, "the %s %g is negative", what, amount);
    return fmax(amount, 0);
}

int64_t take_count(struct arguments *arguments, const char *what)
{
    double count = take_amount(arguments, what);
    if (count > LARGEST_COUNT)
        arguments_fail(arguments, "the %s %g is beyond the limit of %g", what, count,
                       LARGEST_COUNT);
    return arguments->failed ? 0 : (int64_t)count;
}

int32_t take_integer(struct arguments *arguments, const char *what)
{
    double number = take_number(arguments, what);
    if (number != floor(number) || fabs(number) > INT32_MAX)
        arguments_fail(arguments, "the %s %g is no 32-bit integer", what, number);
    return arguments->failed ? 0 : (int32_t)number;
}

const double *take_counts(struct arguments *arguments, const char *what)
{
    const double *counts = arguments->at;
    for (int32_t rank = 0; rank < script_ranks(arguments->script) && !arguments->failed; rank++)
        take_count(arguments, what);
    return counts;
}

/* A name that starts no line can still be p3, when one rank's file is opened alone. */
static int32_t take_named(struct arguments *arguments, const char *what)
{
    const struct script *script = arguments->script;
    struct slice name = text_of(arguments);
    uint32_t actor = script->words.at[script_word(arguments->script, arguments->at)].actor;
    struct slice rest = name;
    int64_t number;
    arguments->at++;
    arguments->left--;
    if (actor != NO_ID)
        return (int32_t)actor;
    if (slice_skip(&rest, "p") && decimal_take_digits(&rest, &number) && rest.length == 0 &&
        number < script_ranks(script) && !script->actors.at[number].name)
        return (int32_t)number;
    arguments_fail(arguments, "the %s '%.*s' has no actions in this trace", what,
                   SLICE_QUOTED(name));
    return 0;
}

static int32_t checked_rank(struct arguments *arguments, const char *what, int32_t rank)
{
    int32_t count = script_ranks(arguments->script);
    if (rank < 0 || rank >= count)
        arguments_fail(arguments, "the %s %d is not among the trace's ranks, 0 to %d", what, rank,
                       count - 1);
    return arguments->failed ? 0 : rank;
}

int32_t take_partner(struct arguments *arguments, const char *what, int base)
{
    if (arguments->script->dialect == DIALECT_NAMED && arguments->left > 0 &&
        script_word(arguments->script, arguments->at) != NO_ID)
        return take_named(arguments, what);
    int32_t rank = take_integer(arguments, what);
    if (rank == ANY_OR_NOBODY || rank == ANY_SOURCE || rank == NOBODY)
        return rank;
    return checked_rank(arguments, what, rank - base);
}

int32_t take_root(struct arguments *arguments)
{
    return arguments->left == 0 ? 0
                                : checked_rank(arguments, "root", take_integer(arguments, "root"));
}

int64_t take_type(struct arguments *arguments)
{
    int32_t usual = arguments->script->counts_doubles ? DOUBLE : BYTE;
    int32_t type = arguments->left == 0 ? usual : take_integer(arguments, "type");
    if (arguments->script->dialect != DIALECT_CURRENT && (type < 0 || type > BYTE))
        type = usual;
    if (type == DERIVED)
        return arguments->script->derived_size;
    if (type < 0 || type > LAST_TYPE)
        arguments_fail(arguments, "%d is no datatype of SimGrid's", type);
    return type < 0 || type > LAST_TYPE ? 0 : type_bytes[type];
}
