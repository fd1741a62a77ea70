/* The paradigm and the role under which a value is written as a region. */
#pragma once

#include "model/trace.h"

/* A value that came from an archive keeps what it had there. */
struct region_kind region_kind_of(const struct value *value);
