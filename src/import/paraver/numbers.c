/* Splits the lines of the body into their numbers, which is a third of a load. It needs nothing but
 * the line, so the threads that read ahead do it. */
#include "import/paraver/loader.h"

static inline const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

/* Values such as addresses take all 64 bits, so a number wraps round. The lengths of numbers cannot
 * be foreseen, so the first eight bytes are read without a branch for each. */
static inline uint64_t take_number(const char **cursor, const char *end)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const char *at = *cursor;
    uint64_t number = 0;
    if (end - at >= (ptrdiff_t)sizeof number) {
        memcpy(&number, at, sizeof number);
        number ^= '0' * ones;
        uint64_t others = ((number + 0x76 * ones) | number) & 0x80 * ones;
        int length = others ? __builtin_ctzll(others) / 8 : 8;
        number = length > 0 ? decimal_of_eight_digits(number << (64 - 8 * length)) : 0;
        at += length;
    }
    for (; at < end && (unsigned)(*at - '0') < 10; at++)
        number = number * 10 + (unsigned)(*at - '0');
    *cursor = at;
    return number;
}

/* The text follows the record's kind. Returns how many numbers it has, or 0 if one is unreadable.
 */
static size_t split(struct slice text, int64_t *numbers)
{
    enum { MOST_DIGITS = 20 };
    const char *end = text.at + text.length;
    size_t count = 0;
    for (const char *at = text.at; at < end && *at == ':';) {
        at = skip_blanks(at + 1, end);
        bool is_negative = at < end && *at == '-';
        const char *digits = at += is_negative;
        uint64_t number = take_number(&at, end);
        if (at == digits || at - digits > MOST_DIGITS)
            return 0;
        numbers[count++] = (int64_t)(is_negative ? -number : number);
        at = skip_blanks(at, end);
        if (at == end)
            return count;
    }
    return 0;
}

void numbers_add_line(struct batch *batch, struct slice line)
{
    line = slice_trimmed(line);
    int64_t *count = ARRAY_RESERVE(batch->numbers, batch->numbers.count + 1 + line.length / 2) +
                     batch->numbers.count;
    *count = line.length > 0 ? (int64_t)split(slice_from(line, 1), count + 1) : 0;
    batch->numbers.count += 1 + (size_t)*count;
}

void numbers_prepare(struct batch *batch)
{
    batch->numbers.count = 0;
    ARRAY_EACH (line, batch->lines)
        numbers_add_line(batch, (struct slice){batch->text.at + line->offset, line->length});
}
