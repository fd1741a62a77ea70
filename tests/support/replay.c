#include "support/replay.h"

#include <stdlib.h>

void expect_end_within(const char *arguments, double seconds, double tolerance)
{
    char *end =
        output_of("set -o pipefail; ranklane info --json %s | sed -n 's/.*\"end\"://p'", arguments);
    cr_expect_leq(fabs(strtod(end, NULL) - seconds), tolerance, "%s ends at%s not at %.9f",
                  arguments, end, seconds);
}

void expect_end_as_in_smpirun(int ranks, const char *settings)
{
    char *log =
        run("TMPDIR=. smpirun -np %d -platform p.xml -replay index --cfg=network/optim:Full %s "
            "--log=smpi_replay.fmt:%%.12r%%e%%m%%n",
            ranks, settings)
            .err;
    const char *line = strstr(log, " Simulation time");
    cr_assert_not_null(line, "smpirun fails with %s on %s:\n%s", settings, read_file("p.xml"), log);
    while (line > log && line[-1] != '\n')
        line--;
    expect_end_within(format("index --platform p.xml %s", settings), strtod(line, NULL),
                      ONE_NANOSECOND);
}

void write_platform(const char *elements)
{
    write_file(
        "p.xml",
        format(
            "<?xml version='1.0'?><!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
            "<platform version='4.1'>%s</platform>\n",
            elements));
}
