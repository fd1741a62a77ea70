/* The functions and lines of a recording's addresses. They are kept in its file of names, so that
 * they outlive the build of the program. What that lacks is looked up in the program itself. */
#pragma once

#include "base/buffer.h"
#include "base/intern.h"

struct names {
    struct intern addresses;          /* "IDENTITY\tOFFSET" */
    ARRAY(const char *) descriptions; /* by address, as symbols_describe gives them */
    struct arena texts;
    struct intern modules;
    ARRAY(struct symbols *) symbols; /* by module */
    struct buffer fresh;             /* the lines that the file lacks */
    struct buffer key;
    struct intern sources; /* the files whose hashes have been noted */
};

struct names names_read(const char *folder);
void names_free(struct names *names);

/* `module` is its identity, a blank and its path. The text is empty if nothing is known. */
const char *names_describe(struct names *names, struct slice module, uint64_t offset);

/* Looks up every address that the folder's ranks have defined, and adds the new ones to its file.
 * It also notes what their source files hold. */
void names_complete(struct names *names, const char *folder);
