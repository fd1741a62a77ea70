#include "base/pattern.h"

#include "base/memory.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* About 2 ms of backtracking: patterns run at every key press. */
enum { MATCH_LIMIT = 100000 };

struct pattern {
    pcre2_code *code;
    pcre2_match_data *data;
    pcre2_match_context *context;
};

struct pattern *pattern_compile(struct slice source, struct error *err)
{
    int failure;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source.at, source.length,
                                     PCRE2_CASELESS | PCRE2_UTF, &failure, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[160];
        pcre2_get_error_message(failure, reason, sizeof reason);
        error_set(err, "bad pattern: %s", (const char *)reason);
        return NULL;
    }
    struct pattern *pattern = NEW(struct pattern, 1);
    pattern->code = code;
    pattern->data = memory_checked(pcre2_match_data_create(1, NULL));
    pattern->context = memory_checked(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(pattern->context, MATCH_LIMIT);
    return pattern;
}

bool pattern_find(struct pattern *pattern, const char *subject, bool *found, struct error *err)
{
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0, 0,
                             pattern->data, pattern->context);
    *found = result >= 0;
    if (result >= 0 || result == PCRE2_ERROR_NOMATCH)
        return true;
    return error_set(err, "the pattern is too costly to match against '%.60s'", subject);
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_context_free(pattern->context);
    pcre2_match_data_free(pattern->data);
    pcre2_code_free(pattern->code);
    memory_free(pattern);
}
