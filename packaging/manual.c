#include "describe.h"

#include "ui/keymap.h"

static void put_text(const char *text)
{
    if (text[0] == '.' || text[0] == '\'')
        fputs("\\&", stdout); /* or it would make a request of the line */
    for (; *text; text++) {
        if (*text == '\n' || *text == '\v')
            fputs(*text == '\v' ? "\n.PP\n\\&" : "\n.br\n\\&", stdout);
        else
            printf("%s%c", *text == '-' || *text == '\\' ? "\\" : "", *text);
    }
}

static void put_line(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    put_text(text);
    fputs(after, stdout);
}

static void put_options(const struct command *command)
{
    struct command_help help = describe_command(command);
    ARRAY_EACH (option, help.options) {
        if (!option->name) {
            if (!command)
                put_line(".SS ", option->doc, "\n");
            continue;
        }
        fputs(".TP\n", stdout);
        if (describe_letter(option))
            printf("\\fB\\-%c\\fR, ", describe_letter(option));
        put_line("\\fB\\-\\-", option->name, "\\fR");
        if (option->arg)
            put_line(" \\fI", option->arg, "\\fR");
        put_line("\n", option->doc, "\n");
    }
    command_help_free(&help);
}

static void put_commands(void)
{
    for (size_t i = 0; commands[i]; i++) {
        printf(".SS ranklane %s\n", commands[i]->name);
        struct command_help help = describe_command(commands[i]);
        put_line("", buffer_text(&help.doc), "\n");
        command_help_free(&help);
        if (i > 0 && commands[i]->argp == commands[0]->argp)
            printf("It takes the options of\n.BR %s .\n", commands[0]->name);
        else
            put_options(commands[i]);
    }
}

static void put_keys(void)
{
    struct key_value_list list = {0};
    keymap_describe_time_line(&list);
    keymap_describe_panels(&list);
    ARRAY_EACH (entry, list.entries) {
        if (!entry->label) {
            put_line(".PD\n.SS ", entry->text, "\n.PD 0\n");
            continue;
        }
        put_line(".TP 12\n\\fB", entry->label, "\\fR\n");
        put_line("", entry->text, "\n");
    }
    puts(".PD");
    key_value_list_free(&list);
}

void describe_manual(FILE *page)
{
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, page) > 0) {
        if (strcmp(line, "@COMMANDS@\n") == 0)
            put_commands();
        else if (strcmp(line, "@OPTIONS@\n") == 0)
            put_options(NULL);
        else if (strcmp(line, "@KEYS@\n") == 0)
            put_keys();
        else
            fputs(line, stdout);
    }
    memory_free(line);
}
