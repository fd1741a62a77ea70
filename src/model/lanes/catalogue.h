/* A trace's definitions as a .lanes file has them. Calls and kinds of anomaly go by name, so that
 * their enums may change. */
#pragma once

#include "model/lanes/coder.h"

/* `set_count` is that of the sets of user fields. In reading, every id is checked against what it
 * refers to, except those of states, and the tables are left empty. */
void code_catalogue(struct coder *c, size_t set_count);
