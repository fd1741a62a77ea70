/* The keys that need the program around the viewer: y, r and R. */
#include "support/paje.h"

SUITE(reload);

/* All but the last line, which has the command. */
static void expect_reopened(const char *trace, const char *keys)
{
    const char *render = "ranklane render --size 400x30 --color always";
    output_of("rm -rf \"it's a trace\"; cp -r $SOURCE/data/%s \"it's a trace\"", trace);
    char *last =
        output_of("ranklane render --size 400x30 \"it's a trace\" --keys '%s y' | tail -n 1", keys);
    const char *command = strstr(last, "ranklane ");
    cr_assert(command, "%s", last);
    last[strlen(last) - 1] = '\0';
    cr_assert_str_eq(output_of("%s %s | head -n -1", render, command + strlen("ranklane ")),
                     output_of("%s \"it's a trace\" --keys '%s' | head -n -1", render, keys), "%s",
                     keys);
}

Test(reload, the_copied_command_reopens_the_whole_view)
{
    expect_reopened("halo.paje", "f rank:2-3 Space send|wait Enter g 1ms Enter [ g 2ms Enter ]");
    expect_reopened("halo.paje", "+ + L j j . . M a Enter");
    expect_reopened("two-faults.paje", "s s S S S + j");
    expect_reopened("two-faults.paje", "c +");
    expect_reopened("two-faults.paje", "d");
    expect_reopened("solver", "j x I");
    expect_reopened("solver", "Tab b b");
    expect_reopened("halo.paje", "Tab b s");
    expect_reopened("halo.paje", "Tab Tab b");
    expect_has(output_of("ranklane render $SOURCE/data/halo.paje --size 400x24 --keys 'Tab y'"),
               "panel:profile");
    cr_assert_eq(run("ranklane render $SOURCE/data/halo.paje --view zoom:1").status, 2);
}

Test(reload, reloading_keeps_the_view)
{
    const char *render = "ranklane render $SOURCE/data/halo.paje --keys 'f rank:1-5 Enter + + L j "
                         "j %s' | head -n -1";
    cr_assert_str_eq(output_of(render, "r"), output_of(render, ""));
    expect_has(output_of("cat $SOURCE/data/halo.paje | ranklane render --keys r"), "Not reloaded");
}

static char *run_time(const char *options)
{
    lines header = split_lines(output_of(
        "ranklane render a %s | sed -n '1s/.* · \\([0-9.]* [mu]\\?s\\).*/\\1/p'", options));
    cr_assert_eq(header.count, 1);
    return header.at[0];
}

Test(reload, a_rerun_opens_beside_the_first_run)
{
    output_of("for rank in {0..7}; do echo $rank bcast 1000000 0 6; done >a");
    char *before = run_time("");
    char *after = run_time("--cfg=smpi/bcast:flattree");
    cr_assert_str_neq(before, after);
    expect_has(output_of("ranklane render a --keys 'R C-u smpi/bcast:flattree Enter'"),
               format("Simulated: %s in place of %s", after, before));
    char *refused = output_of("ranklane render a --keys 'R C-u smpi/bcast:guess Enter'");
    expect_has(refused, "binomial_tree");
    expect_has(refused, before);
}
