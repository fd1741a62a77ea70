#include "ui/screen/terminal.h"

#include "base/array.h"
#include "base/ending.h"
#include "base/memory.h"
#include "ui/screen/rescue.h"

#include <curses.h>
#include <errno.h>
#include <poll.h>
#include <resolv.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* Long enough for the rest of a key's sequence to arrive, and too short for Esc to feel slow. */
enum { ESCAPE_DELAY_MS = 25 };

/* More events than ncurses keeps for one KEY_MOUSE. */
enum { MOUSE_QUEUE = 16 };

static struct {
    SCREEN *screen;
    FILE *tty;
    bool has_mouse, direct_color;
    ARRAY(struct input_event) events; /* read, and not yet handled */
    sigset_t handled;
    int handled_signals; /* a descriptor that wakes poll() */
} terminal;

/* mousemask() leaves drag reports off. */
static void report_drags(bool on)
{
    if (terminal.has_mouse) {
        fputs(on ? "\033[?1002h" : "\033[?1002l", terminal.tty);
        fflush(terminal.tty);
    }
}

static void leave_screen(void)
{
    report_drags(false);
    endwin();
    ending_set_undo(LEFTOVER_TERMINAL, NULL);
}

static void watch_signals(void)
{
    sigemptyset(&terminal.handled);
    sigaddset(&terminal.handled, SIGWINCH);
    sigaddset(&terminal.handled, SIGTSTP);
    sigprocmask(SIG_BLOCK, &terminal.handled, NULL);
    terminal.handled_signals = signalfd(-1, &terminal.handled, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void configure(void)
{
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    if (!getenv("ESCDELAY")) /* a slow connection may need a longer one */
        set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    if (has_colors()) {
        start_color();
        use_default_colors();
    }
    terminal.direct_color = tigetflag("RGB") > 0;
    mouseinterval(0);
    terminal.has_mouse = mousemask(ALL_MOUSE_EVENTS | REPORT_MOUSE_POSITION, NULL) != 0;
    report_drags(true);
}

bool terminal_open(struct error *err)
{
    if (terminal.tty)
        return true;
    terminal.tty = fopen("/dev/tty", "r+e");
    if (!terminal.tty)
        return error_set(err, "cannot open the terminal: %s", strerror(errno));
    unsetenv("LINES"); /* these would freeze the size */
    unsetenv("COLUMNS");
    watch_signals();
    sigset_t before = ending_hold();
    rescue_note_modes(fileno(terminal.tty));
    terminal.screen = newterm(NULL, terminal.tty, terminal.tty);
    signal(SIGTSTP, SIG_DFL); /* ncurses has installed a handler of its own */
    bool can_draw = terminal.screen && tigetstr("cup");
    if (can_draw) {
        configure();
        rescue_arm(terminal.has_mouse);
    }
    ending_release(&before);
    if (can_draw)
        return true;
    terminal_close();
    const char *name = getenv("TERM");
    return error_set(err, "cannot draw on a terminal of type '%s'; set TERM, or use render",
                     name ? name : "");
}

void terminal_close(void)
{
    if (!terminal.tty)
        return;
    if (terminal.screen) {
        leave_screen();
        delscreen(terminal.screen);
    }
    fclose(terminal.tty);
    terminal.tty = NULL;
    ARRAY_FREE(terminal.events);
    close(terminal.handled_signals);
    sigprocmask(SIG_UNBLOCK, &terminal.handled, NULL);
}

int terminal_colors(void)
{
    return has_colors() ? COLORS : 0;
}

struct box terminal_size(void)
{
    return (struct box){0, 0, COLS, LINES};
}

/* With direct colour, the numbers below 8 still mean the basic colours, so one bit of blue is set.
 */
static int curses_color(color index)
{
    return terminal.direct_color && index > WHITE ? (int)(color_to_rgb(index) | 8) : index;
}

static void show_cell(int x, int y, struct cell cell)
{
    attr_t style = (cell.pen.style & BOLD ? A_BOLD : 0) |
                   (cell.pen.style & UNDERLINE ? A_UNDERLINE : 0) |
                   (cell.pen.style & REVERSE ? A_REVERSE : 0);
    int pair = 0;
    if (cell.pen.ink != DEFAULT_COLOR || cell.pen.paper != DEFAULT_COLOR)
        pair = alloc_pair(curses_color(cell.pen.ink), curses_color(cell.pen.paper));
    pair = pair < 0 ? 0 : pair;
    wchar_t glyph[] = {(wchar_t)cell.glyph, 0};
    cchar_t character;
    setcchar(&character, glyph, style, 0, &pair);
    mvadd_wch(y, x, &character);
}

void terminal_show(const struct grid *grid)
{
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++)
            if (grid_at(grid, x, y)->glyph != 0)
                show_cell(x, y, *grid_at(grid, x, y));
    refresh();
}

void terminal_copy(struct slice text)
{
    size_t size = text.length / 3 * 4 + 5;
    char *encoded = NEW(char, size);
    b64_ntop((const unsigned char *)text.at, text.length, encoded, size);
    fprintf(terminal.tty, "\033]52;c;%s\a", encoded);
    fflush(terminal.tty);
    memory_free(encoded);
}

static uint32_t mouse_key(mmask_t state)
{
    static const struct {
        mmask_t state;
        uint32_t key;
    } keys[] = {{.state = BUTTON4_PRESSED, .key = MOUSE_WHEEL_UP},
                {.state = BUTTON5_PRESSED, .key = MOUSE_WHEEL_DOWN},
                {.state = BUTTON1_PRESSED, .key = MOUSE_PRESS},
                {.state = BUTTON1_RELEASED, .key = MOUSE_RELEASE},
                {.state = REPORT_MOUSE_POSITION, .key = MOUSE_DRAG}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (state & keys[i].state)
            return keys[i].key;
    return 0;
}

/* One KEY_MOUSE can stand for several events, which come newest first. */
static void read_mouse(void)
{
    MEVENT queue[MOUSE_QUEUE];
    size_t count = 0;
    while (count < MOUSE_QUEUE && getmouse(&queue[count]) == OK)
        count++;
    while (count-- > 0)
        if (mouse_key(queue[count].bstate) != 0)
            ARRAY_PUSH(terminal.events, (struct input_event){mouse_key(queue[count].bstate),
                                                             queue[count].x, queue[count].y});
}

static uint32_t function_key(wint_t code)
{
    static const struct {
        wint_t code;
        uint32_t key;
    } keys[] = {
        {.code = KEY_UP, .key = K_UP},
        {.code = KEY_DOWN, .key = K_DOWN},
        {.code = KEY_LEFT, .key = K_LEFT},
        {.code = KEY_RIGHT, .key = K_RIGHT},
        {.code = KEY_SLEFT, .key = K_SHIFT_LEFT},
        {.code = KEY_SRIGHT, .key = K_SHIFT_RIGHT},
        {.code = KEY_HOME, .key = K_HOME},
        {.code = KEY_END, .key = K_END},
        {.code = KEY_PPAGE, .key = K_PAGE_UP},
        {.code = KEY_NPAGE, .key = K_PAGE_DOWN},
        {.code = KEY_BACKSPACE, .key = K_BACKSPACE},
        {.code = KEY_DC, .key = K_DELETE},
        {.code = KEY_ENTER, .key = K_ENTER},
        {.code = KEY_F(1), .key = K_F1},
        {.code = KEY_BTAB, .key = K_SHIFT_TAB},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].code == code)
            return keys[i].key;
    return 0;
}

static void read_keys(void)
{
    wint_t code;
    for (int kind; (kind = get_wch(&code)) != ERR;) {
        uint32_t key = kind == KEY_CODE_YES ? function_key(code) : code;
        if (kind == KEY_CODE_YES && code == KEY_MOUSE)
            read_mouse();
        else if (key == CONTROL('l'))
            clearok(curscr, TRUE);
        else if (key != 0)
            ARRAY_PUSH(terminal.events, (struct input_event){.key = key == '\n' ? K_ENTER : key});
    }
}

static void return_to_screen(void)
{
    sigprocmask(SIG_BLOCK, &terminal.handled, NULL);
    rescue_arm(terminal.has_mouse);
    refresh();
    keypad(stdscr, TRUE);
    report_drags(true);
}

static void suspend(void)
{
    leave_screen();
    raise(SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &terminal.handled, NULL); /* stops here until continued */
    return_to_screen();
}

static void handle_signals(void)
{
    struct signalfd_siginfo received;
    while (read(terminal.handled_signals, &received, sizeof received) > 0)
        if (received.ssi_signo == SIGTSTP)
            suspend();
    struct winsize size;
    if (ioctl(fileno(terminal.tty), TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0 &&
        resizeterm(size.ws_row, size.ws_col) == ERR)
        memory_checked(NULL);
    clearok(curscr, TRUE);
}

/* Meanwhile Ctrl-C is the program's alone, and Ctrl-Z stops both. */
int terminal_lend(char *const *arguments)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    struct sigaction interrupt;
    sigset_t all;
    pid_t child;
    sigfillset(&all);
    posix_spawn_file_actions_init(&files);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        posix_spawn_file_actions_adddup2(&files, fileno(terminal.tty), descriptor);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    leave_screen();
    sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_IGN}, &interrupt);
    sigprocmask(SIG_UNBLOCK, &terminal.handled, NULL);
    int failure = posix_spawnp(&child, arguments[0], &files, &attributes, arguments, environ);
    while (failure == 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    sigaction(SIGINT, &interrupt, NULL);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return_to_screen();
    handle_signals(); /* the window may have another size */
    return failure;
}

