#include "compress/codec.h"

#include "base/memory.h"

#include <lzma.h>

static bool can_start(struct slice bytes)
{
    static const char signature[] = "\xfd"
                                    "7zXZ"; /* its terminator is part of it */
    return codec_bytes_fit(bytes, (struct slice){signature, sizeof signature});
}

static void *open_decoder(void)
{
    lzma_stream *stream = NEW(lzma_stream, 1);
    codec_require_memory(lzma_stream_decoder(stream, UINT64_MAX, 0) == LZMA_OK);
    return stream;
}

static void *open_encoder(void)
{
    lzma_stream *stream = NEW(lzma_stream, 1);
    codec_require_memory(lzma_easy_encoder(stream, LZMA_PRESET_DEFAULT, LZMA_CHECK_CRC64) ==
                         LZMA_OK);
    return stream;
}

static enum codec_status step(void *state, struct codec_buffers *buffers)
{
    lzma_stream *stream = state;
    stream->next_in = (const uint8_t *)buffers->in.at;
    stream->avail_in = buffers->in.length;
    stream->next_out = (uint8_t *)buffers->out + buffers->filled;
    stream->avail_out = buffers->size - buffers->filled;
    lzma_ret status = lzma_code(stream, buffers->finish ? LZMA_FINISH : LZMA_RUN);
    codec_advance(buffers, stream->avail_in, stream->avail_out);
    codec_require_memory(status != LZMA_MEM_ERROR);
    return status == LZMA_STREAM_END                       ? CODEC_ENDED
           : status == LZMA_OK || status == LZMA_BUF_ERROR ? CODEC_GOING
                                                           : CODEC_DAMAGED;
}

static void close_stream(void *stream)
{
    lzma_end(stream);
    memory_free(stream);
}

const struct codec xz_codec = {
    .name = "xz",
    .suffix = ".xz",
    .can_start = can_start,
    .decoder = {.open = open_decoder, .step = step, .close = close_stream},
    .encoder = {.open = open_encoder, .step = step, .close = close_stream},
};
