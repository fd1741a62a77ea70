#include "compress/codec.h"

#include "base/memory.h"

#include <zstd.h>
#include <zstd_errors.h>

/* pzstd starts its files with a frame that is there to be skipped. Its first byte has 16 forms. */
static bool can_start(struct slice bytes)
{
    return codec_bytes_fit(bytes, slice_of("\x28\xb5\x2f\xfd")) ||
           ((bytes.at[0] & 0xf0) == 0x50 &&
            codec_bytes_fit(slice_from(bytes, 1), slice_of("\x2a\x4d\x18")));
}

static enum codec_status status_of(size_t result)
{
    codec_require_memory(ZSTD_getErrorCode(result) != ZSTD_error_memory_allocation);
    return ZSTD_isError(result) ? CODEC_DAMAGED : result == 0 ? CODEC_ENDED : CODEC_GOING;
}

/* Without the largest window, it would refuse what `zstd --long=31` writes. */
static void *open_decoder(void)
{
    ZSTD_DCtx *context = memory_checked(ZSTD_createDCtx());
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return context;
}

static enum codec_status decode(void *context, struct codec_buffers *buffers)
{
    ZSTD_inBuffer in = {.src = buffers->in.at, .size = buffers->in.length};
    ZSTD_outBuffer out = {.dst = buffers->out, .size = buffers->size, .pos = buffers->filled};
    size_t result = ZSTD_decompressStream(context, &out, &in);
    codec_advance(buffers, in.size - in.pos, out.size - out.pos);
    return status_of(result);
}

static void close_decoder(void *context)
{
    ZSTD_freeDCtx(context);
}

static void *open_encoder(void)
{
    ZSTD_CCtx *context = memory_checked(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    return context;
}

static enum codec_status encode(void *context, struct codec_buffers *buffers)
{
    ZSTD_inBuffer in = {.src = buffers->in.at, .size = buffers->in.length};
    ZSTD_outBuffer out = {.dst = buffers->out, .size = buffers->size, .pos = buffers->filled};
    size_t result =
        ZSTD_compressStream2(context, &out, &in, buffers->finish ? ZSTD_e_end : ZSTD_e_continue);
    codec_advance(buffers, in.size - in.pos, out.size - out.pos);
    enum codec_status status = status_of(result);
    return status == CODEC_ENDED && !buffers->finish ? CODEC_GOING : status;
}

static void close_encoder(void *context)
{
    ZSTD_freeCCtx(context);
}

const struct codec zstd_codec = {
    .name = "zstd",
    .suffix = ".zst",
    .can_start = can_start,
    .decoder = {.open = open_decoder, .step = decode, .close = close_decoder},
    .encoder = {.open = open_encoder, .step = encode, .close = close_encoder},
};