/* False when the program must end. */
static bool gather_events(int patience_ms, int wake)
{
    enum { KEYS, HANDLED, WAKE };
    struct pollfd sources[] = {[KEYS] = {.fd = fileno(terminal.tty), .events = POLLIN},

                               [HANDLED] = {.fd = terminal.handled_signals, .events = POLLIN},
                               [WAKE] = {.fd = wake, .events = POLLIN}};
    if (poll(sources, COUNT_OF(sources), patience_ms) < 0)
        return errno == EINTR;
    if (sources[KEYS].revents & ~POLLIN)
        return false;
    if (sources[WAKE].revents)
        eventfd_read(wake, &(eventfd_t){0});
    if (sources[HANDLED].revents)
        handle_signals();
    read_keys();
    return true;
}

/* A handler may start long work, during which more events are added. */
bool terminal_wait(int wake, event_handler *handle, void *context)
{
    bool going = gather_events(terminal.events.count > 0 ? 0 : -1, wake);
    for (size_t i = 0; going && i < terminal.events.count; i++)
        handle(context, terminal.events.at[i]);
    terminal.events.count = 0;
    return going;
}

bool terminal_asks_to_stop(void)
{
    size_t known = terminal.events.count;
    if (!gather_events(0, -1))
        return true;
    for (size_t i = known; i < terminal.events.count; i++) {
        uint32_t key = terminal.events.at[i].key;
        if (key == K_ESCAPE || key == 'q') {
            terminal.events.count = key == 'q' ? i + 1 : i;
            return true;
        }
    }
    return false;
}
