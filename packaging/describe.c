/* Usage: describe man|bash|zsh|fish OUTPUT [PAGE] */
#include "describe.h"

#include "cli/replay_options.h"

static void add_options(option_list *list, const struct argp_option *option)
{
    for (; option->name || option->doc; option++)
        if (!(option->flags & OPTION_HIDDEN))
            ARRAY_PUSH(*list, *option);
}

option_list describe_options(const struct command *command)
{
    static const struct argp_option standard[] = {
        {.doc = "General:"},
        {.name = "help", .doc = "List a command's options"},
        {.name = "version", .doc = "Print the version"},
        {0}};
    option_list list = {0};
    if (!command) {
        add_options(&list, options_shared);
        add_options(&list, replay_argp.options);
        add_options(&list, standard);
    } else if (command->argp) {
        add_options(&list, command->argp->options);
    }
    return list;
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
