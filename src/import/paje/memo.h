/* Remembers what recent records meant. Apart from times and keys, a trace repeats few lines. */
#pragma once

#include "base/buffer.h"
#include "import/paje/producer.h"
#include "model/builder.h"

struct decoded {
    struct record record; /* without its time */
    uint32_t value;
    uint32_t end; /* the container of a link's half, which also has what follows */
    enum key_content key_content;
    struct link_label label;
};

struct memo_key {
    uint32_t definition;
    uint32_t edition;           /* of the symbols; never 0 */
    struct slice before, after; /* the text from the time to the link's key, and after that */
};

struct memo;

struct memo *memo_new(void);
void memo_free(struct memo *memo);

/* NULL if the record is not remembered. */
const struct decoded *memo_find(const struct memo *memo, const struct memo_key *key);
/* Where to store its meaning, in place of some other record's. The texts hold 64 bytes at most. */
struct decoded *memo_add(struct memo *memo, const struct memo_key *key);
