/* Writes an export with progress on standard error. An interrupt leaves no partial file. */
#pragma once

#include "cli/messages.h"
#include "export/export.h"

/* It reports what fails. */
enum status save_file(const struct selection *selection, struct export_request *request,
                      struct export_result *result);
