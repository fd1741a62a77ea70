/* What reading and writing OTF2 share: libotf2 itself, kept from printing. */
#pragma once

#include <otf2/otf2.h>
#include <stdbool.h>

/* From now on libotf2 prints nothing. Call it before any other thread uses the library. */
void otf2_silence(void);

/* What first went wrong on this thread since the last call, or NULL. The text lasts. */
const char *otf2_take_failure(void);

bool otf2_has_failed(void);
