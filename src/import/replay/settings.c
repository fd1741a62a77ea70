#include "import/replay/settings.h"

#include "base/array.h"
#include "base/decimal.h"
#include "base/numeric.h"

enum kind { NUMBER, POSITIVE, SWITCH, CHOICE, FACTORS, OVERHEADS, NO_EFFECT };

#define AT(member) offsetof(struct config, member)

static const struct setting {
    const char *key;
    enum kind kind;
    size_t offset;
    const char *names; /* in the order of the member's enum */
} settings[] = {
    {.key = "network/model", .kind = CHOICE, .offset = AT(model), .names = "SMPI CM02 LV08"},
    {.key = "network/TCP-gamma", .kind = NUMBER, .offset = AT(tcp_gamma)},
    {.key = "network/weight-S", .kind = NUMBER, .offset = AT(weight_s)},
    {.key = "network/crosstraffic", .kind = SWITCH, .offset = AT(cross_traffic)},
    {.key = "network/loopback-bw", .kind = POSITIVE, .offset = AT(loopback_bandwidth)},
    {.key = "network/loopback-lat", .kind = NUMBER, .offset = AT(loopback_latency)},
    {.key = "smpi/lat-factor", .kind = FACTORS, .offset = AT(latency_factors)},
    {.key = "smpi/bw-factor", .kind = FACTORS, .offset = AT(bandwidth_factors)},
    {.key = "smpi/send-is-detached-thresh", .kind = NUMBER, .offset = AT(detached_below)},
    {.key = "smpi/async-small-thresh", .kind = NUMBER, .offset = AT(async_below)},
    {.key = "smpi/os", .kind = OVERHEADS, .offset = AT(send_overhead)},
    {.key = "smpi/ois", .kind = OVERHEADS, .offset = AT(isend_overhead)},
    {.key = "smpi/or", .kind = OVERHEADS, .offset = AT(receive_overhead)},
    {.key = "smpi/test", .kind = NUMBER, .offset = AT(test_seconds)},
    {.key = "smpi/iprobe", .kind = POSITIVE, .offset = AT(probe_seconds)},
    {.key = "smpi/finalization-barrier", .kind = SWITCH, .offset = AT(final_barrier)},
    {.key = "smpi/bcast",
     .kind = CHOICE,
     .offset = AT(bcast),
     .names = "default binomial_tree flattree scatter_rdb_allgather"},
    {.key = "smpi/reduce",
     .kind = CHOICE,
     .offset = AT(reduce),
     .names = "default binomial flat_tree"},
    {.key = "smpi/allreduce",
     .kind = CHOICE,
     .offset = AT(allreduce),
     .names = "default redbcast rdb lr"},
    {.key = "smpi/allgather",
     .kind = CHOICE,
     .offset = AT(allgather),
     .names = "default ring rdb bruck"},
    {.key = "smpi/alltoall",
     .kind = CHOICE,
     .offset = AT(alltoall),
     .names = "default basic_linear ring pair bruck"},
    /* These steer how SimGrid computes, not what a replay takes. Some are whole families. */
    {.key = "network/optim", .kind = NO_EFFECT},
    {.key = "cpu/optim", .kind = NO_EFFECT},
    {.key = "host/model", .kind = NO_EFFECT},
    {.key = "maxmin/precision", .kind = NO_EFFECT},
    {.key = "surf/precision", .kind = NO_EFFECT},
    {.key = "smpi/host-speed", .kind = NO_EFFECT},
    {.key = "smpi/simulate-computation", .kind = NO_EFFECT},
    {.key = "smpi/privatization", .kind = NO_EFFECT},
    {.key = "contexts/", .kind = NO_EFFECT},
    {.key = "tracing/", .kind = NO_EFFECT},
    {.key = "path", .kind = NO_EFFECT},
};

static bool parse_number(struct slice text, bool positive, double *number)
{
    return decimal_parse_real(slice_trimmed(text), number) &&
           (positive ? *number > 0 : *number >= 0);
}

