#include "import/replay/setting_keys.h"

#include "base/array.h"
#include "base/buffer.h"
#include "simulate/config.h"

#include <ctype.h>

#define AT(member) offsetof(struct config, member)

/* The algorithms that every collective has, each of which imitates a library's own choice. */
#define SELECTORS "ompi mpich mvapich2 impi automatic "

/* A name that ends in / stands for all keys that start with it. */
static const struct setting_key keys[] = {
    {.name = "network/model",
     .kind = SETTING_CHOICE,
     .offset = AT(model),
     .values = "SMPI CM02 LV08 raw",
     .other_values = "IB Constant ns-3",
     .is_set_by_smpirun = true},
    {.name = "network/TCP-gamma",
     .older_names = "TCP_gamma",
     .kind = SETTING_NUMBER,
     .offset = AT(tcp_gamma)},
    {.name = "network/weight-S", .kind = SETTING_NUMBER, .offset = AT(weight_s)},
    {.name = "network/crosstraffic", .kind = SETTING_SWITCH, .offset = AT(cross_traffic)},
    {.name = "network/loopback-bw", .kind = SETTING_POSITIVE, .offset = AT(loopback_bandwidth)},
    {.name = "network/loopback-lat", .kind = SETTING_NUMBER, .offset = AT(loopback_latency)},
    {.name = "network/latency-factor",
     .kind = SETTING_LATENCY_FACTORS,
     .offset = AT(latency_factors),
     .is_scalar_in_3_32 = true},
    {.name = "network/bandwidth-factor",
     .kind = SETTING_BANDWIDTH_FACTORS,
     .offset = AT(bandwidth_factors),
     .is_scalar_in_3_32 = true},
    {.name = "smpi/lat-factor", .kind = SETTING_LATENCY_FACTORS, .offset = AT(latency_factors)},
    {.name = "smpi/bw-factor", .kind = SETTING_BANDWIDTH_FACTORS, .offset = AT(bandwidth_factors)},
    {.name = "smpi/send-is-detached-thresh",
     .older_names = "smpi/send_is_detached_thres",
     .kind = SETTING_BYTES,
     .offset = AT(detached_below)},
    {.name = "smpi/async-small-thresh",
     .older_names = "smpi/async_small_thres",
     .kind = SETTING_BYTES,
     .offset = AT(async_below)},
    {.name = "smpi/os", .kind = SETTING_OVERHEADS, .offset = AT(overheads[OVERHEAD_SEND])},
    {.name = "smpi/ois", .kind = SETTING_OVERHEADS, .offset = AT(overheads[OVERHEAD_ISEND])},
    {.name = "smpi/or", .kind = SETTING_OVERHEADS, .offset = AT(overheads[OVERHEAD_RECEIVE])},
    {.name = "smpi/init", .kind = SETTING_NUMBER, .offset = AT(init_seconds)},
    {.name = "smpi/test", .kind = SETTING_NUMBER, .offset = AT(test_seconds)},
    {.name = "smpi/iprobe", .kind = SETTING_POSITIVE, .offset = AT(probe_seconds)},
    {.name = "smpi/grow-injected-times", .kind = SETTING_SWITCH, .offset = AT(backs_off)},
    {.name = "smpi/simulate-computation", .kind = SETTING_SWITCH, .offset = AT(computes)},
    {.name = "smpi/host-speed",
     .older_names = "smpi/running-power",
     .kind = SETTING_SPEED,
     .offset = AT(host_speed)},
    {.name = "smpi/finalization-barrier",
     .names_in_4 = "smpi/barrier-finalization",
     .kind = SETTING_SWITCH,
     .offset = AT(final_barrier)},
    {.name = "smpi/bcast",
     .kind = SETTING_CHOICE,
     .offset = AT(bcast),
     .is_algorithm = true,
     .values = "default binomial_tree flattree scatter_rdb_allgather",
     .other_values = SELECTORS
     "arrival_pattern_aware arrival_pattern_aware_wait arrival_scatter flattree_pipeline NTSB NTSL "
     "NTSL_Isend scatter_LR_allgather SMP_binary SMP_binomial SMP_linear ompi_split_bintree "
     "ompi_pipeline mvapich2_inter_node mvapich2_intra_node mvapich2_knomial_intra_node"},
    {.name = "smpi/reduce",
     .kind = SETTING_CHOICE,
     .offset = AT(reduce),
     .is_algorithm = true,
     .values = "default binomial flat_tree",
     .other_values = SELECTORS
     "arrival_pattern_aware NTSL scatter_gather ompi_chain ompi_pipeline ompi_basic_linear "
     "ompi_in_order_binary ompi_binary ompi_binomial mvapich2_knomial mvapich2_two_level rab"},
    {.name = "smpi/allreduce",
     .kind = SETTING_CHOICE,
     .offset = AT(allreduce),
     .is_algorithm = true,
     .values = "default redbcast rdb lr",
     .other_values =
         SELECTORS "rab rab1 rab2 rab_rdb smp_binomial smp_binomial_pipeline smp_rdb smp_rsag "
                   "smp_rsag_lr smp_rsag_rab ompi_ring_segmented mvapich2_rs mvapich2_two_level"},
    {.name = "smpi/allgather",
     .kind = SETTING_CHOICE,
     .offset = AT(allgather),
     .is_algorithm = true,
     .values = "default ring rdb bruck",
     .other_values = SELECTORS "2dmesh 3dmesh GB loosely_lr NTSLR NTSLR_NB pair rhv SMP_NTS "
                               "smp_simple spreading_simple ompi_neighborexchange mvapich2_smp"},
    {.name = "smpi/alltoall",
     .kind = SETTING_CHOICE,
     .offset = AT(alltoall),
     .is_algorithm = true,
     .values = "default basic_linear ring pair bruck",
     .other_values = SELECTORS
     "2dmesh 3dmesh pair_rma pair_light_barrier pair_mpi_barrier pair_one_barrier rdb "
     "ring_light_barrier ring_mpi_barrier ring_one_barrier mvapich2_scatter_dest"},

    /* The timers of a replay are as fine as smpirun's. */
    {.name = "surf/precision",
     .names_in_4 = "precision/timing",
     .kind = SETTING_PRECISION,
     .coarsest = 1e-9,
     .is_set_by_smpirun = true},
    /* Published calibrations go up to this, which is far below the error of their fits. */
    {.name = "maxmin/precision",
     .names_in_4 = "precision/work-amount",
     .kind = SETTING_PRECISION,
     .coarsest = 1e-4},

    /* These change the times, unless they have one of the values listed. */
    {.name = "smpi/coll-selector", .kind = SETTING_NOT_MODELLED, .values = "default"},
    {.name = "smpi/barrier", .kind = SETTING_NOT_MODELLED, .values = "default ompi_basic_linear"},
    {.name = "smpi/gather", .kind = SETTING_NOT_MODELLED, .values = "default"},
    {.name = "smpi/scatter", .kind = SETTING_NOT_MODELLED, .values = "default"},
    {.name = "smpi/allgatherv", .kind = SETTING_NOT_MODELLED, .values = "default"},
    {.name = "smpi/alltoallv", .kind = SETTING_NOT_MODELLED, .values = "default"},
    {.name = "smpi/reduce_scatter", .kind = SETTING_NOT_MODELLED, .values = "default"},
    {.name = "smpi/barrier-collectives",
     .names_in_4 = "smpi/barrier-collectives",
     .kind = SETTING_NOT_MODELLED,
     .values = "no off false 0"},
    {.name = "smpi/comp-adjustment-file", .kind = SETTING_NOT_MODELLED},
    {.name = "smpi/iprobe-cpu-usage", .kind = SETTING_NOT_MODELLED, .values = "1"},
    {.name = "smpi/hostfile", .kind = SETTING_NOT_MODELLED, .is_set_by_smpirun = true},
    {.name = "smpi/np", .kind = SETTING_NOT_MODELLED, .values = "0", .is_set_by_smpirun = true},
    {.name = "host/model",
     .older_names = "workstation/model",
     .kind = SETTING_NOT_MODELLED,
     .values = "default compound"},
    {.name = "cpu/model", .kind = SETTING_NOT_MODELLED, .values = "Cas01"},
    {.name = "cpu/solver", .kind = SETTING_NOT_MODELLED, .values = "maxmin"},
    {.name = "network/solver", .kind = SETTING_NOT_MODELLED, .values = "maxmin"},
    {.name = "network/sender-gap", .kind = SETTING_NOT_MODELLED, .values = "0"},
    {.name = "maxmin/concurrency-limit", .kind = SETTING_NOT_MODELLED, .values = "-1"},
    {.name = "plugin",
     .kind = SETTING_NOT_MODELLED,
     .values = "host_energy host_load link_energy link_energy_wifi link_load"},

    /* These steer how SimGrid computes, what it prints, or how it runs a real program. */
    {.name = "network/optim", .kind = SETTING_NO_EFFECT},
    {.name = "network/maxmin-selective-update", .kind = SETTING_NO_EFFECT},
    {.name = "network/coordinates", .kind = SETTING_NO_EFFECT},
    {.name = "cpu/optim", .kind = SETTING_NO_EFFECT},
    {.name = "cpu/maxmin-selective-update", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/privatization",
     .older_names = "smpi/privatize-global-variables",
     .kind = SETTING_NO_EFFECT},
    {.name = "smpi/shared-malloc",
     .older_names = "smpi/use-shared-malloc",
     .kind = SETTING_NO_EFFECT},
    {.name = "smpi/auto-shared-malloc-thresh", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/buffering", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/cpu-threshold", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/display-allocs", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/display-timing", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/errors-are-fatal", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/keep-temps", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/list-leaks", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/map", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/pedantic", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/privatize-libs", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/replay", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/shared-malloc-blocksize", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/shared-malloc-hugepage", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/tmpdir", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/trace-call-location", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/trace-call-use-absolute-path", .kind = SETTING_NO_EFFECT},
    {.name = "smpi/wtime", .kind = SETTING_NO_EFFECT},
    {.name = "contexts/", .kind = SETTING_NO_EFFECT},
    {.name = "debug/", .older_names = "verbose-exit clean-atexit", .kind = SETTING_NO_EFFECT},
    {.name = "model-check/", .kind = SETTING_NO_EFFECT},
    {.name = "tracing/", .older_names = "viva/", .kind = SETTING_NO_EFFECT},
    {.name = "tracing", .kind = SETTING_NO_EFFECT},
    {.name = "exception/cutpath", .kind = SETTING_NO_EFFECT},
    {.name = "help-nostop", .kind = SETTING_NO_EFFECT},
    {.name = "path", .kind = SETTING_NO_EFFECT},

    /* These tune a model or a plugin that no replay uses, or whose choice is reported itself. */
    {.name = "smpi/IB-penalty-factors", .kind = SETTING_NO_EFFECT},
    {.name = "bmf/", .names_in_4 = "precision/bmf", .kind = SETTING_NO_EFFECT},
    {.name = "host/solver", .kind = SETTING_NO_EFFECT},
    {.name = "cmonkey/", .kind = SETTING_NO_EFFECT},
    {.name = "disk/", .older_names = "storage/", .kind = SETTING_NO_EFFECT},
    {.name = "ns3/", .kind = SETTING_NO_EFFECT},
    {.name = "plugin/", .kind = SETTING_NO_EFFECT},
};

