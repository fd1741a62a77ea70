/* The examples of the README and the manual, run as a user would from the checkout. */
#include "support/support.h"

SUITE(manual);

/* Each line of a shell block that starts ranklane. Returns how many there were. */
static size_t run_examples(const char *pages)
{
    lines examples = split_lines(
        output_of("sed -n '/^```sh/,/^```/p' %s | grep -E '^(build/)?ranklane '", pages));
    output_of("ln -s $SOURCE/data data && ln -s " BINARY_DIR " build");
    ARRAY_EACH (example, examples) {
        struct result result = run("%s", *example);
        bool is_hint = (strstr(result.err, "ranklane: hint: ") ||
                        strstr(result.err, "may take anything from")) &&
                       split_lines(result.err).count == 1;
        cr_assert(result.status == 0 && (!*result.err || is_hint), "%s\n%s", *example, result.err);
    }
    return examples.count;
}

Test(manual, the_readme_examples_work)
{
    cr_assert_geq(run_examples("$SOURCE/README.md"), 5);
    expect_has(output_of("build/ranklane info part.paje"), "ranks");
    expect_has(read_file("figure.svg"), "</svg>");
}

Test(manual, the_examples_of_the_other_pages_work)
{
    cr_assert_geq(run_examples("$SOURCE/docs/*.md"), 5);
}

Test(manual, links_lead_to_files)
{
    output_of("cd $SOURCE && for page in README.md docs/*.md data/README.md; do "
              "for link in $(grep -oP '\\]\\((?!https:)\\K[^)#]+' $page); do ls $(dirname "
              "$page)/$link || "
              "exit; done; done");
}
