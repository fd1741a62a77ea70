/* A run is read once, whatever is then asked of it. */
#include "support/support.h"

SUITE(workspace);

Test(workspace, predictions_and_comparisons_work_on_a_pipe)
{
    const char *commands[] = {"render --keys 'P' %s | grep -v input",
                              "render --keys 'C balance Enter' %s | grep -v input",
                              "compare --what-if balance --json %s | jq .elapsed"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char *piped =
            output_of("cat $SOURCE/data/straggler.paje | ranklane %s", format(commands[i], "-"));
        cr_assert(i == 2 || strstr(piped, "Predicted: "), "%s", piped);
        output_of("cp $SOURCE/data/straggler.paje 'standard input'");
        cr_assert_str_eq(piped, output_of("ranklane %s", format(commands[i], "'standard input'")));
    }
}

/* LeakSanitizer cannot run under strace. */
static char *bytes_read(const char *arguments)
{
    return output_of("ASAN_OPTIONS=detect_leaks=0 strace -f -y -o calls -e trace=read,pread64 "
                     "ranklane %s >/dev/null; "
                     "awk '/<[^>]*\\/data\\// {sum += $NF} END {print sum}' calls",
                     arguments);
}

#define REPLAY "$SOURCE/data/replay --platform $SOURCE/data/replay/platform.xml"

Test(workspace, no_file_is_read_twice)
{
    setenv("RANKLANE_THREADS", "1", 1);
    char *once = bytes_read("info $SOURCE/data/straggler.paje");
    cr_assert_gt(strtol(once, NULL, 10), 10000);
    cr_assert_str_eq(bytes_read("compare $SOURCE/data/straggler.paje --what-if balance"), once);
    cr_assert_str_eq(bytes_read("render $SOURCE/data/straggler.paje --keys 'P C balance Enter'"),
                     once);
    once = bytes_read("info " REPLAY);
    cr_assert_gt(strtol(once, NULL, 10), 1000);
    cr_assert_str_eq(bytes_read("compare " REPLAY " --try"), once);
}
