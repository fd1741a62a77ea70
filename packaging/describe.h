/* Writes the man page and the completions from the program's own tables, when it is built. */
#pragma once

#include "cli/commands.h"

#include <stdio.h>

typedef ARRAY(struct argp_option) option_list;

/* Without the hidden ones. Headings have no name. With NULL, those that all commands share. */
option_list describe_options(const struct command *command);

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
