#include "cli/appearance.h"
#include "cli/commands.h"
#include "ui/screen/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

const char *argp_program_version = "ranklane " RANKLANE_VERSION;

static const struct {
    const char *name;
    enum status (*run)(int argc, char **argv);
} commands[] = {
    {"view", view_command},   {"render", render_command},     {"info", info_command},
    {"check", check_command}, {"dump", dump_command},         {"export", export_command},
    {"stats", stats_command}, {"diagnose", diagnose_command},
};

static void end_out_of_memory(void)
{
    terminal_close();
    output_abandon();
    fputs("ranklane: out of memory\n", stderr);
    _exit(STATUS_FAILED);
}

int main(int argc, char **argv)
{
    static char program[32] = "ranklane"; /* as help and messages name it */
    memory_on_exhaustion(end_out_of_memory);
    appearance_set_locale();
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like a full disk */
    for (size_t i = 0; argc > 1 && i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            snprintf(program, sizeof program, "ranklane %s", commands[i].name);
            argv[1] = program;
            return (int)commands[i].run(argc - 1, argv + 1);
        }
    }
    static char help[] = "--help";
    if (argc == 2 && strcmp(argv[1], "help") == 0 && access("help", F_OK) != 0)
        argv[1] = help;
    argv[0] = program;
    return (int)view_command(argc, argv);
}
