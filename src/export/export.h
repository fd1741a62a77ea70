/* Saves a selection in one of the export formats. */
#pragma once

#include "export/csv.h"

enum export_format { EXPORT_PAJE, EXPORT_CSV, EXPORT_JSON, EXPORT_SVG, EXPORT_FORMATS };

/* In that order. */
#define EXPORT_FORMAT_NAMES "paje|csv|json|svg"

struct export_request {
    enum export_format format;
    enum csv_table table;
    struct destination destination;
    const uint32_t *colors; /* 0xRRGGBB for each value; a figure needs them */
};

const char *export_format_name(enum export_format format);

/* The file's name without the extensions of its format and compression. */
struct slice export_stem(const char *path);

/* By the file's extension, if it has one. False if that names no format. */
bool export_format_for(const char *path, enum export_format *format);

/* `altered` receives the number of texts that the format could not hold as they are. */
bool export_save(const struct selection *selection, const struct export_request *request,
                 uint64_t *altered, struct error *err);
