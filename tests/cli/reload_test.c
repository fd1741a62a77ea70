/* The keys that need the program around the viewer: y, r and R. */
#include "support/paje.h"

SUITE(reload);

Test(reload, the_copied_command_reopens_the_window_and_the_filter)
{
    output_of("cp $SOURCE/data/halo.paje \"it's a trace\"");
    lines screen =
        split_lines(output_of("ranklane render \"it's a trace\" --size 300x20 --keys 'f rank:2-3 "
                              "Space send|wait Enter g 1ms Enter [ g 2ms Enter ] y'"));
    const char *command = strstr(ARRAY_LAST(screen), "ranklane ");
    cr_assert(command, "%s", ARRAY_LAST(screen));
    cr_assert_str_eq(output_of("ranklane dump %s", command + strlen("ranklane ")),
                     output_of("ranklane dump $SOURCE/data/halo.paje --rank 2-3 --op 'send|wait' "
                               "--from 1ms --to 2ms"));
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

Test(reload, a_rerun_shows_the_new_time_beside_the_old)
{
    output_of("for rank in {0..7}; do echo $rank bcast 1000000 0 6; done >a");
    char *before = run_time("");
    char *after = run_time("--cfg=smpi/bcast:flattree");
    cr_assert_str_neq(before, after);
    expect_has(output_of("ranklane render a --keys 'R C-u smpi/bcast:flattree Enter'"),
               format("takes %s; it took %s", after, before));
    char *refused = output_of("ranklane render a --keys 'R C-u smpi/bcast:guess Enter'");
    expect_has(refused, "binomial_tree");
    expect_has(refused, before);
}
