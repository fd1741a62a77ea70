/* A borrowed run of bytes, not terminated. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

struct slice {
    const char *at;
    size_t length;
};

/* The arguments for a "%.*s" that quotes input in a message, kept short. */
#define SLICE_QUOTED(s) (int)((s).length < 60 ? (s).length : 60), (s).at

static inline struct slice slice_of(const char *text)
{
    return (struct slice){text, strlen(text)};
}

static inline struct slice slice_from(struct slice s, size_t offset)
{
    return (struct slice){s.at + offset, s.length - offset};
}

enum { SHORT_SLICE = 8 };

/* A number that differs between any two short slices of one length. Most words of a trace are
 * short, and this is far cheaper than a call to memcmp. */
static inline uint64_t slice_packed(struct slice s)
{
    const unsigned char *at = (const unsigned char *)s.at;
    if (s.length < 4)
        return s.length == 0 ? 0
                             : (uint64_t)(at[0] | at[s.length / 2] << 8 | at[s.length - 1] << 16);
    uint32_t head;
    uint32_t tail;
    memcpy(&head, at, sizeof head);
    memcpy(&tail, at + s.length - sizeof tail, sizeof tail);
    return (uint64_t)tail << 32 | head;
}

static inline bool slice_equals(struct slice a, struct slice b)
{
    if (a.length != b.length)
        return false;
    if (a.length <= SHORT_SLICE)
        return slice_packed(a) == slice_packed(b);
    size_t last = a.length - SHORT_SLICE;
    return last > SHORT_SLICE ? memcmp(a.at, b.at, a.length) == 0
                              : memcmp(a.at, b.at, SHORT_SLICE) == 0 &&
                                    memcmp(a.at + last, b.at + last, SHORT_SLICE) == 0;
}

/* Whether `s` is `word`, ignoring case. */
static inline bool slice_is(struct slice s, const char *word)
{
    return s.length == strlen(word) && (s.length == 0 || strncasecmp(s.at, word, s.length) == 0);
}

/* Drops `prefix`, ignoring case, if `s` starts with it. */
static inline bool slice_skip(struct slice *s, const char *prefix)
{
    size_t length = strlen(prefix);
    if (s->length < length || strncasecmp(s->at, prefix, length) != 0)
        return false;
    *s = slice_from(*s, length);
    return true;
}

static inline struct slice slice_trimmed(struct slice s)
{
    while (s.length > 0 && (s.at[0] == ' ' || s.at[0] == '\t'))
        s = slice_from(s, 1);
    while (s.length > 0 && (s.at[s.length - 1] == ' ' || s.at[s.length - 1] == '\t'))
        s.length--;
    return s;
}

/* Takes what comes before the first separator, or all, off the front. The separator goes too. */
static inline struct slice slice_take_until(struct slice *s, char separator)
{
    const char *end = s->length > 0 ? memchr(s->at, separator, s->length) : NULL;
    struct slice part = {s->at, end ? (size_t)(end - s->at) : s->length};
    *s = slice_from(*s, part.length + (end != NULL));
    return part;
}
