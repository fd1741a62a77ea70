/* Restores the terminal without ncurses, which a signal handler or another thread cannot call. */
#pragma once

#include <stdbool.h>

/* Call it before ncurses changes the terminal's modes. */
void rescue_note_modes(int terminal);

/* Call it once ncurses has the terminal. It sets the undo of LEFTOVER_TERMINAL (base/ending.h). */
void rescue_arm(bool has_mouse);
