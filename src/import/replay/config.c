#include "import/replay/config.h"

#include "base/array.h"
#include "base/buffer.h"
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
    {"network/model", CHOICE, AT(model), "SMPI CM02 LV08"},
    {"network/TCP-gamma", NUMBER, AT(tcp_gamma), NULL},
    {"network/weight-S", NUMBER, AT(weight_s), NULL},
    {"network/crosstraffic", SWITCH, AT(cross_traffic), NULL},
    {"network/loopback-bw", POSITIVE, AT(loopback_bandwidth), NULL},
    {"network/loopback-lat", NUMBER, AT(loopback_latency), NULL},
    {"smpi/lat-factor", FACTORS, AT(latency_factors), NULL},
    {"smpi/bw-factor", FACTORS, AT(bandwidth_factors), NULL},
    {"smpi/send-is-detached-thresh", NUMBER, AT(detached_below), NULL},
    {"smpi/async-small-thresh", NUMBER, AT(async_below), NULL},
    {"smpi/os", OVERHEADS, AT(send_overhead), NULL},
    {"smpi/ois", OVERHEADS, AT(isend_overhead), NULL},
    {"smpi/or", OVERHEADS, AT(receive_overhead), NULL},
    {"smpi/test", NUMBER, AT(test_seconds), NULL},
    {"smpi/iprobe", POSITIVE, AT(probe_seconds), NULL},
    {"smpi/finalization-barrier", SWITCH, AT(final_barrier), NULL},
    {"smpi/bcast", CHOICE, AT(bcast), "default binomial_tree flattree scatter_rdb_allgather"},
    {"smpi/reduce", CHOICE, AT(reduce), "default binomial flat_tree"},
    {"smpi/allreduce", CHOICE, AT(allreduce), "default redbcast rdb lr"},
    {"smpi/allgather", CHOICE, AT(allgather), "default ring rdb bruck"},
    {"smpi/alltoall", CHOICE, AT(alltoall), "default basic_linear ring pair bruck"},
    /* These steer how SimGrid computes, not what a replay takes. Some are whole families. */
    {"network/optim", NO_EFFECT, 0, NULL},
    {"cpu/optim", NO_EFFECT, 0, NULL},
    {"host/model", NO_EFFECT, 0, NULL},
    {"maxmin/precision", NO_EFFECT, 0, NULL},
    {"surf/precision", NO_EFFECT, 0, NULL},
    {"smpi/host-speed", NO_EFFECT, 0, NULL},
    {"smpi/simulate-computation", NO_EFFECT, 0, NULL},
    {"smpi/privatization", NO_EFFECT, 0, NULL},
    {"contexts/", NO_EFFECT, 0, NULL},
    {"tracing/", NO_EFFECT, 0, NULL},
    {"path", NO_EFFECT, 0, NULL},
};

static const struct {
    double latency_factor, bandwidth_factor, weight_s;
} models[] = {
    [MODEL_SMPI] = {1, 1, 8775}, [MODEL_CM02] = {1, 1, 0}, [MODEL_LV08] = {13.01, 0.97, 20537}};

struct config config_default(void)
{
    static const double calibration[][3] = {
        {65472, 11.6436, 0.940694}, {15424, 3.48845, 0.697866}, {9376, 2.59299, 0.58729},
        {5776, 2.18796, 1.08739},   {3484, 1.88101, 0.77493},   {1426, 1.61075, 0.608902},
        {732, 1.9503, 0.341987},    {257, 1.95341, 0.338112},   {0, 2.01467, 0.812084}};
    struct config config = {.tcp_gamma = 4194304,
                            .weight_s = -1,
                            .loopback_bandwidth = 1e10,
                            .detached_below = 65536,
                            .test_seconds = 1e-4,
                            .probe_seconds = 1e-4,
                            .cross_traffic = true};
    for (size_t i = 0; i < COUNT_OF(calibration); i++) {
        config.latency_factors.rows[i] =
            (struct table_row){calibration[i][0], calibration[i][1], 0};
        config.bandwidth_factors.rows[i] =
            (struct table_row){calibration[i][0], calibration[i][2], 0};
    }
    config.latency_factors.count = config.bandwidth_factors.count = COUNT_OF(calibration);
    return config;
}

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

void config_make_instant(struct config *config)
{
    config->instant = true;
    config->send_overhead.count = config->isend_overhead.count = config->receive_overhead.count = 0;
}

/* The row with the largest threshold strictly below the size, or NULL. */
static const struct table_row *row_for(const struct table *table, double bytes)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->rows[i].threshold < bytes)
            return &table->rows[i];
    return NULL;
}

double config_latency_factor(const struct config *config, double bytes)
{
    const struct table_row *row = row_for(&config->latency_factors, bytes);
    return config->model == MODEL_SMPI && row ? row->value : models[config->model].latency_factor;
}

double config_bandwidth_factor(const struct config *config, double bytes)
{
    const struct table_row *row = row_for(&config->bandwidth_factors, bytes);
    return config->model == MODEL_SMPI && row ? row->value : models[config->model].bandwidth_factor;
}

double config_weight_s(const struct config *config)
{
    return config->weight_s >= 0 ? config->weight_s : models[config->model].weight_s;
}

double config_overhead(const struct table *table, double payload)
{
    if (table->count == 0)
        return 0;
    const struct table_row *row = row_for(table, payload);
    row = row ? row : &table->rows[table->count - 1];
    return row->value + row->per_byte * payload;
}
