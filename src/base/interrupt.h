/* Holds back the signals that would end the program while something needs tidying first: a
 * temporary file, or the terminal. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Blocks those that are not ignored, and returns them. */
sigset_t interrupt_hold(void);

/* Whether a held signal is waiting, so that long work should stop. */
bool interrupt_has_arrived(void);

/* A signal that arrived meanwhile now takes its course. */
void interrupt_release(const sigset_t *held);
