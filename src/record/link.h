/* What the preloaded front and the wrappers for one MPI know of each other. */
#pragma once

#include <stdint.h>

#define JOIN_NAMES(a, b) a##b
#define JOIN(a, b) JOIN_NAMES(a, b)
#define QUOTE_NAME(name) #name
#define QUOTE(name) QUOTE_NAME(name)

/* Every parameter of MPI is an integer or a pointer, and no call has more than these. So a function
 * of this type can pass on any call, whichever MPI it is for. */
typedef intptr_t word;
#define WORDS                                                                                      \
    word first, word w2, word w3, word w4, word w5, word w6, word w7, word w8, word w9, word w10,  \
        word w11, word w12, word w13
#define PASSED_WORDS first, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13
typedef void (*any_function)(void);

#define NAMED(name) JOIN(CALL_, name),
enum call {
#include "record/call_names.h"
    CALL_COUNT
};

/* One for each call. `real` is MPI's own function, which the front fills in. */
struct wrapped_call {
    const char *name; /* "PMPI_Send" */
    any_function wrapper, real;
};

struct recorder {
    struct wrapped_call *calls;
    void (*tell_namer)(const char *folder); /* the front fills this in too */
};

/* The one symbol that a library of wrappers exports. */
extern struct recorder ranklane_recorder;