static struct slice past_joiners(struct slice text)
{
    while (text.length > 0 && (text.at[0] == '-' || text.at[0] == '_'))
        text = slice_from(text, 1);
    return text;
}

/* SimGrid's keys have been in snake case, camel case and kebab case. */
static bool is_spelling_of(struct slice given, struct slice known)
{
    bool is_family = known.at[known.length - 1] == '/';
    while (known.length > 0 && given.length > 0 &&
           tolower((unsigned char)given.at[0]) == tolower((unsigned char)known.at[0])) {
        given = past_joiners(slice_from(given, 1));
        known = past_joiners(slice_from(known, 1));
    }
    return known.length == 0 && (given.length == 0 || is_family);
}

static bool is_among(struct slice name, const char *names)
{
    for (struct slice rest = slice_of(names ? names : ""); rest.length > 0;)
        if (is_spelling_of(name, slice_take_until(&rest, ' ')))
            return true;
    return false;
}

const struct setting_key *setting_key_find(struct slice name)
{
    for (const struct setting_key *key = keys; key < keys + COUNT_OF(keys); key++)
        if (is_among(name, key->name) || is_among(name, key->older_names) ||
            is_among(name, key->names_in_4))
            return key;
    return NULL;
}

bool setting_key_is_spelled_as_in_4(const struct setting_key *key, struct slice name)
{
    return is_among(name, key->names_in_4);
}

bool setting_key_refuse(struct slice name, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (name.length > 0 && slice_is(name, basename(keys[i].name)))
            return error_set(err, "unknown key '%.*s'; did you mean %s?", SLICE_QUOTED(name),
                             keys[i].name);
    struct buffer known = {0};
    for (size_t i = 0; keys[i].kind < SETTING_PRECISION; i++)
        buffer_printf(&known, " %s", keys[i].name);
    error_set(err, "unknown key '%.*s'; the modelled ones are%s", SLICE_QUOTED(name),
              buffer_text(&known));
    buffer_free(&known);
    return false;
}

const struct setting_key *setting_key_at(size_t index)
{
    return index < COUNT_OF(keys) ? &keys[index] : NULL;
}

void setting_keys_list(struct buffer *out)
{
    for (const struct setting_key *key = keys; key->kind < SETTING_PRECISION; key++) {
        struct slice values = slice_of(key->kind == SETTING_CHOICE   ? key->values
                                       : key->kind == SETTING_SWITCH ? "yes no"
                                                                     : "");
        do {
            struct slice value = slice_take_until(&values, ' ');
            buffer_printf(out, "%s:%.*s ", key->name, (int)value.length, value.at);
        } while (values.length > 0);
    }
}
