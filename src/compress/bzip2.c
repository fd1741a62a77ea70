#include "compress/codec.h"

#include "base/memory.h"

#include <bzlib.h>

/* In units of 100 kB, as the bzip2 command has it. */
enum { BLOCK_SIZE = 9 };

/* A block size follows the letters, and then a block or the end. Text hardly starts like that. */
static bool can_start(struct slice bytes)
{
    enum { BLOCK_AT = 4 };
    if (!codec_bytes_fit(bytes, slice_of("BZh")))
        return false;
    if (bytes.length <= BLOCK_AT)
        return true;
    struct slice block = slice_from(bytes, BLOCK_AT);
    return codec_bytes_fit(block, slice_of("1A")) || codec_bytes_fit(block, slice_of("\x17r"));
}

static void offer(bz_stream *stream, const struct codec_buffers *buffers)
{
    stream->next_in = (char *)buffers->in.at; /* it is only read */
    stream->avail_in = (unsigned)buffers->in.length;
    stream->next_out = buffers->out + buffers->filled;
    stream->avail_out = (unsigned)(buffers->size - buffers->filled);
}

static enum codec_status conclude(const bz_stream *stream, struct codec_buffers *buffers,
                                  int status)
{
    codec_advance(buffers, stream->avail_in, stream->avail_out);
    codec_require_memory(status != BZ_MEM_ERROR);
    return status == BZ_STREAM_END ? CODEC_ENDED : status >= BZ_OK ? CODEC_GOING : CODEC_DAMAGED;
}

static void *open_decoder(void)
{
    bz_stream *stream = NEW(bz_stream, 1);
    codec_require_memory(BZ2_bzDecompressInit(stream, 0, 0) == BZ_OK);
    return stream;
}

static enum codec_status decode(void *stream, struct codec_buffers *buffers)
{
    offer(stream, buffers);
    return conclude(stream, buffers, BZ2_bzDecompress(stream));
}

static void close_decoder(void *stream)
{
    BZ2_bzDecompressEnd(stream);
    memory_free(stream);
}

static void *open_encoder(void)
{
    bz_stream *stream = NEW(bz_stream, 1);
    codec_require_memory(BZ2_bzCompressInit(stream, BLOCK_SIZE, 0, 0) == BZ_OK);
    return stream;
}

static enum codec_status encode(void *stream, struct codec_buffers *buffers)
{
    offer(stream, buffers);
    return conclude(stream, buffers, BZ2_bzCompress(stream, buffers->finish ? BZ_FINISH : BZ_RUN));
}

static void close_encoder(void *stream)
{
    BZ2_bzCompressEnd(stream);
    memory_free(stream);
}

const struct codec bzip2_codec = {
    .name = "bzip2",
    .suffix = ".bz2",
    .can_start = can_start,
    .decoder = {.open = open_decoder, .step = decode, .close = close_decoder},
    .encoder = {.open = open_encoder, .step = encode, .close = close_encoder},
};
