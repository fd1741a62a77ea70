#include "base/ending.h"
#include "base/text.h"
#include "cli/appearance.h"
#include "cli/commands.h"
#include "cli/progress_line.h"
#include "model/lanes/lanes.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

const char *argp_program_version = "ranklane " RANKLANE_VERSION;

/* Any thread may come here. The first one ends the program, and others wait for that. */
static void end_at_once(const char *message)
{
    static pthread_mutex_t ending = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    pthread_mutex_lock(&ending);
    ending_undo();
    progress_line_clear();
    fprintf(stderr, "ranklane: %s\n", message);
    _exit(STATUS_FAILED);
}

/* A .lanes file that is written over can make us ask for any amount. */
static void end_out_of_memory(void)
{
    lanes_check_open_files();
    end_at_once("out of memory");
}

static void explain_crash(int signal)
{
    lanes_check_open_files();
    if (signal == SIGBUS)
        end_at_once("a mapped file was cut short while it was open, or its disk failed");
}

/* Its help lists the others. */
static enum status run_default_command(int argc, char **argv)
{
    struct command command = view_command;
    struct buffer doc = {0};
    buffer_printf(&doc, "%s\vCommands (each has its own --help):\n", command.doc);
    for (size_t i = 0; commands[i]; i++)
        buffer_printf(&doc, "  ranklane %-8s %-7s  %s%s\n", commands[i]->name,
                      commands[i]->launch ? "PROGRAM" : "TRACE", commands[i]->summary,
                      i == 0 ? " (the default)" : "");
    buffer_add_text(&doc, "\nExit status: 0 done, 1 the input or output failed, 2 bad usage.");
    command.doc = buffer_text(&doc);
    enum status status = job_run(&command, argc, argv);
    buffer_free(&doc);
    return status;
}

/* "help", "help COMMAND", "-h" and "COMMAND -h" all mean --help. */
static void accept_help_spellings(int argc, char **argv)
{
    static char help[] = "--help";
    if ((argc == 2 || argc == 3) && strcmp(argv[1], "help") == 0 && access("help", F_OK) != 0) {
        argv[1] = argv[argc - 1];
        argv[argc - 1] = help;
    } else if ((argc == 2 || argc == 3) && strcmp(argv[argc - 1], "-h") == 0) {
        argv[argc - 1] = help;
    }
}

/* argp prints the help and exits by itself, so only here can a failure to write that be seen. */
static void check_standard_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        _exit((int)report(STATUS_FAILED, "(standard output): %s", strerror(errno)));
}

static const struct command *find_command(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && commands[i]; i++)
        if (strcmp(argv[1], commands[i]->name) == 0)
            return commands[i];
    return NULL;
}

/* A program that is launched inherits ignored signals, so those are set only after that. */
int main(int argc, char **argv)
{
    static char program[32] = "ranklane"; /* as help and messages name it */
    memory_on_exhaustion(end_out_of_memory);
    accept_help_spellings(argc, argv);
    const struct command *command = find_command(argc, argv);
    if (command)
        snprintf(program, sizeof program, "ranklane %s", command->name);
    argv[command != NULL] = program;
    atexit(check_standard_output);
    if (command && command->launch)
        return (int)command->launch(argc - 1, argv + 1);
    lanes_on_damage(end_at_once);
    appearance_set_locale();
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like a full disk */
    ending_catch_signals(explain_crash);
    return (int)(command ? job_run(command, argc - 1, argv + 1) : run_default_command(argc, argv));
}
