/* Saves a selection in one of the export formats. */
#pragma once

#include "export/format.h"

struct export_request {
    const struct export_format *format;
    struct export_options options;
    struct destination destination;
};

/* Whether `options.figure.waits` must be set. */
static inline bool export_needs_waits(const struct export_request *request)
{
    return request->format->is_figure ||
           (request->format->holds_one_table && request->options.table == CSV_WAITS);
}

/* Appends the formats' names, as in "paje|csv". */
void export_list_names(struct buffer *out);

/* Appends their usual extensions, as in ".paje, .csv or .svg". */
void export_list_extensions(struct buffer *out);

/* Sets the format by the file's extension, if it has one. False if that names no format. */
bool export_format_for(const char *path, const struct export_format **format);

/* Fails early where saving would: see output_check. */
bool export_check(const struct export_request *request, struct error *err);

bool export_save(const struct selection *selection, const struct export_request *request,
                 struct export_result *result, struct error *err);
