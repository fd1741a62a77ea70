/* The report. libxml2 is the judge of what its elements are. */
#include "support/archive.h"
#include "support/lockstep.h"
#include "support/scenes.h"

SUITE(html);

static char *ask(const char *question)
{
    return output_of("xmllint --html --xpath '%s' report.html 2>/dev/null | tr -d '\\n'", question);
}

static void expect_self_contained(void)
{
    cr_assert_str_eq(
        ask("count(//script | //link | //iframe | //object | //embed | //img | //@src | "
            "//@*[starts-with(name(), \"on\")] | //@*[contains(name(), \"href\")]"
            "[not(starts-with(., \"#\") or starts-with(., \"data:\"))])"),
        "0");
    cr_assert_str_eq(run("grep -cE '@import|url\\([^#]' report.html").out, "0\n");
    cr_assert_lt(strlen(read_file("report.html")), 2000000);
}

Test(html, it_has_the_answer_that_diagnose_gives_and_commands_that_run)
{
    record_one_way_halo();
    output_of("ranklane export run -o report.html");
    expect_self_contained();
    char *answer = ask("string(//div[@class=\"answer\"])");
    expect_has(answer, output_of("ranklane diagnose run --json | jq -j .verdict"));
    expect_has(answer, "rank-0 computes 1.3 times as long");
    expect_has(ask("string(//body)"), "MPI_Wait");
    cr_assert_geq(strtol(ask("count(//svg)"), NULL, 10), 2);
    lines commands =
        split_lines(output_of("sed -n 's/.*<pre>ranklane \\(.*\\)<.pre>/\\1/p' *.html"));
    cr_assert_geq(commands.count, 3);
    ARRAY_EACH (command, commands)
        output_of("cd / && ranklane %s %s", **command == '/' ? "render" : "", *command);
}

Test(html, source_lines_go_in_only_from_the_folders_that_are_named)
{
    record_one_way_halo();
    output_of("mkdir other linked; ln -s ../code/one_way_halo.c linked");
    const char *options[] = {"", "--source other", "--source linked", "--source code"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        output_of("ranklane export run --force -o report.html %s", options[i]);
        cr_assert_eq(strstr(ask("string(//body)"), "MPI_Wait(&request") != NULL, i == 3, "%s",
                     options[i]);
    }
}

Test(html, hostile_names_stay_text)
{
    const char *name = "<script>alert(1)\"'><img src=x onerror=y>&amp]]>";
    char *events = "";
    for (int rank = 0; rank < 2; rank++)
        events = format("%s%d 0 enter %s; %d %d enter MPI_Barrier; %d 9 collective 0 -1; "
                        "%d 9 leave MPI_Barrier; %d 9 leave %s;",
                        events, rank, name, rank, 1 + 7 * rank, rank, rank, rank, name);
    write_archive(2, events);
    write_file(format("%s.c", name), "1\n2\n3\n4\n5\n6\n</pre><script>line</script>\n");
    output_of("mv archive '<img src=a>'; ranklane export '<img src=a>' --source . -o report.html");
    expect_self_contained();
    expect_has(ask("string(//body)"), name);
    expect_has(ask("string(//body)"), "</pre><script>line</script>");
    expect_has(ask("string(//title)"), "<img src=a>");
}

static int scattered(int rank, int iteration)
{
    return 100 + (rank * 7919 + iteration * 104729 + rank * iteration * 31) % 900;
}

Test(html, a_run_of_many_ranks_and_a_pair_of_them_stay_small)
{
    lockstep_load((struct lockstep){1000, 300, scattered});
    output_of("ranklane export trace.paje -o report.html");
    expect_self_contained();
    output_of("ranklane compare trace.paje trace.paje --force -o report.html");
    expect_self_contained();
}

/* 60 iterations of 1 ms, and ten of them 1 ms longer. */
Test(html, a_pair_tells_what_changed)
{
    lockstep_load((struct lockstep){4, 60, lockstep_slow_phase});
    output_of("mv trace.paje before.paje");
    lockstep_load((struct lockstep){4, 60, lockstep_even});
    output_of("ranklane compare before.paje trace.paje -o report.html");
    expect_self_contained();
    expect_has(ask("string(//div[@class=\"answer\"])"), "14");
    expect_has(ask("string(//body)"), "rank-2");
}
