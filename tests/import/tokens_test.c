#include "import/text/tokens.h"
#include "support/sample.h"

SUITE(tokens);

/* Lengths on both sides of those that are split by a vector mask. */
Test(tokens, lines_split_as_strtok_splits_them)
{
    token_list tokens = {0};
    random_seed(1);
    for (int round = 0; round < 20000; round++) {
        size_t length = (size_t)random_below(80);
        char *line = NEW(char, length + 1);
        for (size_t i = 0; i < length; i++)
            line[i] = " \tab\xe9"[random_below(2 + round % 4)];
        tokens_split(&tokens, (struct slice){line, length});
        size_t count = 0;
        for (char *rest = line, *word; (word = strtok_r(rest, " \t", &rest)); count++)
            if (count >= tokens.count || tokens.at[count].at != word ||
                tokens.at[count].length != strlen(word))
                cr_assert_fail("round %d, word %zu", round, count);
        if (count != tokens.count)
            cr_assert_fail("round %d has %zu words, not %zu", round, count, tokens.count);
        memory_free(line);
    }
    ARRAY_FREE(tokens);
}
