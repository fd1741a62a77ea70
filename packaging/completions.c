#include "describe.h"

#include "import/replay/setting_keys.h"

/* Each character of `special` is written after a backslash, and a quote as `quote`. */
static void put_escaped(const char *text, const char *special, const char *quote)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs(quote, stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static bool takes_file(const struct argp_option *option)
{
    return option->arg && strcmp(option->arg, "FILE") == 0;
}

static bool takes_setting(const struct argp_option *option)
{
    return strcmp(option->name, "cfg") == 0;
}

static bool takes_algorithm_key(const struct argp_option *option)
{
    return strcmp(option->name, "try") == 0;
}

static bool takes_choice(const struct argp_option *option)
{
    return takes_setting(option) || takes_algorithm_key(option) ||
           (option->arg && strchr(option->arg, '|'));
}

/* Each character of `special` is escaped. */
static void put_choices(const struct argp_option *option, const char *special)
{
    struct buffer words = {0};
    if (takes_setting(option))
        setting_keys_list(&words);
    for (size_t i = 0; takes_algorithm_key(option) && setting_key_at(i); i++)
        if (setting_key_at(i)->is_algorithm)
            buffer_printf(&words, "%s ", setting_key_at(i)->name);
    for (const char *at = words.length > 0 ? "" : option->arg; *at; at++)
        buffer_add_byte(&words, (char)(*at == '|' ? ' ' : *at));
    put_escaped(buffer_text(&words), special, "");
    buffer_free(&words);
}

static void each_option(const struct command *command,
                        void (*put)(const struct command *command,
                                    const struct argp_option *option))
{
    struct command_help help = describe_command(command);
    ARRAY_EACH (option, help.options)
        if (option->name)
            put(command, option);
    command_help_free(&help);
}

static void put_command_names(size_t first, const char *separator)
{
    for (size_t i = first; commands[i]; i++)
        printf("%s%s", i > first ? separator : "", commands[i]->name);
}

static void put_bash_name(const struct command *command, const struct argp_option *option)
{
    (void)command;
    printf(" --%s", option->name);
}

static void put_bash_values(const struct command *command, const struct argp_option *option)
{
    if (!option->arg)
        return;
    const char *name = command ? command->name : "*";
    printf("    %s:--%s", name, option->name);
    if (describe_letter(option))
        printf(" | %s:-%c", name, describe_letter(option));
    if (takes_file(option)) {
        puts(") return ;;");
        return;
    }
    fputs(") words='", stdout);
    if (takes_choice(option))
        put_choices(option, "");
    puts("' ;;");
}

/* With no reply, bash falls back on file names. */
void describe_bash(void)
{
    printf("# shellcheck shell=bash\n_ranklane() {\n    local word=$2 before=$3 command=%s words "
           "options\n",
           commands[0]->name);
    puts("    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n    [[ $word != = ]] || "
         "word=\n    COMPREPLY=()");
    /* bash splits words at a colon, so a setting's key is taken from the line. */
    puts("    local key=\n    if [[ ${COMP_LINE:0:COMP_POINT} =~ --cfg[=\\ ]+([^\\ ]*:)([^\\ :]*)$ "
         "]]; then\n"
         "        key=${BASH_REMATCH[1]} word=${BASH_REMATCH[1]}${BASH_REMATCH[2]} before=--cfg\n  "
         "  fi");
    fputs("    case ${COMP_WORDS[1]} in ", stdout);
    put_command_names(0, " | ");
    puts(") command=${COMP_WORDS[1]} ;; esac\n    case $command in");
    for (size_t i = 0; commands[i]; i++) {
        printf("    %s) options='", commands[i]->name);
        each_option(commands[i], put_bash_name);
        puts("' ;;");
    }
    fputs("    esac\n    options+='", stdout);
    each_option(NULL, put_bash_name);
    puts("'\n    case $command:$before in");
    for (size_t i = 0; commands[i]; i++)
        each_option(commands[i], put_bash_values);
    each_option(NULL, put_bash_values);
    fputs("    *)\n        if [[ $word == -* ]]; then\n            words=$options\n        else\n"
          "            ((COMP_CWORD == 1)) || return 0\n            compopt -o filenames "
          "2>/dev/null\n"
          "            mapfile -t COMPREPLY < <(compgen -f -W '",
          stdout);
    put_command_names(0, " ");
    puts("' -- \"$word\")\n            return\n        fi\n        ;;\n    esac\n    compopt +o "
         "default 2>/dev/null\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "    [[ ${COMPREPLY[*]} != *: ]] || compopt -o nospace 2>/dev/null\n"
         "    [[ $COMP_WORDBREAKS != *:* ]] || "
         "COMPREPLY=(\"${COMPREPLY[@]#\"$key\"}\")\n}\ncomplete -o default "
         "-F _ranklane ranklane");
}

static void put_zsh_option(const struct command *command, const struct argp_option *option)
{
    (void)command;
    printf("        '*'");
    if (describe_letter(option))
        printf("{-%c%s,--%s%s}'[", describe_letter(option), option->arg ? "+" : "", option->name,
               option->arg ? "=" : "");
    else
        printf("'--%s%s[", option->name, option->arg ? "=" : "");
    put_escaped(option->doc, "[]:\\", "'\\''");
    putchar(']');
    if (takes_choice(option)) {
        fputs(":choice:(", stdout);
        put_choices(option, ":");
        putchar(')');
    } else if (option->arg) {
        putchar(':');
        put_escaped(option->arg, ":", "");
        fputs(takes_file(option) ? ":_files" : ": ", stdout);
    }
    puts("'");
}

void describe_zsh(void)
{
    printf("#compdef ranklane\nlocal command=%s\nlocal -a options commands=(\n", commands[0]->name);
    for (size_t i = 0; commands[i]; i++)
        printf("    '%s:%s'\n", commands[i]->name, commands[i]->summary);
    fputs(")\nif ((CURRENT == 2)); then\n    _describe command commands\nelif [[ $words[2] == (",
          stdout);
    put_command_names(0, "|");
    puts(") ]]; then\n    command=$words[2]\n    shift words\n    ((CURRENT--))\nfi\ncase $command "
         "in");
    for (size_t i = 0; commands[i]; i++) {
        printf("%s)\n    options=(\n", commands[i]->name);
        each_option(commands[i], put_zsh_option);
        puts("    ) ;;");
    }
    puts("esac\noptions+=(");
    each_option(NULL, put_zsh_option);
    puts(")\n_arguments -s $options '*:trace:_files'");
}

static void put_fish_option(const struct command *command, const struct argp_option *option)
{
    fputs("complete -c ranklane", stdout);
    if (command == commands[0]) {
        fputs(" -n 'not __fish_seen_subcommand_from ", stdout);
        put_command_names(1, " ");
        putchar('\'');
    } else if (command) {
        printf(" -n '__fish_seen_subcommand_from %s'", command->name);
    }
    if (describe_letter(option))
        printf(" -s %c", describe_letter(option));
    printf(" -l %s%s", option->name, takes_file(option) ? " -r" : option->arg ? " -x" : "");
    if (takes_choice(option)) {
        fputs(" -a '", stdout);
        put_choices(option, "");
        putchar('\'');
    }
    fputs(" -d '", stdout);
    put_escaped(option->doc, "\\", "\\'");
    puts("'");
}

void describe_fish(void)
{
    for (size_t i = 0; commands[i]; i++) {
        printf("complete -c ranklane -n __fish_is_first_arg -a %s -d '%s'\n", commands[i]->name,
               commands[i]->summary);
        each_option(commands[i], put_fish_option);
    }
    each_option(NULL, put_fish_option);
}
