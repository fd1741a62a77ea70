/* Usage: describe man|bash|zsh|fish OUTPUT [PAGE] */
#include "describe.h"

#include "cli/replay_options.h"

static void add_options(struct command_help *help, const struct argp_option *option)
{
    for (; option->name || option->doc; option++)
        ARRAY_PUSH(help->options, *option);
}

static struct command_help shared_help(void)
{
    static const struct argp_option standard[] = {
        {.doc = "General:"},
        {.name = "help", .doc = "List a command's options"},
        {.name = "version", .doc = "Print the version"},
        {0}};
    struct command_help help = {0};
    add_options(&help, options_shared);
    add_options(&help, replay_argp.options);
    add_options(&help, standard);
    return help;
}

struct command_help describe_command(const struct command *command)
{
    struct command_help help = command ? command_help_make(command) : shared_help();
    size_t kept = 0;
    ARRAY_EACH (option, help.options)
        if ((option->name || option->doc) && !(option->flags & OPTION_HIDDEN))
            help.options.at[kept++] = *option;
    help.options.count = kept;
    return help;
}

int main(int argc, char **argv)
{
    if (argc < 3 || !freopen(argv[2], "w", stdout) || (argc > 3 && !freopen(argv[3], "r", stdin)))
        return EXIT_FAILURE;
    if (strcmp(argv[1], "man") == 0)
        describe_manual(stdin);
    else if (strcmp(argv[1], "bash") == 0)
        describe_bash();
    else if (strcmp(argv[1], "zsh") == 0)
        describe_zsh();
    else
        describe_fish();
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
