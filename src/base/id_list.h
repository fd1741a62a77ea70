#pragma once

#include "base/array.h"
#include "base/id.h"
#include "base/numeric.h"

typedef ARRAY(uint32_t) id_list;

/* For sorting one. */
static inline int compare_ids(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}
