#include "cli/progress_line.h"

#include "base/numeric.h"
#include "base/progress_meter.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, USUAL_WIDTH = 80 };

/* There is one standard error, so this module has no handle. */
static struct progress_meter meter;
static int shown_width;

static void draw(void)
{
    struct buffer line = {0};
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    buffer_printf(&line, "%s ", meter.update.work);
    for (int i = 0; meter.update.fraction >= 0 && i < BAR_WIDTH; i++)
        buffer_printf(&line, "%s%c%s", i == 0 ? "[" : "",
                      i < meter.update.fraction * BAR_WIDTH ? '#' : '.',
                      i + 1 == BAR_WIDTH ? "] " : "");
    progress_meter_describe(&meter, &line);
    int room = (size.ws_col > 0 ? size.ws_col : USUAL_WIDTH) - 1;
    shown_width = MIN(MAX(shown_width, (int)line.length), room);
    fprintf(stderr, "\r%-*.*s", shown_width, shown_width, buffer_text(&line));
    buffer_free(&line);
}

/* A job in the background keeps off the shell's prompt. */
static bool report(void *unused, struct progress_update update)
{
    (void)unused;
    if (progress_meter_update(&meter, update, monotonic_now()) &&
        tcgetpgrp(STDERR_FILENO) == getpgrp())
        draw();
    return true;
}

struct progress progress_line_start(void)
{
    meter = progress_meter_start(monotonic_now());
    return (struct progress){report, NULL};
}

struct progress progress_line_for(const struct destination *destination)
{
    struct stat status;
    bool redirected = fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    return output_is_file(destination) || redirected ? progress_line_start() : (struct progress){0};
}

void progress_line_clear(void)
{
    if (shown_width > 0)
        fprintf(stderr, "\r%*s\r", shown_width, "");
    shown_width = 0;
}
