/* Searches in a sealed table whose rows are in the order of time. The summaries lead to the one
 * block that has to be read. All are cheapest when the answer lies near the row `guess`. */
#pragma once

#include "model/table/table.h"

/* The first row whose first number is at least `at`, or the count if there is none. */
size_t table_first_from(const struct table *table, time_ns at, size_t guess);

/* The same for the sum of a row's first two numbers, a start and a length. Each block's reach must
 * end with its last row. */
size_t table_first_ending_from(const struct table *table, time_ns at, size_t guess);

/* Starts to bring into the cache what a search will read if it ends near that row. */
void table_prefetch_search(const struct table *table, size_t guess);
