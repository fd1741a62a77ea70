/* Opens an archive: its anchor file and its global definitions. */
#pragma once

#include "import/otf2/loader.h"

/* Fills in the loader's definitions, setup and producer. False if nothing can be read. */
bool anchor_read(struct loader *l, const char *anchor, struct error *err);
