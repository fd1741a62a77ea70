#include "support/tmux.h"

#include <unistd.h>

void await(const char *command, const char *text)
{
    for (int attempt = 0; attempt < 1500 && !strstr(run("%s", command).out, text); attempt++)
        usleep(20000);
    expect_has(run("%s", command).out, text);
}

void await_screen(const char *text)
{
    await(TMUX "capture-pane -p", text);
}

void send_keys(const char *keys)
{
    output_of(TMUX "send-keys %s", keys);
}

static void stop_server(void *unused)
{
    (void)unused;
    run(TMUX "kill-server");
}

void start_shell(void)
{
    output_of(TMUX "-f /dev/null new-session -d -x 80 -y 24 "
                   "'env TERM=xterm-256color PS1=ready: HISTFILE= bash --norc' ';' set status off");
    keep(NULL, stop_server);
    await_screen("ready:");
    send_keys("'stty -g >before' Enter");
}

void start_viewer(const char *command)
{
    send_keys(format("'clear; %s' Enter", command));
    await_screen("q quit");
}

char *viewer_pid(void)
{
    return output_of("shell=$(" TMUX
                     "display -p '#{pane_pid}'); tr -d ' ' </proc/$shell/task/$shell/children");
}

void expect_restored(int status)
{
    await(TMUX "display -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag}'", "0 1 0");
    send_keys("'echo status $? $(stty -g | cmp - before && echo same)' Enter");
    await_screen(format("status %d same", status));
}
