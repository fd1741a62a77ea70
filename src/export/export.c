#include "export/export.h"

#include "export/paje/paje.h"

const char *export_format_name(enum export_format format)
{
    static const char *const names[EXPORT_FORMATS] = {"paje", "csv"};
    return names[format];
}

bool export_format_for(const char *path, enum export_format *format)
{
    static const struct {
        const char *extension;
        enum export_format format;
    } known[] = {{".paje", EXPORT_PAJE},
                 {".trace", EXPORT_PAJE},
                 {".ept", EXPORT_PAJE},
                 {".csv", EXPORT_CSV}};
    const char *extension = strrchr(basename(path), '.');
    for (size_t i = 0; extension && i < COUNT_OF(known); i++) {
        if (strcasecmp(extension, known[i].extension) == 0) {
            *format = known[i].format;
            return true;
        }
    }
    return extension == NULL;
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
    else
        csv_write(selection, request->table, &output);
    return output_close(&output, err);
}
