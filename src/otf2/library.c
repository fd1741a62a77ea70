#include "otf2/library.h"

/* A failure is reported by each function that it passes through, and the first knows the cause. */
static _Thread_local OTF2_ErrorCode first_failure = OTF2_SUCCESS;

static OTF2_ErrorCode keep_failure(void *context, const char *file, uint64_t line,
                                   const char *function, OTF2_ErrorCode code, const char *format,
                                   va_list arguments)
{
    (void)context, (void)file, (void)line, (void)function, (void)format, (void)arguments;
    if (first_failure == OTF2_SUCCESS && code > OTF2_SUCCESS) /* the lower ones are warnings */
        first_failure = code;
    return code;
}

void otf2_silence(void)
{
    OTF2_Error_RegisterCallback(keep_failure, NULL);
    first_failure = OTF2_SUCCESS;
}

const char *otf2_take_failure(void)
{
    OTF2_ErrorCode code = first_failure;
    first_failure = OTF2_SUCCESS;
    return code == OTF2_SUCCESS ? NULL : OTF2_Error_GetDescription(code);
}

bool otf2_has_failed(void)
{
    return first_failure != OTF2_SUCCESS;
}
