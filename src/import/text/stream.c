#include "import/text/stream.h"

#include "base/memory.h"
#include "compress/codec.h"

#include <inttypes.h>

enum {
    BLOCK_BYTES = 64 * 1024,
    LONG_FILE = 256 * 1024, /* a shorter one is read before a thread has started */
    MOST_LAYERS = 4, /* a download can get compressed once more, but a file can also hold itself */
};

/* The file's own bytes, or those of the layer below it decompressed. */
struct layer {
    const struct codec *codec; /* NULL for the file */
    void *decoder;             /* NULL between members */
    uint64_t members;          /* that have ended */
    char *block;
    struct slice ready;       /* the part of the block that has not been taken */
    enum input_status status; /* that follows those bytes */
};

struct stream {
    struct file_reader file;
    struct layer layers[MOST_LAYERS];
    size_t top;
    struct error fault; /* of the first layer that had one */
};

static void fill(struct stream *stream, size_t index);

/* The codec whose signature the layer goes on with, or NULL. The file's end may cut that short. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_LAYERS bounds it */
static const struct codec *peek_codec(struct stream *stream, size_t index)
{
    struct layer *layer = &stream->layers[index];
    while (layer->status == INPUT_LINE && layer->ready.length < LONGEST_SIGNATURE &&
           (layer->ready.length == 0 || codec_for_bytes(layer->ready)))
        fill(stream, index);
    return layer->ready.length > 0 ? codec_for_bytes(layer->ready) : NULL;
}

/* Compressed files can be joined end to end, and tapes and some tools pad them with zeros. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void begin_member(struct stream *stream, size_t index)
{
    struct layer *layer = &stream->layers[index];
    struct layer *below = layer - 1;
    const struct codec *codec;
    while (!(codec = peek_codec(stream, index - 1)) && below->ready.length > 0 &&
           below->ready.at[0] == 0)
        below->ready = slice_from(below->ready, 1);
    if (codec) {
        layer->codec = codec;
        layer->decoder = codec->decoder.open();
    } else if (below->ready.length == 0) {
        layer->status = below->status;
    } else {
        error_set(&stream->fault,
                  "the file is damaged: the bytes after %s member %" PRIu64
                  " are no compressed data, and were not read",
                  layer->codec->name, layer->members);
        layer->status = INPUT_DAMAGED;
    }
}

static void note_damage(struct stream *stream, struct layer *layer)
{
    if (layer->members == 0)
        error_set(&stream->fault,
                  "the file is damaged: its %s data fails its check, so any part of what was read "
                  "may be wrong",
                  layer->codec->name);
    else
        error_set(&stream->fault,
                  "the file is damaged: %s member %" PRIu64
                  " fails its check, so what was read from it may be wrong, and the bytes after it "
                  "were not read",
                  layer->codec->name, layer->members + 1);
    layer->status = INPUT_DAMAGED;
}

/* Returns whether the decoder got anywhere. */
static bool decode(struct stream *stream, struct layer *layer, struct layer *below)
{
    struct codec_buffers buffers = {.in = below->ready,
                                    .out = layer->block,
                                    .filled = layer->ready.length,
                                    .size = BLOCK_BYTES};
    enum codec_status status = layer->codec->decoder.step(layer->decoder, &buffers);
    bool moved = buffers.filled > layer->ready.length || buffers.in.length < below->ready.length;
    below->ready = buffers.in;
    layer->ready.length = buffers.filled;
    if (status == CODEC_DAMAGED)
        note_damage(stream, layer);
    if (status == CODEC_ENDED) {
        layer->codec->decoder.close(layer->decoder);
        layer->decoder = NULL;
        layer->members++;
    }
    return moved || status != CODEC_GOING;
}

static void end_inside_member(struct stream *stream, struct layer *layer, enum input_status below)
{
    if (below == INPUT_END)
        error_set(&stream->fault, "the file is cut off here, before the checksum of its %s data",
                  layer->codec->name);
    layer->status = below == INPUT_END ? INPUT_CUT : below;
}

/* Adds to the layer's ready bytes, or sets the status that says why there are no more. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void fill(struct stream *stream, size_t index)
{
    struct layer *layer = &stream->layers[index];
    size_t known = layer->ready.length;
    layer->ready.at = memmove(layer->block, layer->ready.at, known);
    while (layer->status == INPUT_LINE && layer->ready.length == known) {
        if (index == 0) {
            layer->status = file_reader_read(&stream->file, layer->block, BLOCK_BYTES - known,
                                             &layer->ready.length, &stream->fault);
        } else if (!layer->decoder) {
            begin_member(stream, index);
        } else if (!decode(stream, layer, layer - 1)) {
            if (layer[-1].status == INPUT_LINE)
                fill(stream, index - 1);
            else
                end_inside_member(stream, layer, layer[-1].status);
        }
    }
}

static void start_layer(struct layer *layer, const struct codec *codec)
{
    char *block = memory_resized(NULL, BLOCK_BYTES, 1);
    *layer = (struct layer){.codec = codec, .block = block, .ready = {block, 0}};
}

struct stream *stream_open(const char *path, bool follows, struct error *err)
{
    struct file_reader file;
    if (!file_reader_open(&file, path, follows, err))
        return NULL;
    struct stream *stream = NEW(struct stream, 1);
    stream->file = file;
    start_layer(&stream->layers[0], NULL);
    for (const struct codec *codec;
         stream->top + 1 < MOST_LAYERS && (codec = peek_codec(stream, stream->top));)
        start_layer(&stream->layers[++stream->top], codec);
    return stream;
}

void stream_close(struct stream *stream)
{
    for (struct layer *layer = stream->layers; layer <= stream->layers + stream->top; layer++) {
        if (layer->decoder)
            layer->codec->decoder.close(layer->decoder);
        memory_free(layer->block);
    }
    file_reader_close(&stream->file);
    memory_free(stream);
}

enum input_status stream_read(struct stream *stream, struct slice *bytes, struct error *err)
{
    struct layer *top = &stream->layers[stream->top];
    if (top->ready.length == 0)
        fill(stream, stream->top);
    *bytes = top->ready;
    top->ready.length = 0;
    if (bytes->length > 0)
        return INPUT_LINE;
    if (top->status != INPUT_END)
        *err = stream->fault;
    return top->status;
}

bool stream_is_compressed(const struct stream *stream)
{
    return stream->top > 0;
}

bool stream_may_stall(const struct stream *stream)
{
    return file_reader_may_stall(&stream->file);
}

bool stream_is_long(const struct stream *stream)
{
    return stream_may_stall(stream) || stream->file.size > LONG_FILE;
}

struct progress_update stream_progress(const struct stream *stream)
{
    double read = (double)stream->file.bytes_read;
    return (struct progress_update){
        .work = "Reading",
        .fraction = stream->file.size > 0 ? read / (double)stream->file.size : -1,
        .bytes = stream->file.bytes_read};
}

void stream_abandon(struct stream *stream)
{
    file_reader_abandon(&stream->file);
}
