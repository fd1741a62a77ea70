/* Undoes what the program must not leave behind when it ends at once, as on a fatal signal. */
#pragma once

#include <signal.h>

/* In the order in which they are undone. */
enum leftover { LEFTOVER_FILES, LEFTOVER_TERMINAL, LEFTOVERS };

/* `undo` may run in a signal handler, on any thread. NULL says that there is nothing to undo. */
void ending_set_undo(enum leftover leftover, void (*undo)(void));
void ending_undo(void);

/* From now on, every signal that ends the program undoes the leftovers first. `on_crash` runs
 * before that if the signal is a crash of our own, and may end the program itself. */
void ending_catch_signals(void (*on_crash)(int signal));

/* Blocks all signals but crashes on this thread, for steps that must not be parted. It returns the
 * mask to restore. */
sigset_t ending_hold(void);
void ending_release(const sigset_t *before);
