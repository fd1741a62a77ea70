#include "export/export.h"

#include "base/text.h"
#include "compress/codec.h"
void export_list_names(struct buffer *out)
{
    for (size_t i = 0; export_formats[i]; i++)
        buffer_printf(out, "%s%s", i > 0 ? "|" : "", export_formats[i]->name);
}

void export_list_extensions(struct buffer *out)
{
    for (size_t i = 0; export_formats[i]; i++)
        text_add_alternative(out, export_formats[i]->extensions[0], i == 0, !export_formats[i + 1]);
}

static bool has_extension(const struct export_format *format, struct slice extension)
{
    for (size_t i = 0; i < MOST_EXTENSIONS && format->extensions[i]; i++)
        if (slice_is(extension, format->extensions[i]))
            return true;
    return false;
}

bool export_format_for(const char *path, const struct export_format **format)
{
    struct slice extension = slice_from(slice_of(path), path_stem(path).length);
    extension.length -= codec_suffix_length(path);
    for (size_t i = 0; export_formats[i]; i++) {
        if (has_extension(export_formats[i], extension)) {
            *format = export_formats[i];
            return true;
        }
    }
    return extension.length == 0;
}

bool export_check(const struct export_request *request, struct error *err)
{
    return (request->format->check ? request->format->check : output_check)(&request->destination,
                                                                            err);
}

bool export_save(const struct selection *selection, const struct export_request *request,
                 struct export_result *result, struct error *err)
{
    struct output output;
    *result = (struct export_result){0};
    if (request->format->save)
        return request->format->save(selection, &request->destination, result, err);
    if (!output_open(&output, &request->destination, err))
        return false;
    *result = request->format->write(selection, request->options, &output);
    return output_close(&output, err);
}
