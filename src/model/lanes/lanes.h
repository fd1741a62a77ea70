/* ranklane's own indexed file: a trace's sealed blocks as they are, and a catalogue of its
 * definitions. docs/lanes.md describes it. */
#pragma once

#include "base/error.h"
#include "model/mpi.h"

/* The file's first line. */
#define LANES_MARK "ranklane-lanes"

struct lanes_sink {
    /* Takes the next bytes, with which so much of the file is done. False stops the writing. */
    bool (*write)(void *context, struct slice bytes, double fraction);
    void *context;
};

void lanes_write(const struct trace *trace, struct lanes_sink sink);

/* Maps the file, and reads its catalogue. Each block is checked when it is first read, or with
 * `checks_all` now. NULL on failure, with a message that lacks
 * the file's name. */
struct trace *lanes_open(const char *path, bool checks_all, struct error *err);

/* A block can turn out to be damaged in the middle of any work, on any thread. The handler then
 * gets a clean message that starts with the file's name, and must not return. */
void lanes_on_damage(void (*handler)(const char *message));

/* Calls that handler if an open file has been written over, as by cp. Its pages then change under
 * us, so no result may be shown without this check. A signal handler may call it. */
void lanes_check_open_files(void);
