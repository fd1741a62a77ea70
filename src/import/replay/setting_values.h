/* The values of SimGrid's settings, in every form that smpirun 3.32 or 4 takes. */
#pragma once

#include "base/array.h"
#include "import/replay/setting_keys.h"
#include "simulate/config.h"

struct setting_value {
    double number;
    int choice; /* its place among the key's values; of a switch, 1 for on */
    ARRAY(struct table_row) rows;
    bool needs_4;           /* SimGrid 3.32 refuses it */
    bool is_left_out;       /* it would change the times, but is not modelled */
    bool has_cut_threshold; /* such as 1e3, of which SimGrid reads only the 1 */
};

/* Free the rows, whether or not this succeeds. */
bool setting_value_parse(const struct setting_key *key, struct slice text,
                         struct setting_value *value, struct error *err);

/* The config then borrows the value's rows. */
void setting_value_store(const struct setting_key *key, const struct setting_value *value,
                         struct config *config);
