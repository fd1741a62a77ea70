/* Starts one rank with the recorder preloaded. The program takes this process's place, so its
 * signals and its exit status are its own. */
#include "base/folder.h"
#include "base/text.h"
#include "cli/commands.h"
#include "recording/format.h"
#include "recording/namer.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define FRONT_LIBRARY "libranklane-record.so"

enum { KEY_LIMIT = 0x200 };
enum { STATUS_NOT_RUNNABLE = 126, STATUS_NOT_FOUND = 127 }; /* as a shell gives them */

struct settings {
    const char *folder;
    int64_t limit;
    char **program;
};

static const struct argp_option options[] = {
    {.name = "output",
     .key = 'o',
     .arg = "FOLDER",
     .doc = "Where the recording goes (default run). If that exists, it gets a number"},
    {.name = "limit",
     .key = KEY_LIMIT,
     .arg = "SIZE",
     .doc = "Stop recording a rank after so many bytes, as in 500M (default 4G)"},
    {0},
};

static error_t parse_limit(const char *text, int64_t *limit)
{
    static const char units[] = "KMGT";
    struct slice rest = slice_of(text);
    const char *unit = decimal_take_digits(&rest, limit) && rest.length == 1
                           ? strchr(units, rest.at[0] & ~0x20)
                           : NULL;
    int shift = unit && *unit ? 10 * (int)(unit - units + 1) : 0;
    if (shift == 0 || *limit <= 0 || *limit > INT64_MAX >> shift)
        return options_refuse("--limit takes a size such as 500M or 8G, not '%s'", text);
    *limit <<= shift;
    return 0;
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct settings *settings = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->err_stream = NULL; /* getopt's one line is enough */
        return 0;
    case 'o':
        settings->folder = value;
        return value[0] ? 0 : options_refuse("-o needs the name of a folder");
    case KEY_LIMIT:
        return parse_limit(value, &settings->limit);
    case ARGP_KEY_ARG:
        settings->program = state->argv + state->next - 1;
        state->next = state->argc;
        return 0;
    case ARGP_KEY_NO_ARGS:
        return options_refuse("name a program, as in: mpirun -np 8 ranklane record -o run ./app");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* MPI's launchers come before Slurm, whose variable is 0 for all ranks that mpirun starts in a
 * batch job. */
static bool is_first_rank(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK",
                                        "PALS_RANKID", "SLURM_PROCID"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *rank = getenv(names[i]);
        if (rank)
            return strcmp(rank, "0") == 0;
    }
    return true;
}

/* The folder that holds the recorder, in a build or an installation. NULL if there is none. */
static char *find_recorder(void)
{
    static const char *const places[] = {"", "/" RECORDER_FROM_PROGRAM};
    char *program = realpath("/proc/self/exe", NULL);
    char *found = NULL;
    const char *folder = program ? dirname(program) : ".";
    for (size_t i = 0; !found && i < COUNT_OF(places); i++) {
        char *path = text_printf("%s%s/" FRONT_LIBRARY, folder, places[i]);
        found = path_is_file(path) ? text_printf("%s%s", folder, places[i]) : NULL;
        memory_free(path);
    }
    memory_free(program);
    return found;
}

static void put_first(const char *variable, const char *value)
{
    const char *old = getenv(variable);
    char *joined = text_printf("%s%s%s", value, old && *old ? ":" : "", old ? old : "");
    setenv(variable, joined, 1);
    memory_free(joined);
}

/* LD_PRELOAD cannot hold a blank. A program with AddressSanitizer refuses to start after another
 * library. */
static void preload(const char *recorder)
{
    char *path = text_printf("%s/" FRONT_LIBRARY, recorder);
    if (strchr(recorder, ' '))
        put_first("LD_LIBRARY_PATH", recorder);
    put_first("LD_PRELOAD", strchr(recorder, ' ') ? FRONT_LIBRARY : path);
    put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
    memory_free(path);
}

/* The program may change its working folder before it starts MPI. The folders above are made here.
 */
static char *prepare_folder(const char *folder)
{
    char *here = getcwd(NULL, 0);
    char *path =
        folder[0] == '/' || !here ? memory_string(folder) : text_printf("%s/%s", here, folder);
    path_trim_slashes(path);
    for (char *slash = path; is_first_rank() && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    memory_free(here);
    return path;
}

static void set_up(const struct settings *settings, const char *recorder)
{
    char *folder = prepare_folder(settings->folder);
    setenv(FOLDER_VARIABLE, folder, 1);
    setenv(LIMIT_VARIABLE, decimal_format(settings->limit, 0, 0).text, 1);
    unsetenv(NAMER_VARIABLE);
    unsetenv(QUIET_VARIABLE);
    if (is_first_rank())
        namer_start(folder, settings->program[0]);
    else
        setenv(QUIET_VARIABLE, "1", 1);
    preload(recorder);
    memory_free(folder);
}

static const struct argp argp = {
    .options = options,
    .parser = parse,
    .args_doc = "PROGRAM [ARGUMENT...]",
    .doc = "Run one rank of an MPI program, and record it. Put this between mpirun or srun and the "
           "program, which needs no new build:\n  mpirun -np 8 ranklane record -o run ./app\n  "
           "ranklane run"};

static enum status launch(int argc, char **argv)
{
    struct settings settings = {.folder = "run", .limit = INT64_C(4) << 30};
    if (argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, &settings) != 0)
        return STATUS_USAGE;
    char *recorder = find_recorder();
    if (recorder)
        set_up(&settings, recorder);
    else if (is_first_rank())
        report(STATUS_DONE,
               "the program runs unrecorded: " FRONT_LIBRARY " is not installed with ranklane");
    memory_free(recorder);
    execvp(settings.program[0], settings.program);
    int failure = errno;
    namer_dismiss();
    return report(failure == ENOENT ? (enum status)STATUS_NOT_FOUND
                                    : (enum status)STATUS_NOT_RUNNABLE,
                  "%s: %s", settings.program[0], strerror(failure));
}

const struct command record_command = {
    .name = "record",
    .summary = "record one rank of an MPI program",
    .doc = "Run one rank of an MPI program, and record it, as in: mpirun -np 8 ranklane record -o "
           "run ./app. It takes none of the options of the other commands.",
    .argp = &argp,
    .launch = launch,
};
