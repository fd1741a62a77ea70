/* Netgen writes every Push of an instant before any Pop, which would nest a timer in the one that
 * it follows. Pushes are therefore held back until time moves on. */
#pragma once

#include "model/build/builder.h"

struct deferred_push {
    struct record record;
    uint32_t value;
};

typedef ARRAY(struct deferred_push) deferred_pushes;

void deferred_push(deferred_pushes *deferred, struct builder *builder, struct record record,
                   uint32_t value);
void deferred_pop(deferred_pushes *deferred, struct builder *builder, struct record record);
void deferred_flush(deferred_pushes *deferred, struct builder *builder);