/* The place of a word among those separated by blanks. */
static bool parse_choice(struct slice text, const char *names, int *index)
{
    struct slice rest = slice_of(names);
    for (int i = 0; rest.length > 0; i++) {
        struct slice name = slice_take_until(&rest, ' ');
        if (name.length == text.length && strncasecmp(name.at, text.at, text.length) == 0) {
            *index = i;
            return true;
        }
    }
    return false;
}

static bool parse_switch(struct slice text, bool *on)
{
    int index = 0;
    bool known = parse_choice(text, "no yes 0 1 off on false true", &index);
    *on = index % 2;
    return known;
}

static int compare_rows(const void *left, const void *right)
{
    const struct table_row *a = left;
    const struct table_row *b = right;
    return COMPARE(b->threshold, a->threshold);
}

static bool parse_table(struct slice text, bool overheads, struct table *table)
{
    for (table->count = 0; slice_trimmed(text).length > 0; table->count++) {
        struct slice fields = slice_take_until(&text, ';');
        struct table_row row = {0};
        if (table->count == MOST_ROWS ||
            !parse_number(slice_take_until(&fields, ':'), false, &row.threshold) ||
            !parse_number(overheads ? slice_take_until(&fields, ':') : fields, !overheads,
                          &row.value) ||
            (overheads && !parse_number(fields, false, &row.per_byte)))
            return false;
        table->rows[table->count] = row;
    }
    qsort(table->rows, table->count, sizeof *table->rows, compare_rows);
    return table->count > 0;
}

static bool parse_value(const struct setting *setting, struct slice text, void *member)
{
    switch (setting->kind) {
    case NUMBER:
    case POSITIVE:
        return parse_number(text, setting->kind == POSITIVE, member);
    case SWITCH:
        return parse_switch(text, member);
    case CHOICE:
        return parse_choice(text, setting->names, member);
    case FACTORS:
    case OVERHEADS:
        return parse_table(text, setting->kind == OVERHEADS, member);
    default:
        return true;
    }
}

static const struct setting *find(struct slice key)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (slice_is(key, settings[i].key) ||
            (strchr(settings[i].key, '\0')[-1] == '/' && slice_skip(&key, settings[i].key)))
            return &settings[i];
    return NULL;
}

bool config_knows(struct slice key)
{
    return find(key) != NULL;
}

static bool refuse_key(struct slice key, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (key.length > 0 && slice_is(key, basename(settings[i].key)))
            return error_set(err, "unknown key '%.*s'; did you mean %s?", SLICE_QUOTED(key),
                             settings[i].key);
    struct buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(settings) && settings[i].kind != NO_EFFECT; i++)
        buffer_printf(&known, " %s", settings[i].key);
    error_set(err, "unknown key '%.*s'; the known ones are%s", SLICE_QUOTED(key),
              buffer_text(&known));
    buffer_free(&known);
    return false;
}

bool config_set(struct config *config, struct slice key, struct slice value, struct error *err)
{
    static const char *const expected[] = {
        [NUMBER] = "a number, 0 or more",
        [POSITIVE] = "a number above 0",
        [SWITCH] = "yes or no",
        [CHOICE] = "one of ",
        [FACTORS] = "up to 32 rows BYTES:FACTOR joined by ;",
        [OVERHEADS] = "up to 32 rows BYTES:SECONDS:SECONDS_PER_BYTE joined by ;"};
    const struct setting *setting = find(slice_trimmed(key));
    if (!setting)
        return refuse_key(key, err);
    return parse_value(setting, slice_trimmed(value), (char *)config + setting->offset) ||
           error_set(err, "%s takes %s%s, not '%.*s'", setting->key, expected[setting->kind],
                     setting->names ? setting->names : "", SLICE_QUOTED(value));
}

bool config_apply(struct config *config, const char *setting, struct error *err)
{
    struct slice value = slice_of(setting);
    if (!strchr(setting, ':'))
        return error_set(err, "expected KEY:VALUE, found '%.*s'", SLICE_QUOTED(value));
    struct slice key = slice_take_until(&value, ':');
    return config_set(config, key, value, err);
}

bool config_check(const char *setting, struct error *err)
{
    struct config trial = config_default();
    return config_apply(&trial, setting, err);
}
