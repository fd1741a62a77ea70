/* Netgen writes every Push of an instant before any Pop, which would nest a timer in the one that
 * it follows. Pushes are therefore held back until time moves on. */
#pragma once

#include "model/builder.h"

struct held_push {
    struct record record;
    uint32_t value;
};

typedef ARRAY(struct held_push) held_pushes;

void ties_push(held_pushes *held, struct builder *builder, struct record record, uint32_t value);
void ties_pop(held_pushes *held, struct builder *builder, struct record record);
void ties_flush(held_pushes *held, struct builder *builder);
