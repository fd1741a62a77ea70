#include "simulate/config.h"

#include "base/array.h"

static const struct {
    double latency_factor, bandwidth_factor, weight_s;
} models[] = {
    [MODEL_SMPI] = {.latency_factor = 1, .bandwidth_factor = 1, .weight_s = 8775},
    [MODEL_CM02] = {.latency_factor = 1, .bandwidth_factor = 1, .weight_s = 0},
    [MODEL_LV08] = {.latency_factor = 13.01, .bandwidth_factor = 0.97, .weight_s = 20537},
};

struct config config_default(void)
{
    /* SMPI's own, by the size above which each row applies. */
    static const struct {
        double above, latency, bandwidth;
    } calibration[] = {
        {.above = 65472, .latency = 11.6436, .bandwidth = 0.940694},
        {.above = 15424, .latency = 3.48845, .bandwidth = 0.697866},
        {.above = 9376, .latency = 2.59299, .bandwidth = 0.58729},
        {.above = 5776, .latency = 2.18796, .bandwidth = 1.08739},
        {.above = 3484, .latency = 1.88101, .bandwidth = 0.77493},
        {.above = 1426, .latency = 1.61075, .bandwidth = 0.608902},
        {.above = 732, .latency = 1.9503, .bandwidth = 0.341987},
        {.above = 257, .latency = 1.95341, .bandwidth = 0.338112},
        {.above = 0, .latency = 2.01467, .bandwidth = 0.812084},
    };
    struct config config = {.tcp_gamma = 4194304,
                            .weight_s = -1,
                            .loopback_bandwidth = 1e10,
                            .detached_below = 65536,
                            .test_seconds = 1e-4,
                            .probe_seconds = 1e-4,
                            .cross_traffic = true};
    for (size_t i = 0; i < COUNT_OF(calibration); i++) {
        config.latency_factors.rows[i] =
            (struct table_row){.threshold = calibration[i].above, .value = calibration[i].latency};
        config.bandwidth_factors.rows[i] = (struct table_row){.threshold = calibration[i].above,
                                                              .value = calibration[i].bandwidth};
    }
    config.latency_factors.count = config.bandwidth_factors.count = COUNT_OF(calibration);
    return config;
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
