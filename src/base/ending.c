#include "base/ending.h"

#include "base/array.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

typedef void undo_function(void);

/* The thread that causes one of these gets it. Blocked, it would skip our handler. */
static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

/* By default these stop or continue the program, or do nothing. */
static const int harmless[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};

static _Atomic(undo_function *) undos[LEFTOVERS];
static void (*crash_handler)(int signal);

static bool is_among(int signal, const int *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (list[i] == signal)
            return true;
    return false;
}

void ending_set_undo(enum leftover leftover, void (*undo)(void))
{
    undos[leftover] = undo;
}

void ending_undo(void)
{
    for (enum leftover leftover = 0; leftover < LEFTOVERS; leftover++) {
        undo_function *undo = undos[leftover];
        if (undo)
            undo();
        undos[leftover] = (undo_function *)NULL;
    }
}

/* The signal is raised again, so that the shell sees what ended us. */
static void on_signal(int number)
{
    int earlier_failure = errno;
    if (is_among(number, crashes, COUNT_OF(crashes)))
        crash_handler(number);
    ending_undo();
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
    errno = earlier_failure;
}

/* A signal that is ignored, as under nohup, or that a sanitizer handles, is left alone. */
void ending_catch_signals(void (*on_crash)(int signal))
{
    static char spare_stack[1 << 16]; /* the crash may be an overflow of the usual one */
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
    crash_handler = on_crash;
    sigfillset(&action.sa_mask);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (int number = 1; number <= SIGRTMAX; number++) {
        struct sigaction before;
        if (!is_among(number, harmless, COUNT_OF(harmless)) &&
            sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(number, &action, NULL);
    }
}

sigset_t ending_hold(void)
{
    sigset_t held;
    sigset_t before;
    sigfillset(&held);
    sigdelset(&held, SIGTTIN); /* blocked, it would turn a background read into an error */
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigdelset(&held, crashes[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return before;
}

void ending_release(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}
