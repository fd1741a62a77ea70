#include "import/replay/machine.h"

#include "import/replay/platform/reader.h"

struct machine machine_new(struct builder *builder)
{
    return (struct machine){
        .as_read = builder, .placement.builder = builder, .settings.builder = builder};
}

void machine_free(struct machine *machine)
{
    platform_free(machine->platform);
    settings_free(&machine->settings);
    placement_free(&machine->placement);
    memory_free(machine->starts);
    builder_discard(machine->as_read);
}

static bool place_ranks(struct placement *placement, const struct replay_options *options,
                        struct error *err)
{
    if (options->hostfile || options->deployment)
        placement->requests.count = 0; /* in place of a deployment given as the trace */
    return (!options->hostfile || placement_read_hostfile(placement, options->hostfile, err)) &&
           (!options->deployment ||
            placement_read_deployment(placement, options->deployment, err)) &&
           placement_assign(placement, err);
}

bool machine_read(struct machine *machine, const struct replay_options *options,
                  const struct script *script, int32_t ranks, struct error *err)
{
    struct placement *placement = &machine->placement;
    placement->script = script;
    placement->rank_count = ranks;
    if (!place_ranks(placement, options, err))
        return false;
    machine->platform = options->platform
                            ? platform_read(options->platform, &machine->settings, err)
                            : placement_builtin_platform(placement, err);
    if (!machine->platform ||
        (options->platform && !placement_find_hosts(placement, machine->platform, err)))
        return false;
    machine->platform_settings = machine->settings.given.count;
    machine->starts = NEW(struct rank_start, (size_t)ranks);
    for (int32_t rank = 0; rank < ranks; rank++) {
        const struct assignment *own = &placement->ranks[rank];
        machine->starts[rank] =
            own->request
                ? (struct rank_start){own->host, own->request->delay_flops, own->request->origin}
                : (struct rank_start){.host = own->host};
    }
    return true;
}

/* The command line's settings win over the platform's. */
struct builder *machine_configure(struct machine *machine, const struct replay_options *options,
                                  struct error *err)
{
    settings_drop_after(&machine->settings, machine->platform_settings);
    ARRAY_EACH (setting, options->settings)
        if (!settings_add_option(&machine->settings, *setting, err))
            return NULL;
    machine->settings.builder = builder_copy(machine->as_read);
    machine->config = settings_resolve(&machine->settings, options->simgrid);
    machine->platform->network_links.at[LOOPBACK] = (struct network_link){
        machine->config.loopback_bandwidth, machine->config.loopback_latency, true};
    return machine->settings.builder;
}

void machine_describe(const struct machine *machine, const struct replay_options *options,
                      const char *remark, struct builder *builder)
{
    const char *name = options->platform ? basename(options->platform) : BUILTIN_NAME;
    struct buffer text = {0};
    buffer_printf(&text, "%s%s", name, options->platform ? "" : " (" BUILTIN_DETAILS ")");
    ARRAY_EACH (setting, options->settings)
        buffer_printf(&text, "%s%s", setting == options->settings.at ? " (with " : ", ", *setting);
    buffer_printf(&text, "%s%s", options->settings.count > 0 ? ")" : "", remark);
    buffer_add_text(&text,
                    machine->config.version == SIMGRID_4 ? ", by the rules of SimGrid 4" : "");
    buffer_add_text(&text, machine->config.computes
                               ? ""
                               : "; computing is switched off by smpi/simulate-computation");
    builder_set_platform(builder, slice_of(name), buffer_slice(&text));
    buffer_free(&text);
}
