#include "cli/save.h"

#include "cli/progress_line.h"

enum status save_file(const struct selection *selection, struct export_request *request,
                      struct export_result *result)
{
    struct error err;
    request->destination.progress = progress_line_for(&request->destination);
    bool saved = export_save(selection, request, result, &err);
    progress_line_clear();
    return saved ? STATUS_DONE : report(STATUS_FAILED, "%s", err.message);
}
