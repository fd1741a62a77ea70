#include "import/paje/parts.h"

#include "import/text/locate.h"

#include <sys/stat.h>

/* False if it was seen before, under any name. */
static bool is_new(struct parts *parts, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    size_t known = intern_count(&parts->identities);
    return intern_add(&parts->identities,
                      (struct slice){(const char *)identity, sizeof identity}) == known;
}

void parts_init(struct parts *parts, const char *path)
{
    *parts = (struct parts){0};
    is_new(parts, strcmp(path, "-") == 0 ? "/dev/stdin" : path);
    ARRAY_PUSH(parts->list, (struct part){.file = 0, .parent = NO_ID});
}

void parts_free(struct parts *parts)
{
    ARRAY_FREE(parts->list);
    ARRAY_FREE(parts->ends);
    intern_free(&parts->identities);
}

void parts_add(struct parts *parts, struct builder *builder, struct slice name,
               struct origin origin)
{
    if (name.length == 0)
        return;
    char *path = locate_file(builder_file(builder, origin.file), name);
    if (!path)
        builder_explain(builder, ANOMALY_MISSING_FILE, origin,
                        "cannot find '%.*s', which holds part of the trace", SLICE_QUOTED(name));
    else if (is_new(parts, path))
        ARRAY_PUSH(parts->list, (struct part){.file = builder_add_file(builder, path),
                                              .parent = parts->current});
    memory_free(path);
}
