#include "import/text/stream.h"

#include "base/memory.h"
#include "compress/codec.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 64 * 1024,
    LONG_FILE = 256 * 1024, /* a shorter one is read before a thread has started */
    PATIENCE_MS = 50,       /* short enough for Esc to seem instant */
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
    int descriptor;
    int64_t size; /* negative unless it is a regular file */
    uint64_t bytes_read;
    atomic_bool abandoned;
    struct layer layers[MOST_LAYERS];
    size_t top;
    struct error fault; /* of the first layer that had one */
};

static char *end_of_ready(const struct layer *layer)
{
    return layer->block + layer->ready.length;
}

/* A pipe can stay silent for ever, so it is waited for in short spells. */
static void read_file(struct stream *stream, struct layer *file)
{
    struct pollfd pipe = {.fd = stream->descriptor, .events = POLLIN};
    while (stream->size < 0 && poll(&pipe, 1, PATIENCE_MS) == 0) {
        if (stream->abandoned) {
            file->status = INPUT_STOPPED;
            return;
        }
    }
    ssize_t count = TEMP_FAILURE_RETRY(
        read(stream->descriptor, end_of_ready(file), BLOCK_BYTES - file->ready.length));
    if (count < 0) {
        error_set(&stream->fault, "%s", strerror(errno));
        file->status = INPUT_FAILED;
        return;
    }
    file->status = count > 0 ? INPUT_LINE : INPUT_END;
    file->ready.length += (size_t)count;
    stream->bytes_read += (uint64_t)count;
}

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
            read_file(stream, layer);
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

struct stream *stream_open(const char *path, struct error *err)
{
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_set(err, "%s", strerror(errno));
        return NULL;
    }
    struct stream *stream = NEW(struct stream, 1);
    struct stat status;
    stream->descriptor = descriptor;
    stream->size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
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
        free(layer->block);
    }
    close(stream->descriptor);
    free(stream);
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

bool stream_is_long(const struct stream *stream)
{
    return stream->size < 0 || stream->size > LONG_FILE;
}

struct progress_update stream_progress(const struct stream *stream)
{
    double read = (double)stream->bytes_read;
    return (struct progress_update){.work = "Reading",
                                    .fraction = stream->size > 0 ? read / (double)stream->size : -1,
                                    .bytes = stream->bytes_read};
}

void stream_abandon(struct stream *stream)
{
    stream->abandoned = true;
}
