#include "support/support.h"

#include <ftw.h>
#include <locale.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

struct kept {
    void *thing;
    void (*release)(void *thing);
};

static char scratch[] = "/tmp/ranklane-test-XXXXXX";
static ARRAY(struct kept) kept;

void scratch_enter(void)
{
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0);
    cr_assert(setlocale(LC_CTYPE, "C.UTF-8"));
    setenv("LC_ALL", "C.UTF-8", 1);
    const char *other_build = getenv("RANKLANE_BUILD");
    setenv("PATH",
           format("%s:%s/tests/bin:%s", other_build ? other_build : BINARY_DIR, SOURCE_DIR,
                  getenv("PATH")),
           1);
    setenv("COMPILED", BINARY_DIR "/compiled", 1);
    setenv("SOURCE", SOURCE_DIR, 1);
    unsetenv("NO_COLOR");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void scratch_leave(void)
{
    while (kept.count > 0) {
        struct kept last = kept.at[--kept.count];
        last.release(last.thing);
    }
    ARRAY_FREE(kept);
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void *keep(void *thing, void (*release)(void *thing))
{
    ARRAY_PUSH(kept, (struct kept){thing, release});
    return thing;
}

static char *vformat(const char *pattern, va_list arguments)
{
    struct buffer text = {0};
    buffer_vprintf(&text, pattern, arguments);
    return keep(text.at ? text.at : memory_string(""), memory_free);
}

char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *text = vformat(pattern, arguments);
    va_end(arguments);
    return text;
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

char *read_file(const char *path)
{
    FILE *file = fopen(path, "r");
    cr_assert(file, "cannot read %s", path);
    char *text = NULL;
    size_t size = 0;
    bool empty = getdelim(&text, &size, '\0', file) < 0;
    fclose(file);
    keep(text, memory_free);
    return empty ? "" : text;
}

struct result run(const char *command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    char *line =
        format("exec </dev/null >.out 2>.err; set -o pipefail; %s", vformat(command, arguments));
    va_end(arguments);
    pid_t child;
    int status = 0;
    cr_assert(posix_spawnp(&child, "bash", NULL, NULL, (char *[]){"bash", "-c", line, NULL},
                           environ) == 0);
    cr_assert(waitpid(child, &status, 0) == child);
    return (struct result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                           read_file(".out"), read_file(".err")};
}

char *succeeded(struct result result)
{
    cr_assert_eq(result.status, 0, "status %d: %.500s%.500s", result.status, result.err,
                 result.out);
    return result.out;
}

const char *corpus(const char *kind)
{
    const char *folder = getenv("RANKLANE_CORPUS");
    if (!folder || !*folder) {
        /* Not a Criterion warning, which would fail the run. */
        fprintf(stderr, "skipped %s: RANKLANE_CORPUS is not set\n", criterion_current_test->name);
        cr_skip_test("RANKLANE_CORPUS is not set");
    }
    return format("%s/%s", folder, kind);
}

lines split_lines(const char *text)
{
    lines list = {0};
    char *rest = format("%s", text);
    for (char *line; (line = strtok_r(rest, "\r\n", &rest));)
        ARRAY_PUSH(list, line);
    keep(list.at, memory_free);
    return list;
}

static int compare_lines(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void expect_same_lines(const char *actual, const char *expected, const char *context)
{
    lines got = split_lines(actual);
    lines wanted = split_lines(expected);
    ARRAY_SORT(got, compare_lines);
    ARRAY_SORT(wanted, compare_lines);
    for (size_t i = 0; i < MAX(got.count, wanted.count); i++) {
        const char *a = i < got.count ? got.at[i] : "(no more)";
        const char *b = i < wanted.count ? wanted.at[i] : "(no more)";
        if (strcmp(a, b) != 0)
            cr_assert_fail("%s\n     got: %s\nexpected: %s", context, a, b);
    }
}
