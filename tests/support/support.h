/* Each test runs in a scratch folder of its own. What these helpers return lasts until it ends. */
#pragma once

#include "base/buffer.h"
#include "model/query/selection.h"

#include <criterion/criterion.h>

#define SUITE(name) TestSuite(name, .init = scratch_enter, .fini = scratch_leave, .timeout = 600)

void scratch_enter(void);
void scratch_leave(void);

/* Has `release` called on the thing when the test ends. */
void *keep(void *thing, void (*release)(void *thing));

char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

void write_file(const char *path, const char *text);
char *read_file(const char *path);

struct result {
    int status;
    char *out, *err;
};

/* A bash command line, with ranklane on the path and $SOURCE the project's folder. */
struct result run(const char *command, ...) __attribute__((format(printf, 1, 2)));

/* The standard output of a command that must succeed. */
#define output_of(...) succeeded(run(__VA_ARGS__))
char *succeeded(struct result result);

/* jq's answer about the JSON that a ranklane command prints. */
#define expect_json(arguments, question, answer)                                                   \
    do {                                                                                           \
        const char *got = output_of("ranklane %s --json | jq -cj '%s'", arguments, question);      \
        cr_assert_str_eq(got, answer, "%s: %s is %s, not %s", arguments, question, got, answer);   \
    } while (0)

#define MISREAD "$SOURCE/tests/traces/misread/"

/* The folder of public "paje" or "replay" traces. Skips the test if there is none. */
const char *corpus(const char *kind);

typedef ARRAY(char *) lines;

lines split_lines(const char *text);

/* Fails at the first difference, order aside. */
void expect_same_lines(const char *actual, const char *expected, const char *context);

#define expect_has(text, part) cr_assert(strstr(text, part), "no '%s' in:\n%s", part, text)
#define expect_lacks(text, part) cr_assert(!strstr(text, part), "'%s' in:\n%s", part, text)
