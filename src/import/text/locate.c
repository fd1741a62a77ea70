#include "import/text/locate.h"

#include "base/array.h"
#include "base/buffer.h"

/* A file compressed after the index was written still counts. */
static char *try_path(struct slice folder, const char *between, const char *name)
{
    static const char *const extensions[] = {"", ".gz", ".zst", ".xz", ".bz2"};
    struct buffer path = {0};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        buffer_clear(&path);
        buffer_printf(&path, "%.*s%s%s%s", (int)folder.length, folder.at, between, name,
                      extensions[i]);
        if (path_is_file(buffer_text(&path)))
            return path.at;
    }
    buffer_free(&path);
    return NULL;
}

char *locate_with_extension(const char *stem, const char *extension)
{
    return try_path(slice_of(stem), "", extension);
}

/* Names were written for the directory that the program ran in, which is anyone's guess now. */
char *locate_file(const char *referrer, struct slice name)
{
    if (name.length == 0 || memchr(name.at, '\0', name.length))
        return NULL;
    struct slice folder = {referrer, (size_t)(basename(referrer) - referrer)};
    char *wanted = memory_checked(strndup(name.at, name.length));
    bool relative = wanted[0] != '/';
    char *path = relative ? try_path(folder, "", wanted) : NULL;
    path = path ? path : try_path(slice_of(""), "", wanted);
    path = path || !relative ? path : try_path(folder, "../", wanted);
    for (const char *slash = wanted; !path && (slash = strchr(slash, '/')); slash++)
        path = try_path(folder, "", slash + 1);
    memory_free(wanted);
    return path;
}
