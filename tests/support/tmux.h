/* A real terminal: a tmux server of the test's own, with a shell in it. */
#pragma once

#include "support/support.h"

#define TMUX "tmux -S socket "

/* Polls until the command prints the text. The limit only ends a test that has failed. */
void await(const char *command, const char *text);
void await_screen(const char *text);

void send_keys(const char *keys);
void start_shell(void);
void start_viewer(const char *command);
char *viewer_pid(void);

/* The main screen, a cursor, no mouse reports, and the modes that the shell had. */
void expect_restored(int status);
