/* The oracle is jq. */
#include "base/json.h"
#include "support/support.h"

#include <math.h>

SUITE(json);

Test(json, every_layout_holds_the_same_values)
{
    for (enum json_layout layout = JSON_INDENTED; layout <= JSON_DENSE_LINES; layout++) {
        struct buffer text = {0};
        struct json json = {.out = &text};
        json_begin_object(&json, NULL, layout);
        json_string(&json, "a\"b", "tab\t \\ \x1b \xff é");
        json_begin_array(&json, "empty", layout);
        json_end(&json);
        json_begin_array(&json, "list", layout);
        json_decimal(&json, NULL, -1500, 3);
        json_real(&json, NULL, INFINITY);
        json_quantity(&json, NULL, QUANTITY_TIME, NAN);
        json_string(&json, NULL, NULL);
        json_end(&json);
        json_end(&json);
        write_file("out.json", keep(text.at, memory_free));
        cr_assert_str_eq(output_of("jq -c 'del(.[\"a\\\"b\"])' out.json"),
                         "{\"empty\":[],\"list\":[-1.5,null,null,null]}\n");
        expect_has(output_of("jq -r '.[\"a\\\"b\"]' out.json"), "tab\\x09 \\ \\x1B \\xFF é\n");
    }
}
