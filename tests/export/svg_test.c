/* Figures, read back with xmllint. */
#include "support/screen.h"

#include <math.h>

SUITE(svg);

#define GROUP(id) "//*[@id=\"" id "\"]/*"

static char *ask(const char *xpath)
{
    return output_of("xmllint --xpath '%s' out.svg | tr '\\n' ' '", xpath);
}

static double number(const char *xpath)
{
    return strtod(ask(format("number(%s)", xpath)), NULL);
}

Test(svg, a_figure_has_labels_an_axis_a_legend_and_arrows_in_their_places)
{
    load_records(2,
                 "set 0 S r0 computing\nset 3 S r0 PMPI_Send\nsend 3 L 0 m r0 k 8\nreset 4 S r0\n"
                 "set 0 S r1 PMPI_Recv\nrecv 4 L 0 m r1 k\nreset 4 S r1\n");
    output_of("ranklane export trace.paje -o out.svg");
    cr_assert_str_eq(ask(GROUP("labels") "/text()"), "rank-0 rank-1 ");
    cr_assert_str_eq(ask(GROUP("legend") "/text()"), "Recv computing Send waiting ");
    expect_has(ask(GROUP("axis") "/text()"), "3.5 4.0 Time (s)");
    double left = number(GROUP("lanes") "[3]/@x");
    double width = number(GROUP("lanes") "[3]/@width");
    cr_assert_float_eq(number(GROUP("lanes") "[1]/@width"), 0.75 * width, 0.1);
    cr_assert_float_eq(number(GROUP("arrows") "/@x1"), left + 0.75 * width, 0.1);
    cr_assert_float_eq(number(GROUP("arrows") "/@x2"), left + width, 0.1);
    cr_assert_gt(number(GROUP("arrows") "/@y2"), number(GROUP("arrows") "/@y1"));
}

Test(svg, its_size_is_bounded_and_it_says_what_it_left_out)
{
    struct buffer text = {0};
    for (int step = 0; step < 1000; step++)
        for (int rank = 0; rank < 256; rank++)
            buffer_printf(&text, "set %d S r%d %c\n", step, rank, 'a' + step % 3);
    for (int i = 0; i < 1000; i++)
        buffer_printf(&text, "send 1000 L 0 m r0 k 8\nrecv 1000 L 0 m r9 k\n");
    load_records(256, keep(text.at, memory_free));
    output_of("ranklane export trace.paje -o out.svg");
    cr_assert_leq(number("count(" GROUP("lanes") ")"), 50000);
    expect_has(ask(GROUP("note") "/text()"), "main state of 2 lanes. 1,000 messages are not drawn");
}

Test(svg, options_choose_the_size_the_arrows_and_the_critical_path)
{
    const char *command = "ranklane export $SOURCE/data/pipeline.paje -o out.svg --force %s";
    output_of(command, "");
    double messages = (double)trace_link_count(load_file(SOURCE_DIR "/data/pipeline.paje"));
    cr_assert_eq(number("count(" GROUP("arrows") ")"), messages);
    expect_lacks(ask(GROUP("legend") "/text()"), "critical path");
    output_of(command, "--width 500 --font-size 20 --arrows none --critical-path");
    cr_assert_eq(number("/*/@width"), 500);
    double scale = 500 / number("substring-before(substring(/*/@viewBox, 5), \" \")");
    cr_assert_float_eq(scale * number("/*/@font-size"), 20, 0.1);
    cr_assert_eq(number("count(" GROUP("arrows") ")"), 0);
    expect_has(ask(GROUP("legend") "/text()"), "critical path");
    cr_assert_eq(run(command, "--width 0").status, 2);
    cr_assert_eq(run("ranklane export $SOURCE/data/pipeline.paje -o out.csv --width 500").status,
                 2);
}

Test(svg, names_stay_text)
{
    load_records(0, "create 0 a P 0 <script>&x;\nset 0 S a ]]>\x01\xef\xbf\xbf\nreset 1 S a\n");
    output_of("ranklane export trace.paje -o out.svg");
    cr_assert_str_eq(ask("string(" GROUP("labels") ")"), "<script>&x; ");
    expect_has(ask("string(" GROUP("legend") "[2])"), "]]>\\x01");
}

Test(svg, every_public_trace_gives_a_well_formed_figure)
{
    output_of("here=$PWD; cd %s && tail -n +2 SOURCES.tsv | while read -r file _; do "
              "ranklane export $file -o $here/out.svg --force && xmllint --noout $here/out.svg && "
              "! grep -E '\"[^\"]*(nan|inf)' $here/out.svg || exit; done; test -s $here/out.svg",
              corpus("paje"));
}

Test(svg, the_prompt_saves_figures_and_trace_events_as_the_command_does)
{
    struct screen *screen = screen_open(load_file(SOURCE_DIR "/data/pipeline.paje"), 80, 24);
    press(screen, "f rank:1-3 Enter e C-u viewer.svg Enter e C-u viewer.json.gz Enter");
    output_of("ranklane export $SOURCE/data/pipeline.paje --rank 1-3 --format svg -o - | cmp - "
              "viewer.svg");
    output_of("ranklane export $SOURCE/data/pipeline.paje --rank 1-3 --format json -o - | cmp - "
              "<(gzip -dc viewer.json.gz)");
}
