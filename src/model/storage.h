/* How a trace is stored is the model's own business, so that it can change without touching its
 * users. The compiler holds everyone else to the accessors. */
#pragma once

/* Follows the name of a member that only src/model may use. */
#ifdef BUILDING_MODEL
#define STORAGE
#else
#define STORAGE __attribute__((deprecated("only src/model reads this; use an accessor")))
#endif

/* These two enclose the inline accessors in the model's headers. */
#define STORAGE_ACCESS_BEGIN                                                                       \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")
#define STORAGE_ACCESS_END _Pragma("GCC diagnostic pop")
