#include "simulate/config.h"

#include "base/array.h"

#include <math.h>

/* SMPI's own calibration. */
static const struct table_row smpi_latency_factors[] = {
    {.threshold = 65472, .value = 11.6436}, {.threshold = 15424, .value = 3.48845},
    {.threshold = 9376, .value = 2.59299},  {.threshold = 5776, .value = 2.18796},
    {.threshold = 3484, .value = 1.88101},  {.threshold = 1426, .value = 1.61075},
    {.threshold = 732, .value = 1.9503},    {.threshold = 257, .value = 1.95341},
    {.threshold = 0, .value = 2.01467},
};

static const struct table_row smpi_bandwidth_factors[] = {
    {.threshold = 65472, .value = 0.940694}, {.threshold = 15424, .value = 0.697866},
    {.threshold = 9376, .value = 0.58729},   {.threshold = 5776, .value = 1.08739},
    {.threshold = 3484, .value = 0.77493},   {.threshold = 1426, .value = 0.608902},
    {.threshold = 732, .value = 0.341987},   {.threshold = 257, .value = 0.338112},
    {.threshold = 0, .value = 0.812084},
};

static const struct table_row lv08_latency_factor = {.value = 13.01};
static const struct table_row lv08_bandwidth_factor = {.value = 0.97};

static const struct {
    struct size_table latency_factors, bandwidth_factors;
    double weight_s;
    bool models_tcp; /* its window, and the traffic of its acknowledgements */
} models[] = {
    [MODEL_SMPI] = {.latency_factors = {smpi_latency_factors, COUNT_OF(smpi_latency_factors)},
                    .bandwidth_factors = {smpi_bandwidth_factors, COUNT_OF(smpi_bandwidth_factors)},
                    .weight_s = 8775,
                    .models_tcp = true},
    [MODEL_CM02] = {.models_tcp = true},
    [MODEL_LV08] = {.latency_factors = {&lv08_latency_factor, 1},
                    .bandwidth_factors = {&lv08_bandwidth_factor, 1},
                    .weight_s = 20537,
                    .models_tcp = true},
    [MODEL_RAW] = {.models_tcp = false},
};

struct config config_default(enum network_model model, enum simgrid_version version)
{
    return (struct config){.version = version,
                           .model = (int)model,
                           .tcp_gamma = models[model].models_tcp ? 4194304 : 0,
                           .weight_s = models[model].weight_s,
                           .loopback_bandwidth = 1e10,
                           .detached_below = 65536,
                           .test_seconds = 1e-4,
                           .probe_seconds = 1e-4,
                           .cross_traffic = models[model].models_tcp,
                           .computes = true,
                           .backs_off = true,
                           .latency_factors = models[model].latency_factors,
                           .bandwidth_factors = models[model].bandwidth_factors};
}

/* The row with the largest threshold strictly below the size, or NULL. */
static const struct table_row *row_for(const struct size_table *table, double bytes)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->rows[i].threshold < bytes)
            return &table->rows[i];
    return NULL;
}

double config_latency_factor(const struct config *config, double bytes)
{
    const struct table_row *row = row_for(&config->latency_factors, bytes);
    return row ? fmax(row->value, 0) : 1;
}

double config_bandwidth_factor(const struct config *config, double bytes)
{
    const struct table_row *row = row_for(&config->bandwidth_factors, bytes);
    return row ? row->value : 1;
}

bool config_detaches(const struct config *config, enum operation call, int64_t bytes)
{
    enum send_mode mode = operations[call].send_mode;
    return mode == SEND_BUFFERED ||
           (mode == SEND_STANDARD && (double)bytes < config->detached_below);
}

double config_overhead(const struct config *config, const struct size_table *table, double payload)
{
    /* SimGrid lengthens any shorter sleep to this. */
    const double shortest_sleep = 1e-9;
    const struct table_row *row = row_for(table, payload);
    if (!row && table->count > 0 && config->version == SIMGRID_3_32)
        row = &table->rows[table->count - 1];
    double seconds = row ? row->value + row->per_byte * payload : 0;
    return seconds > 0 ? fmax(seconds, shortest_sleep) : 0;
}
