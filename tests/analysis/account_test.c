/* Seeded properties of the account and the verdict, on runs whose times follow from arithmetic. */
#include "support/calls.h"
#include "support/random_replay.h"

#include <math.h>

SUITE(account);

enum { WIDEST_RUN = 12, STEPS = 16, PARTS = 2, CALL_US = 10 };

/* In each step, every rank computes before an Allreduce and again before an Alltoall. */
struct program {
    int ranks;
    int work[WIDEST_RUN][STEPS][PARTS]; /* in microseconds */
};

/* What must not change the verdict. */
struct disguise {
    int rotation; /* of the ranks' numbers */
    int scale;
    int init_us;
};

static const struct disguise undisguised = {.scale = 1};

static int longest_of(const struct program *p, int step, int part)
{
    int longest = 0;
    for (int rank = 0; rank < p->ranks; rank++)
        longest = MAX(longest, p->work[rank][step][part]);
    return longest;
}

static const struct diagnosis *diagnose(const struct trace *trace)
{
    struct run *run = kept_run_of(trace, "trace.paje");
    cr_assert(run_need(run, RUN_DIAGNOSIS, (struct progress){0}));
    return run->analysis.diagnosis;
}

static const struct diagnosis *diagnose_program(const struct program *p, struct disguise how)
{
    struct buffer text = {0};
    for (int rank = 0; rank < p->ranks; rank++) {
        int number = (rank + how.rotation) % p->ranks;
        long now = how.init_us;
        buffer_printf(&text, "push 0 S r%d PMPI_Init\npop %lde-6 S r%d\n", number, now, number);
        for (int i = 0; i < STEPS * PARTS; i++) {
            buffer_printf(&text, "push %lde-6 S r%d %s\n",
                          now + (long)how.scale * p->work[rank][i / PARTS][i % PARTS], number,
                          i % PARTS == 0 ? "PMPI_Allreduce" : "PMPI_Alltoall");
            now += (long)how.scale * (longest_of(p, i / PARTS, i % PARTS) + CALL_US);
            buffer_printf(&text, "pop %lde-6 S r%d\n", now, number);
        }
        buffer_printf(&text, "push %lde-6 S r%d PMPI_Finalize\npop %lde-6 S r%d\n", now, number,
                      now + 7, number);
    }
    return diagnose(load_records(p->ranks, keep(text.at, memory_free)));
}

/* With jitter of up to 2%, and the first `loaded` ranks twice as busy in one part. */
static struct program program_with(int ranks, int loaded)
{
    struct program p = {.ranks = ranks};
    int loaded_part = random_below(PARTS);
    for (int rank = 0; rank < ranks; rank++)
        for (int i = 0; i < STEPS * PARTS; i++)
            p.work[rank][i / PARTS][i % PARTS] =
                (rank < loaded && i % PARTS == loaded_part ? 2 : 1) * (1000 + random_below(20));
    return p;
}

/* It is healthy, or has loaded ranks, a stall or a load that moves. */
static struct program random_program(void)
{
    int ranks = 2 + random_below(WIDEST_RUN - 1);
    int sort = random_below(4);
    struct program p = program_with(ranks, sort == 0 ? 1 + random_below(ranks - 1) : 0);
    if (sort == 1)
        p.work[random_below(ranks)][random_below(STEPS)][0] *= 9;
    for (int step = 0; sort == 2 && step < STEPS; step++)
        p.work[step % ranks][step][1] *= 3;
    return p;
}

static void expect_sum(const struct diagnosis *d, int seed)
{
    double sum = 0;
    for (enum account_line line = 0; line < LINES; line++) {
        cr_assert_geq(d->account.lines[line], -1, "seed %d, %s", seed, line_names[line].key);
        sum += d->account.lines[line];
    }
    cr_assert_float_eq(sum, (double)span_length(d->span), 1, "seed %d", seed);
}

