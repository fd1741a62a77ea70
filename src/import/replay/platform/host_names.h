/* The names that a prefix, a radical such as 0-3,8 and a suffix give to a set of hosts. */
#pragma once

#include "import/replay/platform/document.h"

struct host_names {
    struct document *document;
    xmlNode *element;
    const char *prefix, *suffix;
    struct slice ranges; /* that are still to come */
    int64_t next, last;  /* of the current range */
    struct buffer name;  /* the current one; the caller frees it */
};

struct host_names host_names_of(struct document *document, xmlNode *element);

/* False after the last one, or once the document has failed. */
bool host_names_next(struct host_names *names);
