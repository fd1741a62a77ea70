#include "base/text.h"
#include "base/time.h"
#include "support/support.h"

SUITE(text);

Test(text, decimals_are_read_exactly)
{
    static const struct {
        const char *text;
        int64_t nanoseconds;
    } cases[] = {{"0", 0},
                 {"1537965682.064746356", 1537965682064746356},
                 {"1.5530193000000e+01", 15530193000},
                 {"-.5", -500000000},
                 {"1.028486967086792", 1028486967},
                 {"0.0000000015", 2},
                 {"2E-9", 2},
                 {"1e-400", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t value;
        cr_assert_eq(decimal_parse(slice_of(cases[i].text), 9, &value), DECIMAL_OK, "%s",
                     cases[i].text);
        cr_assert_eq(value, cases[i].nanoseconds, "%s gave %ld", cases[i].text, value);
    }
}

Test(text, bad_decimals_are_refused)
{
    static const char *const malformed[] = {"", "-", ".", "1,5", "1e", "nan", "inf", "0x10", "1 2"};
    int64_t value;
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        cr_assert_eq(decimal_parse(slice_of(malformed[i]), 9, &value), DECIMAL_MALFORMED, "%s",
                     malformed[i]);
    cr_assert_eq(decimal_parse(slice_of("1e400"), 9, &value), DECIMAL_TOO_LARGE);
    cr_assert_eq(decimal_parse(slice_of("9300000000"), 9, &value), DECIMAL_TOO_LARGE);
}

Test(text, times_are_typed_with_units)
{
    time_ns time;
    cr_assert(time_parse(slice_of("1.5ms"), &time) && time == 1500000);
    cr_assert(time_parse(slice_of(" 20 US"), &time) && time == 20000);
    cr_assert(time_parse(slice_of("2"), &time) && time == 2000000000);
    cr_assert_not(time_parse(slice_of("2 min"), &time));
}

Test(text, numbers_are_written_for_people)
{
    cr_assert_str_eq(format("%s", time_format(3548000).text), "3.548 ms");
    cr_assert_str_eq(format("%s", time_format_exact(121402117).text), "121.402117 ms");
    cr_assert_str_eq(format("%s", time_format_seconds(-1).text), "-0.000000001");
    cr_assert_str_eq(format("%s", decimal_format_amount(1552, "state").text), "1,552 states");
    cr_assert_str_eq(format("%s", decimal_format_bytes(1536).text), "1.5 KiB");
}

Test(text, cleaning_keeps_letters_and_spells_out_the_rest)
{
    struct buffer clean = {0};
    text_add_clean(&clean, slice_of("é漢\033[2J\xff\xc2\x9b"));
    cr_assert_str_eq(buffer_text(&clean), "é漢\\x1B[2J\\xFF\\xC2\\x9B");
    buffer_free(&clean);
}

Test(text, decimals_are_written_as_printf_writes_them_and_read_back)
{
    for (int64_t value = 1; value < DECIMAL_LIMIT / 3; value = value * 3 + value % 7) {
        char *expected = format("%ld.%09ld", value / 1000000000, value % 1000000000);
        int64_t again = 0;
        cr_assert_str_eq(format("%s", decimal_format(value, 9, 9).text), expected);
        cr_assert_str_eq(format("%s", decimal_format(-value, 0, 3).text),
                         format("-%ld.000", value));
        cr_assert_str_eq(format("%s", decimal_format(value, 3, 0).text),
                         format("%ld", (value + 500) / 1000));
        cr_assert(decimal_parse(slice_of(expected), 9, &again) == DECIMAL_OK && again == value);
    }
}
