/* Messages on standard error, one clean line each, and the exit statuses that go with them. */
#pragma once

enum status { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

/* Returns `status`. */
enum status report(enum status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define report_warning(...) report(STATUS_DONE, "warning: " __VA_ARGS__)
