#include "compress/codec.h"

#include "base/memory.h"
#include "base/numeric.h"

static const struct codec *const codecs[] = {&gzip_codec, &zstd_codec, &xz_codec, &bzip2_codec,
                                             NULL};

const struct codec *codec_for_bytes(struct slice bytes)
{
    for (size_t i = 0; codecs[i]; i++)
        if (codecs[i]->can_start(bytes))
            return codecs[i];
    return NULL;
}

const struct codec *codec_for_path(const char *path)
{
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && codecs[i]; i++)
        if (strcasecmp(suffix, codecs[i]->suffix) == 0)
            return codecs[i];
    return NULL;
}

bool codec_bytes_fit(struct slice bytes, struct slice signature)
{
    return memcmp(bytes.at, signature.at, MIN(bytes.length, signature.length)) == 0;
}

void codec_advance(struct codec_buffers *buffers, size_t input_left, size_t room_left)
{
    buffers->in = slice_from(buffers->in, buffers->in.length - input_left);
    buffers->filled = buffers->size - room_left;
}

void codec_require_memory(bool had_enough)
{
    if (!had_enough)
        memory_checked(NULL);
}

size_t codec_suffix_length(const char *path)
{
    const struct codec *codec = codec_for_path(path);
    return codec ? strlen(codec->suffix) : 0;
}

struct slice path_stem(const char *path)
{
    const char *name = basename(path);
    const char *end = strchr(name, '\0') - codec_suffix_length(name);
    const char *dot = memrchr(name, '.', (size_t)(end - name));
    return (struct slice){path, (size_t)((dot ? dot : end) - path)};
}
