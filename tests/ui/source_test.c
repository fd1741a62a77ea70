/* The source panel and the editor. */
#include "support/archive.h"
#include "support/scenes.h"
#include "support/tmux.h"

SUITE(source);

static char *frame(const char *options, const char *keys)
{
    return output_of("ranklane render run --size 120x40 %s --keys '%s'", options, keys);
}

static char *picked_line(const char *keys)
{
    return output_of("ranklane render run --size 120x40 --keys '%s' | grep '^>'", keys);
}

Test(source, one_key_leads_to_the_line_from_a_finding_a_call_and_a_row_of_the_profile)
{
    record_one_way_halo();
    const char *ways[] = {"V", "d V", "s s s s s g 3ms Enter j V", "Tab b b j j V"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        expect_has(picked_line(ways[i]), " 15         MPI_Wait(&request");
        expect_has(picked_line(ways[i]), " 80.00 ms ");
    }
    expect_has(frame("", ""), "V source");
    expect_has(picked_line("V n"), " 28             swap(");
    expect_has(picked_line("V n"), " 80.00 ms ");
    expect_lacks(picked_line("V n n"), " 80.00 ms "); /* the first halo, where nobody waits */
    cr_assert_str_eq(frame("", "d V Esc"), frame("", "d"));
}

Test(source, a_file_that_moved_is_found_again)
{
    record_one_way_halo();
    output_of("mkdir tree; mv code tree");
    expect_has(frame("", "V"), "one_way_halo.c was not found.");
    expect_has(frame("", "V w tree Enter"), "MPI_Wait(&request");
    expect_has(frame("--source tree/code", "V"), "MPI_Wait(&request");
}

Test(source, a_recording_knows_a_change_by_the_text_and_an_archive_by_the_date)
{
    build_scenes("mpich");
    succeeded(run_job("2 ranklane record ./scenes straggle"));
    output_of("mkdir copy; cp $SOURCE/tests/programs/scenes.c copy; touch -d tomorrow copy/*; "
              "ranklane export run -o run.lanes; ranklane export run -o a.otf2");
    expect_lacks(frame("--source copy", "V"), "may have moved");
    expect_has(output_of("ranklane render a.otf2 --source copy --keys V"), "is newer than the");
    output_of("sed -i 1d copy/*; touch -d yesterday copy/*");
    expect_has(frame("--source copy", "V"), "has changed since the run");
    expect_has(output_of("ranklane render run.lanes --source copy --keys V"), "has changed since");
}

/* Its source is line 7 of NAME.c. */
static void write_function(const char *name)
{
    write_archive(1, format("0 0 enter %s; 0 1 leave %s", name, name));
}

static char *source_after(const char *command)
{
    return output_of("rm -rf f.c; %s; touch -ch -d 2001-01-01 f.c; "
                     "timeout 60 ranklane render archive --keys V | head -n -2",
                     command);
}

Test(source, only_regular_files_are_shown_and_only_as_text)
{
    write_function("f");
    expect_has(source_after("mkfifo f.c"), "f.c is not shown: ");
    expect_has(source_after("ln -s /dev/zero f.c"), "f.c is not shown: ");
    expect_has(source_after("mkdir f.c"), "f.c is not shown: ");
    expect_has(source_after("truncate -s 100G f.c"), "f.c is not shown: ");
    expect_has(source_after("printf 'a\\0b' >f.c"), "it holds no text");
    char *escapes = source_after("printf 'one\\e]0;title\\a\\xc2\\x9b\\xfftwo' >f.c");
    expect_has(escapes, "two");
    cr_assert_null(strpbrk(escapes, "\033\a\xff"));
    expect_lacks(escapes, "\xc2\x9b");
}

Test(source, a_file_looks_the_same_however_it_was_saved)
{
    write_function("f");
    char *clean = source_after("printf 'a\\n\\nb       c\\n' >f.c");
    expect_has(clean, " 3 b       c");
    cr_assert_str_eq(source_after("printf '\\xef\\xbb\\xbfa\\r\\n\\r\\nb\\tc' >f.c"), clean);
}

Test(source, the_editor_gets_the_line_and_the_file_as_they_are_and_gives_the_keys_back)
{
    write_function("-$(touch run) `touch run` 'x");
    write_file("-$(touch run) `touch run` 'x.c", "1\n2\n3\n4\n5\n6\nseventh\neighth\n");
    write_file("my editor", "#!/bin/sh\nprintf '<%s>' \"$@\" >arguments\n");
    write_file("settings", "unset VISUAL; export EDITOR='\"./my editor\" --wait'\n");
    output_of("chmod +x 'my editor'");
    start_shell();
    start_viewer(". settings; ranklane archive");
    send_keys("V E");
    await("cat arguments", ".c>");
    cr_assert_str_eq(read_file("arguments"),
                     format("<--wait><+7><%s/-$(touch run) `touch run` 'x.c>",
                            output_of("pwd -P | tr -d '\\n'")));
    cr_assert_neq(run("test -e run").status, 0);
    await(TMUX "display -p '#{alternate_on} #{keypad_cursor_flag}'", "1 1");
    send_keys("Down");
    await(TMUX "capture-pane -p | grep '^>'", "eighth");
    send_keys("q");
    expect_restored(0);
}

/* Three quarters of the time go into the function that the first of two lines calls. */
Test(source, samples_give_times_to_lines_that_make_no_mpi_call)
{
    if (run("(($(cat /proc/sys/kernel/perf_event_paranoid) <= 2))").status != 0)
        cr_skip_test("the kernel forbids sampling");
    build_scenes("mpich");
    succeeded(run_job("1 ranklane record ./scenes compute"));
    expect_has(picked_line("f op:^heavy$ Enter Tab V"), "WORK(heavy)");
    expect_has(picked_line("f op:^heavy$ Enter Tab V"), " ms ");
}
