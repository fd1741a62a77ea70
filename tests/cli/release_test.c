/* The oracle is each release's own program: see tests/releases/README.md. */
#include "support/support.h"

SUITE(release);

Test(release, every_promise_of_every_release_still_holds)
{
    lines releases = split_lines(output_of("ls -d $SOURCE/tests/releases/*/"));
    cr_assert_geq(releases.count, 1);
    ARRAY_EACH (release, releases) {
        output_of("rm -rf empty && mkdir empty && cd empty && "
                  "$SOURCE/tests/releases/describe %s >../today",
                  *release);
        cr_assert_gt(split_lines(read_file(format("%s/promises.txt", *release))).count, 500);
        char *broken = output_of("grep -vFf $SOURCE/tests/releases/withdrawn.txt %s/promises.txt | "
                                 "sort | comm -23 - <(sort today)",
                                 *release);
        cr_assert_str_empty(broken, "%s promised:\n%.3000s", *release, broken);
    }
}
