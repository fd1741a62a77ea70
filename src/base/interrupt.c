#include "base/interrupt.h"

#include "base/array.h"

static const int enders[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

sigset_t interrupt_hold(void)
{
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(enders); i++) {
        struct sigaction action;
        if (sigaction(enders[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&held, enders[i]);
    }
    sigprocmask(SIG_BLOCK, &held, NULL);
    return held;
}

bool interrupt_has_arrived(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(enders); i++)
        if (sigismember(&pending, enders[i]) == 1)
            return true;
    return false;
}

void interrupt_release(const sigset_t *held)
{
    sigprocmask(SIG_UNBLOCK, held, NULL);
}
