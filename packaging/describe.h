/* Writes the man page and the completions from the program's own tables, when it is built. */
#pragma once

#include "cli/commands.h"

#include <stdio.h>

/* A command's help without its hidden options and their zeroed end. Headings have no name. With
 * NULL, the options that all commands share. */
struct command_help describe_command(const struct command *command);

/* Its short form, or 0. */
static inline char describe_letter(const struct argp_option *option)
{
    return (char)(option->key > ' ' && option->key <= '~' ? option->key : 0);
}

/* Copies the page, and fills in its lines @COMMANDS@, @OPTIONS@ and @KEYS@. */
void describe_manual(FILE *page);

void describe_bash(void);
void describe_zsh(void);
void describe_fish(void);