Test(account, its_lines_agree_with_arithmetic)
{
    for (int seed = 0; seed < 30; seed++) {
        random_seed(seed);
        struct program p = random_program();
        double expected[LINES] = {
            [LINE_TRANSFER] = STEPS * PARTS * CALL_US, [LINE_START_UP] = 500, [LINE_SHUT_DOWN] = 7};
        for (int i = 0; i < STEPS * PARTS; i++) {
            int step = i / PARTS;
            double mean = 0;
            for (int rank = 0; rank < p.ranks; rank++)
                mean += (double)p.work[rank][step][i % PARTS] / p.ranks;
            expected[LINE_COMPUTING] += mean;
            expected[LINE_IMBALANCE] += longest_of(&p, i / PARTS, i % PARTS) - mean;
        }
        const struct diagnosis *d = diagnose_program(&p, (struct disguise){0, 1, 500});
        for (enum account_line line = 0; line < LINES; line++)
            cr_assert_float_eq(d->account.lines[line] / 1000, expected[line], 0.01,
                               "seed %d: %s is %g", seed, line_names[line].key,
                               d->account.lines[line]);
    }
}

Test(account, it_adds_up_for_any_program_and_window)
{
    for (int seed = 0; seed < 30; seed++) {
        random_seed(seed);
        write_random_actions(2 + random_below(6));
        const struct diagnosis *whole = diagnose(load_file("index.txt"));
        struct span part =
            span_parts(whole->span, (size_t)random_below(4), 4 + (size_t)random_below(4), 8);
        const struct selection *window = select_from(
            whole->waits->trace, format("from:%s to:%s", time_format_seconds(part.from).text,
                                        time_format_seconds(part.to).text));
        struct diagnosis *d = diagnosis_new(whole->waits, window, (struct progress){0});
        expect_sum(whole, seed);
        expect_sum(d, seed);
        diagnosis_free(d);
    }
}

/* Its health, and each finding's kind, ranks as they were numbered at first, and share of gain. */
static char *verdict_of(const struct program *p, struct disguise how)
{
    const struct diagnosis *d = diagnose_program(p, how);
    char *verdict =
        format("%s, %u steps", health_name(d->health), d->waits->facts->iterations.count);
    ARRAY_EACH (finding, d->findings) {
        unsigned ranks = 0;
        ARRAY_EACH (lane, finding->culprits)
            ranks |=
                1U << (trace_container(d->waits->trace, *lane)->rank + p->ranks - how.rotation) %
                          p->ranks;
        verdict = format("%s; %s %#x %.2f", verdict, finding_names[finding->kind].key, ranks,
                         diagnosis_gain_share(d, finding, finding->gain));
    }
    return verdict;
}

Test(account, the_verdict_does_not_change_with_numbers_units_or_start_up)
{
    int healthy = 0;
    for (int seed = 0; seed < 24; seed++) {
        random_seed(seed);
        struct program p = random_program();
        const struct disguise disguises[] = {
            {1 + random_below(p.ranks - 1), 1, 0}, {0, 1000, 0}, {0, 1, 9000000}};
        char *plain = verdict_of(&p, undisguised);
        healthy += strstr(plain, "healthy") != NULL;
        for (size_t i = 0; i < COUNT_OF(disguises); i++)
            cr_assert_str_eq(verdict_of(&p, disguises[i]), plain,
                             "seed %d, disguise %zu: %s, not %s", seed, i,
                             verdict_of(&p, disguises[i]), plain);
    }
    cr_assert(healthy > 0 && healthy < 12, "%d are healthy", healthy);
}

/* A step takes 3 ms, and would take 2 ms and the loaded ranks' share of a third. */
Test(account, a_fault_is_found_whether_one_rank_has_it_or_all_but_one)
{
    for (int ranks = 2; ranks <= WIDEST_RUN; ranks += 2) {
        for (int loaded = 1; loaded < ranks; loaded++) {
            random_seed(ranks + loaded);
            struct program p = program_with(ranks, loaded);
            const struct diagnosis *d = diagnose_program(&p, undisguised);
            expect_has(verdict_of(&p, undisguised),
                       format("faults, %d steps; imbalance %#x ", STEPS, (1U << loaded) - 1));
            cr_assert_eq(d->findings.count, 1);
            cr_assert_float_eq(diagnosis_gain_share(d, d->findings.at, d->findings.at[0].gain),
                               (1 - (double)loaded / ranks) / 3, 0.01, "%d of %d", loaded, ranks);
        }
    }
}
