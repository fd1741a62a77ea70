#include "export/export.h"

#include "export/compressor.h"
#include "export/paje/paje.h"
#include "export/svg/svg.h"
#include "export/trace_events.h"

const char *export_format_name(enum export_format format)
{
    static const char *const names[EXPORT_FORMATS] = {"paje", "csv", "json", "svg"};
    return names[format];
}

struct slice export_stem(const char *path)
{
    const char *name = basename(path);
    const char *end = strchr(name, '\0') - compressor_suffix_length(name);
    const char *dot = memrchr(name, '.', (size_t)(end - name));
    return (struct slice){path, (size_t)((dot ? dot : end) - path)};
}

bool export_format_for(const char *path, enum export_format *format)
{
    static const struct {
        const char *extension;
        enum export_format format;
    } known[] = {{".paje", EXPORT_PAJE}, {".trace", EXPORT_PAJE}, {".ept", EXPORT_PAJE},
                 {".csv", EXPORT_CSV},   {".json", EXPORT_JSON},  {".svg", EXPORT_SVG}};
    struct slice extension = slice_from(slice_of(path), export_stem(path).length);
    extension.length -= compressor_suffix_length(path);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (slice_is(extension, known[i].extension)) {
            *format = known[i].format;
            return true;
        }
    }
    return extension.length == 0;
}

bool export_save(const struct selection *selection, const struct export_request *request,
                 uint64_t *altered, struct error *err)
{
    struct output output;
    *altered = 0;
    if (!output_open(&output, &request->destination, err))
        return false;
    if (request->format == EXPORT_PAJE)
        *altered = paje_write(selection, &output);
    else if (request->format == EXPORT_JSON)
        trace_events_write(selection, &output);
    else if (request->format == EXPORT_SVG)
        svg_write(selection, request->colors, &output);
    else
        csv_write(selection, request->table, &output);
    return output_close(&output, err);
}
