#include "model/lanes/coder.h"

#include "base/text.h"

uint64_t code_word(struct coder *c, uint64_t word)
{
    if (!c->is_reading) {
        buffer_add(&c->text, (struct slice){(const char *)&word, sizeof word});
        return word;
    }
    if (!coder_expect(c, c->unread.length >= sizeof word))
        return 0;
    memcpy(&word, c->unread.at, sizeof word);
    c->unread = slice_from(c->unread, sizeof word);
    return word;
}

int64_t code_number(struct coder *c, int64_t number, int64_t lowest, int64_t highest)
{
    number = (int64_t)code_word(c, (uint64_t)number);
    return coder_expect(c, number >= lowest && number <= highest) ? number : 0;
}

void code_optional_id(struct coder *c, uint32_t *id, size_t count)
{
    int64_t number = code_number(c, *id == NO_ID ? -1 : (int64_t)*id, -1, (int64_t)count - 1);
    if (c->is_reading)
        *id = (uint32_t)number;
}

void code_real(struct coder *c, double *real)
{
    uint64_t bits;
    memcpy(&bits, real, sizeof bits);
    bits = code_word(c, bits);
    if (c->is_reading)
        memcpy(real, &bits, sizeof bits);
}

struct slice code_bytes(struct coder *c, struct slice bytes)
{
    size_t length = code_word(c, bytes.length);
    size_t padding = -length % WORD_BYTES;
    if (!c->is_reading) {
        buffer_add(&c->text, bytes);
        memset(buffer_extend(&c->text, padding), 0, padding);
        return bytes;
    }
    if (!coder_expect(c, length <= c->unread.length && length + padding <= c->unread.length))
        return slice_of("");
    bytes = (struct slice){c->unread.at, length};
    c->unread = slice_from(c->unread, length + padding);
    return bytes;
}

void code_name_id(struct coder *c, uint32_t *id)
{
    if (c->is_reading)
        *id = intern_add(&c->trace->names, text_clean(code_bytes(c, (struct slice){0}), &c->text));
    else
        code_bytes(c, intern_get(&c->trace->names, *id));
}

void code_name(struct coder *c, const char **name)
{
    uint32_t id = NO_ID;
    if (!c->is_reading) {
        code_bytes(c, slice_of(*name));
        return;
    }
    code_name_id(c, &id);
    *name = trace_name(c->trace, id);
}

void code_optional_name(struct coder *c, const char **name)
{
    if (code_number(c, *name != NULL, 0, 1))
        code_name(c, name);
}

size_t code_count(struct coder *c, size_t count)
{
    return (size_t)code_number(c, (int64_t)count, 0,
                               (int64_t)MIN(c->unread.length / WORD_BYTES, INT32_MAX));
}
