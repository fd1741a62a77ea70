/* `ranklane dump` against PajeNG's pj_dump. */
#include "support/support.h"

#include <math.h>

SUITE(oracle);

/* A variable's value follows its last fixed comma, and is the one thing that pj_dump rounds. */
static char *split_value(char *line)
{
    char *value = line;
    for (int column = 0; column < 6 && value; column++)
        value = strstr(value + 1, ", ");
    cr_assert(value, "%s", line);
    *value = '\0';
    return value + 2;
}

/* pj_dump adds and subtracts in single precision, so its error follows the largest value so far. */
static void expect_same_variables(const char *ours, const char *theirs)
{
    lines got = split_lines(ours);
    lines wanted = split_lines(theirs);
    double largest = 0;
    const char *previous = "";
    cr_assert_eq(got.count, wanted.count);
    for (size_t i = 0; i < got.count; i++) {
        double a = strtod(split_value(got.at[i]), NULL);
        double b = strtod(split_value(wanted.at[i]), NULL);
        size_t name =
            (size_t)(strchr(strchr(strchr(got.at[i], ',') + 1, ',') + 1, ',') - got.at[i]);
        largest = fmax(strncmp(previous, got.at[i], name + 1) == 0 ? largest : 0, fabs(a));
        previous = got.at[i];
        if (strcmp(got.at[i], wanted.at[i]) != 0 || fabs(a - b) > 1e-6 * (largest + 1))
            cr_assert_fail("got %s, %f; expected %s, %f", got.at[i], a, wanted.at[i], b);
    }
}

static void expect_same_dump(const char *path, const char *options)
{
    output_of("ranklane dump %s '%s' >ours; pj_dump -n -z -s -1e300 -e 1e300 %s '%s' >theirs",
              options, path, options, path);
    expect_same_lines(output_of("grep -v ^Variable ours"), output_of("grep -v ^Variable theirs"),
                      path);
    expect_same_variables(output_of("sed -n /^Variable/p ours | sort -s -t, -k2,3 -k4,4g"),
                          output_of("sed -n /^Variable/p theirs | sort -s -t, -k2,3 -k4,4g"));
}

Test(oracle, the_public_traces_that_pj_dump_accepts)
{
    const char *folder = corpus("paje");
    lines files =
        split_lines(output_of("awk -F'\\t' '$7 ~ /^yes/ {print $1}' %s/SOURCES.tsv", folder));
    cr_assert_geq(files.count, 22);
    ARRAY_EACH (file, files) {
        expect_same_dump(format("%s/%s", folder, *file), "");
        expect_same_dump(format("%s/%s", folder, *file), "-u");
    }
}

Test(oracle, fresh_recordings_of_each_pattern)
{
    static const char *const patterns[] = {"halo",        "ring",      "pipeline",
                                           "collectives", "straggler", "master"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        output_of("STEPS=run $SOURCE/scripts/make-trace %s 6 5 recorded", patterns[i]);
        expect_same_dump("recorded/run.paje", "");
        expect_same_dump("recorded/run.paje", "-u -l 9");
    }
}
