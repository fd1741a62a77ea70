/* The keys of SimGrid's settings, in all their spellings, and what each does to a replay. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/slice.h"

#include <stddef.h>

enum setting_kind {
    SETTING_NUMBER, /* a negative one acts as 0 */
    SETTING_POSITIVE,
    SETTING_BYTES,
    SETTING_SPEED,
    SETTING_SWITCH,
    SETTING_CHOICE,
    SETTING_LATENCY_FACTORS,
    SETTING_BANDWIDTH_FACTORS,
    SETTING_OVERHEADS,
    SETTING_PRECISION, /* of SimGrid's arithmetic; the kinds from here on set nothing */
    SETTING_NOT_MODELLED,
    SETTING_NO_EFFECT,
};

/* Every list is of words separated by blanks, and may be NULL. */
struct setting_key {
    const char *name;
    const char *older_names, *names_in_4;

    size_t offset;            /* in struct config */
    const char *values;       /* that are modelled; a choice lists them in its enum's order */
    const char *other_values; /* of a choice, those that only SimGrid has */
    double coarsest;          /* precision that leaves the times as they are */
    enum setting_kind kind;
    bool is_scalar_in_3_32; /* of factors: one number, for the models other than SMPI */
    bool is_algorithm;      /* of the collective that it is named after */
    bool is_set_by_smpirun; /* on its command line, so that a platform's value has no effect */
};

/* NULL if SimGrid has no such key. Letter case, _ and - make no difference. */
const struct setting_key *setting_key_find(struct slice name);

/* Whether only SimGrid 4 knows the key by this name. */
bool setting_key_is_spelled_as_in_4(const struct setting_key *key, struct slice name);

/* Every key in turn, and NULL past the last. */
const struct setting_key *setting_key_at(size_t index);

/* Appends the words that complete a --cfg, with a blank after each: KEY:VALUE for every choice that
 * is modelled, and KEY: for the other modelled keys. */
void setting_keys_list(struct buffer *out);

/* Says which keys there are. Returns false. */
bool setting_key_refuse(struct slice name, struct error *err);
