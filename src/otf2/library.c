#include "otf2/library.h"

#include "base/memory.h"

#include <errno.h>
#include <setjmp.h>
#include <string.h>

/* A failure is reported by each function that it passes through, and the first knows the cause. */
static _Thread_local OTF2_ErrorCode first_failure = OTF2_SUCCESS;

static _Thread_local jmp_buf *way_out;

/* These make room for any count that a file gives, so their failure may be the file's. */
static bool trusts_a_count(const char *function)
{
    return strstr(function, "_reader_read") || strstr(function, "IdMap") ||
           strstr(function, "id_map");
}

static OTF2_ErrorCode keep_failure(void *context, const char *file, uint64_t line,
                                   const char *function, OTF2_ErrorCode code, const char *format,
                                   va_list arguments)
{
    (void)context, (void)file, (void)line, (void)format, (void)arguments;
    /* libotf2 also gives these codes for a handle that it could not make of a damaged file. */
    if (errno == ENOMEM && (code == OTF2_ERROR_MEM_FAULT || code == OTF2_ERROR_MEM_ALLOC_FAILED ||
                            code == OTF2_ERROR_ENOMEM)) {
        if (!trusts_a_count(function))
            memory_checked(NULL);
        code = OTF2_ERROR_ENOMEM;
    }
    if (first_failure == OTF2_SUCCESS && code > OTF2_SUCCESS) /* the lower ones are warnings */
        first_failure = code;
    if (way_out && first_failure != OTF2_SUCCESS)
        longjmp(*way_out, 1);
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
    if (code == OTF2_ERROR_ENOMEM)
        return "out of memory, or a count in the file is damaged";
    return code == OTF2_SUCCESS ? NULL : OTF2_Error_GetDescription(code);
}

/* The codes in this range mirror errno. */
bool otf2_system_has_failed(void)
{
    return first_failure >= OTF2_ERROR_E2BIG && first_failure <= OTF2_ERROR_EXDEV;
}

const char *otf2_run_until_failure(void (*work)(void *context), void *context)
{
    jmp_buf here;
    otf2_silence();
    way_out = &here;
    if (setjmp(here) == 0)
        work(context);
    way_out = NULL;
    return otf2_take_failure();
}
