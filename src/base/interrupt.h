/* Holds back the signals that would end the program while something needs tidying first: a
 * temporary file, or the terminal. */
#pragma once

#include "base/progress.h"

#include <signal.h>

/* Blocks those that are not ignored, and returns them. */
sigset_t interrupt_hold(void);

/* Asks long work to stop once a held signal has arrived. */
struct progress interrupt_progress(void);

/* A signal that arrived meanwhile now takes its course. */
void interrupt_release(const sigset_t *held);
