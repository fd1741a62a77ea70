#include "recording/demangle.h"

#include "base/memory.h"
#include "base/text.h"

#include <dlfcn.h>
#include <pthread.h>

static char *(*demangler)(const char *symbol, char *buffer, size_t *length, int *status);

/* Wherever a C++ program runs, its library is there. ranklane itself does not need it. */
static void load_demangler(void)
{
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    demangler =
        __extension__(__typeof__(demangler))(library ? dlsym(library, "__cxa_demangle") : NULL);
}

/* "void a::f<int>(int) const" becomes "a::f<int>". Only a template's name has a return type. */
static struct slice without_signature(const char *name)
{
    const char *end = strrchr(name, ')');
    for (int depth = 1; end && end > name && depth > 0;) {
        end--;
        depth += (*end == ')') - (*end == '(');
    }
    if (!end || end == name)
        return slice_of(name);
    const char *start = name;
    int depth = 0;
    for (const char *at = name;
         end[-1] == '>' && at < end && strncmp(at, "operator", strlen("operator")) != 0; at++) {
        depth += (strchr("<({", *at) != NULL) - (strchr(">)}", *at) != NULL);
        start = depth == 0 && *at == ' ' ? at + 1 : start;
    }
    return (struct slice){start, (size_t)(end - start)};
}

/* gfortran writes __solver_MOD_step for the routine step of the module solver. */
static void add_plain(struct buffer *out, const char *name)
{
    const char *mark = strncmp(name, "__", 2) == 0 ? strstr(name + 2, "_MOD_") : NULL;
    if (mark) {
        text_add_clean(out, (struct slice){name + 2, (size_t)(mark - name - 2)});
        buffer_add_text(out, "::");
    }
    text_add_clean(out, slice_of(mark ? mark + strlen("_MOD_") : name));
}

void demangle_add(struct buffer *out, const char *symbol)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    char *bare = text_printf(
        "%.*s", (int)strcspn(symbol + (*symbol == '.'), ".@") + (*symbol == '.'), symbol);
    char *readable = NULL;
    if (strncmp(bare, "_Z", 2) == 0 && pthread_once(&once, load_demangler) == 0 && demangler)
        readable = demangler(bare, NULL, NULL, &(int){0});
    if (readable)
        text_add_clean(out, without_signature(readable));
    else
        add_plain(out, bare);
    if (strstr(symbol, "._omp_fn."))
        buffer_add_text(out, " [parallel]");
    memory_free(readable);
    memory_free(bare);
}
