#include "base/search.h"
#include "support/sample.h"

SUITE(search);

struct item {
    int other;
    time_ns at;
};

/* Ties, even steps and rare leaps, so that a guess by pace can be far off in both directions. */
static time_ns random_step(void)
{
    return random_below(20) == 0 ? random_below(1000000) : random_below(3);
}

Test(search, an_array_is_searched_as_a_scan_would_at_any_pace)
{
    random_seed(1);
    for (int round = 0; round < 300; round++) {
        ARRAY(struct item) items = {0};
        time_ns at = round % 3 == 0 ? TIME_MIN : -500;
        for (int count = random_below(60); count > 0; count--)
            ARRAY_PUSH(items, (struct item){.at = at += random_step()});
        if (round % 2 == 0)
            ARRAY_PUSH(items, (struct item){.at = TIME_MAX});
        for (size_t i = 0; i < 3 * items.count; i++) {
            time_ns wanted = items.at[i / 3].at + (time_ns)(i % 3) - 1;
            size_t before = 0;
            ARRAY_EACH (item, items)
                before += item->at < wanted;
            cr_assert_eq(SEARCH_ARRAY(items, wanted), before, "round %d, item %zu", round, i / 3);
        }
        cr_assert_eq(SEARCH_ARRAY(items, INT64_MAX), items.count);
        ARRAY_FREE(items);
    }
}
