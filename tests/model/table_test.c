/* The oracle is a plain array that gets the same changes. */
#include "model/table/table_search.h"
#include "support/sample.h"

SUITE(table);

struct test_row {
    time_ns at, wide;
    uint32_t id, same;
};

static const struct row_layout layout = {
    .columns = 4,
    .row_size = sizeof(struct test_row),
    .offsets = {0, offsetof(struct test_row, wide), offsetof(struct test_row, id),
                offsetof(struct test_row, same), sizeof(struct test_row)}};

typedef ARRAY(struct test_row) plain_rows;

/* Its numbers need from none to eight bytes. */
static struct test_row random_row(time_ns after, int bits)
{
    uint64_t wide = (uint64_t)random_below(INT32_MAX) << 33 ^ (uint64_t)random_below(INT32_MAX);
    return (struct test_row){after + random_below(3), bits == 0 ? -1 : (int64_t)wide >> (64 - bits),
                             random_below(5) == 0 ? NO_ID : (uint32_t)random_below(300), 7};
}

static void grow(struct table *table, plain_rows *plain, int count, int bits)
{
    for (int i = 0; i < count; i++) {
        struct test_row row = random_row(plain->count > 0 ? ARRAY_LAST(*plain).at : -100, bits);
        ARRAY_PUSH(*plain, row);
        *TABLE_APPEND(table, struct test_row) = row;
        size_t edited = (size_t)random_below((int64_t)plain->count);
        if (random_below(100) == 0)
            ((struct test_row *)table_edit(table, edited))->id = plain->at[edited].id =
                (uint32_t)random_below(INT32_MAX);
    }
}

static void expect_rows(const struct table *table, const struct test_row *plain, size_t count,
                        int seed)
{
    cr_assert_eq(table->count, count);
    for (size_t i = 0; i < count; i++) {
        struct test_row row;
        table_read(table, i, &row);
        cr_assert(memcmp(&row, &plain[i], sizeof row) == 0, "seed %d, row %zu", seed, i);
    }
}

Test(table, rows_read_the_same_open_sealed_and_copied)
{
    for (int seed = 0; seed <= 64; seed++) {
        random_seed(seed);
        struct store *store = store_new();
        struct table table = table_new(&layout, store);
        plain_rows plain = {0};
        grow(&table, &plain, 1 + random_below(700), seed);
        struct table copy = table_copy(&table, store);
        plain_rows before = plain;
        ARRAY_UNSHARE(before);
        grow(&table, &plain, random_below(700), seed);
        expect_rows(&table, plain.at, plain.count, seed);
        table_seal(&table);
        expect_rows(&table, plain.at, plain.count, seed);
        expect_rows(&copy, before.at, before.count, seed);
        table_clear(&table);
        table_clear(&copy);
        store_free(store);
        ARRAY_FREE(plain);
        ARRAY_FREE(before);
    }
}

Test(table, a_search_finds_the_first_row_from_a_time_whatever_the_guess)
{
    random_seed(1);
    struct store *store = store_new();
    struct table table = table_new(&layout, store);
    plain_rows plain = {0};
    grow(&table, &plain, 1000, 8);
    table_seal(&table);
    for (time_ns at = -102; at < ARRAY_LAST(plain).at + 2; at++) {
        size_t first = 0;
        while (first < plain.count && plain.at[first].at < at)
            first++;
        cr_assert_eq(table_first_from(&table, at, (size_t)random_below(1001)), first);
    }
    table_clear(&table);
    store_free(store);
    ARRAY_FREE(plain);
}
