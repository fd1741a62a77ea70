/* What "healthy" and a blamed rank may never be said of. */
#include "support/sample.h"

#include <stdio.h>

SUITE(health);

static double figure_of(const char *arguments, const char *key)
{
    return strtod(output_of("ranklane diagnose --json %s | jq .%s", arguments, key), NULL);
}

static bool is_healthy(const char *trace)
{
    return strstr(output_of("ranklane diagnose --json %s", trace), "\"health\": \"healthy\"");
}

/* Any number of ranks has more work, in some steps or all. Neighbours exchange messages of one
 * size. */
static void write_random_program(void)
{
    struct buffer out = {0};
    int ranks = 2 + random_below(11);
    int loaded = random_below(2) * random_below(ranks);
    int extra = 1 << random_below(10);
    int period = 1 + random_below(3);
    int bytes = 1 << random_below(24);
    bool reduces = random_below(2);
    for (int rank = 0; rank < ranks; rank++) {
        for (int step = 0; step < 12; step++) {
            bool is_loaded = (rank + step * (period - 1)) % ranks < loaded;
            buffer_printf(&out, "%d compute %d\n", rank, 100000 * (100 + is_loaded * extra));
            buffer_printf(&out, "%d irecv %d 0 %d 6\n%d send %d 0 %d 6\n%d waitall 1\n", rank,
                          (rank + ranks - 1) % ranks, bytes, rank, (rank + 1) % ranks, bytes, rank);
            if (reduces)
                buffer_printf(&out, "%d allreduce 1 0 0\n", rank);
        }
    }
    write_file("program", buffer_text(&out));
    buffer_free(&out);
}

Test(health, no_run_is_healthy_that_a_general_remedy_would_shorten_by_a_tenth)
{
    const char *changes[] = {"balance", "overlap", "network:0"};
    int healthy = 0;
    const int runs = 60;
    for (int seed = 0; seed < runs; seed++) {
        random_seed(seed);
        write_random_program();
        if (!is_healthy("program"))
            continue;
        healthy++;
        double elapsed = figure_of("program", "elapsed");
        for (size_t i = 0; i < COUNT_OF(changes); i++)
            cr_assert_geq(figure_of(format("program --what-if %s", changes[i]), "elapsed"),
                          0.9 * elapsed, "seed %d, %s", seed, changes[i]);
    }
    cr_assert(healthy > runs / 6 && healthy < runs * 5 / 6, "%d are healthy", healthy);
    cr_assert_not(is_healthy(MISREAD "most-ranks-slow.txt"));
}

static void flip_bit(const char *path, long byte, int bit)
{
    FILE *file = fopen(path, "r+");
    cr_assert(file && fseek(file, byte, SEEK_SET) == 0);
    int old = fgetc(file);
    cr_assert(old != EOF && fseek(file, byte, SEEK_SET) == 0);
    cr_assert(fputc(old ^ (1 << bit), file) != EOF && fclose(file) == 0);
}

/* OTF2 has no checksum, so a flip that keeps the events in order cannot be noticed. */
Test(health, damage_that_was_noticed_blames_no_other_rank)
{
    const char *question = "[.health, (.findings | map(.ranks))]";
    const char *command = "ranklane diagnose --json run | jq -cj '%s'";
    output_of("cp -r $SOURCE/data/solver run; chmod -R u+w run");
    char *sound = output_of(command, question);
    flip_bit("run/traces/6.evt", 993, 5);
    expect_json("diagnose run", question, "[\"unsure\",[]]");
    flip_bit("run/traces/6.evt", 993, 5);
    random_seed(1);
    for (int i = 0; i < 150; i++) {
        char *path = format("run/traces/%d.evt", random_below(8));
        long byte = random_below(strtol(output_of("wc -c <%s", path), NULL, 10));
        int bit = random_below(8);
        flip_bit(path, byte, bit);
        struct result result = run(command, question);
        cr_assert(result.status == 1 || result.err[0] == '\0' || strstr(result.out, "unsure") ||
                      strcmp(result.out, sound) == 0,
                  "%s, byte %ld, bit %d gives %s after %s", path, byte, bit, result.out,
                  result.err);
        flip_bit(path, byte, bit);
    }
}
