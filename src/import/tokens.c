#include "import/tokens.h"

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

void tokens_split(token_list *tokens, struct slice line)
{
    const char *at = line.at;
    const char *end = at + line.length;
    tokens->count = 0;
    for (;;) {
        while (at < end && is_blank(*at))
            at++;
        if (at == end || *at == '#')
            return;
        bool quoted = *at == '"';
        const char *start = at += quoted;
        while (at < end && (quoted ? *at != '"' : !is_blank(*at)))
            at++;
        ARRAY_PUSH(*tokens, (struct slice){start, (size_t)(at - start)});
        at += at < end;
    }
}
