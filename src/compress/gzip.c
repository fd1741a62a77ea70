#include "compress/codec.h"

#include "base/memory.h"

#define ZLIB_CONST
#include <zlib.h>

/* zlib's way to ask for gzip's header and checksum, and its default use of memory. */
enum { GZIP_WINDOW_BITS = MAX_WBITS + 16, MEMORY_LEVEL = 8 };

static bool can_start(struct slice bytes)
{
    return codec_bytes_fit(bytes, slice_of("\x1f\x8b"));
}

static enum codec_status run(z_stream *stream, struct codec_buffers *buffers,
                             int (*step)(z_stream *, int), int flush)
{
    stream->next_in = (const Bytef *)buffers->in.at;
    stream->avail_in = (uInt)buffers->in.length;
    stream->next_out = (Bytef *)buffers->out + buffers->filled;
    stream->avail_out = (uInt)(buffers->size - buffers->filled);
    int status = step(stream, flush);
    codec_advance(buffers, stream->avail_in, stream->avail_out);
    codec_require_memory(status != Z_MEM_ERROR);
    return status == Z_STREAM_END                    ? CODEC_ENDED
           : status == Z_OK || status == Z_BUF_ERROR ? CODEC_GOING
                                                     : CODEC_DAMAGED;
}

static void *open_decoder(void)
{
    z_stream *stream = NEW(z_stream, 1);
    codec_require_memory(inflateInit2(stream, GZIP_WINDOW_BITS) == Z_OK);
    return stream;
}

static enum codec_status decode(void *stream, struct codec_buffers *buffers)
{
    return run(stream, buffers, inflate, Z_NO_FLUSH);
}

static void close_decoder(void *stream)
{
    inflateEnd(stream);
    memory_free(stream);
}

static void *open_encoder(void)
{
    z_stream *stream = NEW(z_stream, 1);
    codec_require_memory(deflateInit2(stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                                      MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK);
    return stream;
}

static enum codec_status encode(void *stream, struct codec_buffers *buffers)
{
    return run(stream, buffers, deflate, buffers->finish ? Z_FINISH : Z_NO_FLUSH);
}

static void close_encoder(void *stream)
{
    deflateEnd(stream);
    memory_free(stream);
}

const struct codec gzip_codec = {
    .name = "gzip",
    .suffix = ".gz",
    .can_start = can_start,
    .decoder = {.open = open_decoder, .step = decode, .close = close_decoder},
    .encoder = {.open = open_encoder, .step = encode, .close = close_encoder},
};
