#include "cli/replay_options.h"

#include "cli/options.h"
#include "import/replay/settings.h"

enum {
    KEY_PLATFORM = 0x300,
    KEY_HOSTFILE,
    KEY_DEPLOYMENT,
    KEY_CFG,
    KEY_SIMGRID,
    KEY_DIALECT,
    KEY_DERIVED_SIZE,
    KEY_INTERNALS
};

/* In the order of enum dialect. */
#define DIALECTS "auto|current|tagless|named"

#define SIMGRID_VERSIONS "3.32|4"

static const struct argp_option replay_options[] = {
    {.doc = "Simulation, of a replay trace or of any run:", .group = 12},
    {.name = "platform",
     .key = KEY_PLATFORM,
     .arg = "FILE",
     .doc = "Simulate the run on this SimGrid platform XML (default for a replay: a built-in "
            "cluster)"},
    {.name = "hostfile",
     .key = KEY_HOSTFILE,
     .arg = "FILE",
     .doc = "The host of each rank, one a line"},
    {.name = "deployment",
     .key = KEY_DEPLOYMENT,
     .arg = "FILE",
     .doc = "The host of each rank, as deployment XML"},
    {.name = "cfg",
     .key = KEY_CFG,
     .arg = "KEY:VALUE",
     .doc = "A SimGrid setting, as in smpi/bcast:flattree"},
    {.name = "simgrid",
     .key = KEY_SIMGRID,
     .arg = SIMGRID_VERSIONS,
     .doc = "Whose timing rules to follow (default: 3.32, unless a setting is spelt as only 4 "
            "knows it)"},
    {.name = "dialect", .key = KEY_DIALECT, .arg = DIALECTS, .doc = "The grammar of the actions"},
    {.name = "derived-size",
     .key = KEY_DERIVED_SIZE,
     .arg = "BYTES",
     .doc = "The size of one element of a derived datatype, which the trace lacks"},
    {.name = "internals", .key = KEY_INTERNALS, .doc = "Show the messages inside collectives"},
    {0},
};

static error_t add_setting(struct replay_options *replay, const char *setting)
{
    struct error err;
    if (!config_check(setting, &err))
        return options_refuse("--cfg: %s", err.message);
    ARRAY_PUSH(replay->settings, setting);
    return 0;
}

static error_t choose_simgrid(struct replay_options *replay, const char *value)
{
    int place = 0;
    error_t failure = options_choose("--simgrid", SIMGRID_VERSIONS, value, &place);
    replay->simgrid = place == 0 ? SIMGRID_3_32 : SIMGRID_4;
    return failure;
}

static error_t parse_derived_size(struct replay_options *replay, const char *value)
{
    struct slice rest = slice_of(value);
    replay->has_derived_size = true;
    return decimal_take_digits(&rest, &replay->derived_size) && rest.length == 0 &&
                   replay->derived_size <= INT32_MAX
               ? 0
               : options_refuse("--derived-size takes a number of bytes up to %d", INT32_MAX);
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    struct replay_options *replay = &options->source.import.replay;
    if (key < KEY_PLATFORM || key > KEY_INTERNALS)
        return ARGP_ERR_UNKNOWN;
    options->has_replay_option = true;
    replay->platform = key == KEY_PLATFORM ? value : replay->platform;
    replay->hostfile = key == KEY_HOSTFILE ? value : replay->hostfile;
    replay->deployment = key == KEY_DEPLOYMENT ? value : replay->deployment;
    replay->internals |= key == KEY_INTERNALS;
    if (replay->hostfile && replay->deployment)
        return options_refuse("--hostfile and --deployment both place the ranks; give one");
    if (key == KEY_SIMGRID)
        return choose_simgrid(replay, value);
    if (key == KEY_DERIVED_SIZE)
        return parse_derived_size(replay, value);
    if (key != KEY_DIALECT)
        return key == KEY_CFG ? add_setting(replay, value) : 0;
    int dialect;
    error_t failure = options_choose("--dialect", DIALECTS, value, &dialect);
    replay->dialect = (enum dialect)dialect;
    return failure;
}

const struct argp replay_argp = {.options = replay_options, .parser = parse};
