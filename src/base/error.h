/* Why something failed, as one line for the user. Only the command line prints it. */
#pragma once

#include <stdbool.h>

struct error {
    char message[1024];
    bool blames_option; /* and not a file. Whoever knows that sets it, after the message */
};

/* Always returns false, so that a failing function can `return error_set(...)`. */
bool error_set(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts a place, such as "FILE:LINE: ", before the message. Returns false. */
bool error_prefix(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
