#include "ui/screen/rescue.h"

#include "base/ending.h"

#include <curses.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

/* Drag reports, clicks, and their wide encoding. */
#define MOUSE_OFF "\033[?1002l\033[?1006;1000l"

static struct {
    int terminal;
    struct termios modes;
    char text[512];
    size_t length;
} rescue;

void rescue_note_modes(int terminal)
{
    rescue.terminal = terminal;
    tcgetattr(terminal, &rescue.modes);
}

static int add_byte(int byte)
{
    if (rescue.length < sizeof rescue.text)
        rescue.text[rescue.length++] = (char)byte;
    return byte;
}

/* Keys that were typed for the viewer are dropped, so that the shell does not run them. */
static void restore(void)
{
    tcsetattr(rescue.terminal, TCSANOW, &rescue.modes);
    if (write(rescue.terminal, rescue.text, rescue.length) > 0)
        tcflush(rescue.terminal, TCIFLUSH);
}

void rescue_arm(bool has_mouse)
{
    const char *const texts[] = {has_mouse ? MOUSE_OFF : NULL, tigetstr("sgr0"), tigetstr("cnorm"),
                                 tigetstr("rmkx"),
                                 tigetstr("rmcup") ? tigetstr("rmcup") : tigetstr("clear")};
    rescue.length = 0;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (texts[i])
            tputs(texts[i], 1, add_byte);
    ending_set_undo(LEFTOVER_TERMINAL, restore);
}
