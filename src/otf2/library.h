/* What reading and writing OTF2 share: libotf2 itself, kept from printing. */
#pragma once

#include <otf2/otf2.h>
#include <stdbool.h>

/* From now on libotf2 prints nothing, and its running out of memory ends the program as ours does,
 * unless a damaged file may be the cause. Call it before any other thread uses the library. */
void otf2_silence(void);

/* What first went wrong on this thread since the last call, or NULL. The text lasts. */
const char *otf2_take_failure(void);

/* Whether that failure is the machine's, such as a lack of descriptors, and no fault of a file. */
bool otf2_system_has_failed(void);

/* Runs `work`, and leaves it in the middle of libotf2's first failure, which it returns; or NULL.
 * After a failed write libotf2 frees a buffer twice, so it must not go on, even to close a file. */
const char *otf2_run_until_failure(void (*work)(void *context), void *context);
