/* The one place that knows ncurses. There is one terminal, so this module has no handle. */
#pragma once

#include "base/error.h"
#include "base/slice.h"
#include "ui/screen/event.h"
#include "ui/screen/grid.h"

/* Takes over /dev/tty, so that a trace can come from a pipe. Until terminal_close, the signals that
 * end the program are held back (base/interrupt.h). */
bool terminal_open(struct error *err);

/* Restores the terminal. Does nothing if it is not open. */
void terminal_close(void);

int terminal_colors(void);
struct box terminal_size(void);

/* Sends only the cells that changed. */
void terminal_show(const struct grid *grid);

/* Asks the terminal to put the text on its clipboard (OSC 52), which also works over SSH. */
void terminal_copy(struct slice text);

/* Hands the terminal to a program until that ends. No shell reads the arguments. Returns an errno
 * if it cannot be started, and otherwise 0. */
int terminal_lend(char *const *arguments);

/* Sleeps until something happens or the eventfd `wake` is written to, and then handles every event
 * that has piled up. Resizing and Ctrl-Z are dealt with here. False when the program must end. */
bool terminal_wait(int wake, event_handler *handle, void *context);
/* For long work: whether Esc or q was pressed, or the program must end. It never sleeps, and keeps
 * every key but that Esc for terminal_wait. */
bool terminal_asks_to_stop(void);
