#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    err->blames_option = false;
    va_end(arguments);
    return false;
}

bool error_prefix(struct error *err, const char *format, ...)
{
    struct error cause = *err;
    struct error place;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place.message, sizeof place.message, format, arguments);
    va_end(arguments);
    return error_set(err, "%s%s", place.message, cause.message);
}
