/* Writes or reads the numbers and texts of a catalogue. One list of calls does both, so the two
 * cannot drift apart. After a fault in reading, all values are 0 and all lists are empty. */
#pragma once

#include "model/lanes/layout.h"

struct coder {
    struct trace *trace; /* it is only changed in reading */
    bool is_reading, has_failed;
    struct slice unread;
    struct buffer text; /* what has been written; in reading, a scratch space */
};

/* Fails the reading unless the condition holds, and returns whether it goes on. */
static inline bool coder_expect(struct coder *c, bool condition)
{
    c->has_failed |= c->is_reading && !condition;
    return !c->has_failed;
}

/* Every number takes eight bytes. These return what was written or read. */
uint64_t code_word(struct coder *c, uint64_t word);
int64_t code_number(struct coder *c, int64_t number, int64_t lowest, int64_t highest);

/* For a member of any whole-number type. A trace that is written may be read by other threads. */
#define CODE_NUMBER(c, member, lowest, highest)                                                    \
    ((c)->is_reading ? (void)((member) = (__typeof__(member))code_number(c, 0, lowest, highest))   \
                     : (void)code_word(c, (uint64_t)(member)))

#define CODE_FLAG(c, member) CODE_NUMBER(c, member, 0, 1)
#define CODE_TIME(c, member) CODE_NUMBER(c, member, TIME_MIN, TIME_MAX)
#define CODE_U32(c, member) CODE_NUMBER(c, member, 0, UINT32_MAX)
#define CODE_BELOW(c, member, count) CODE_NUMBER(c, member, 0, (int64_t)(count)-1)

/* Below the count, or NO_ID. */
void code_optional_id(struct coder *c, uint32_t *id, size_t count);
void code_real(struct coder *c, double *real);

/* Any bytes. What is read lies in the file. */
struct slice code_bytes(struct coder *c, struct slice bytes);

/* What is read is cleaned and kept among the trace's names. The second may be NULL. */
void code_name(struct coder *c, const char **name);
void code_optional_name(struct coder *c, const char **name);

/* The same for an id of trace_name. */
void code_name_id(struct coder *c, uint32_t *id);

/* The length of a list. In reading, the list gets so many zeroed elements, and no more than the
 * catalogue has room for. */
size_t code_count(struct coder *c, size_t count);

#define CODE_COUNT(c, array)                                                                       \
    ((c)->is_reading                                                                               \
         ? (void)((array).count = (array).capacity = code_count(c, 0),                             \
                  (array).at = memory_zeroed((array).count, ARRAY_ELEMENT_SIZE(array)))            \
         : (void)code_word(c, (array).count))
