#include "import/preview.h"

static bool report(void *context, struct progress_update update)
{
    const struct previewer *previewer = context;
    struct preview_sink sink = previewer->options->previews;
    if (sink.wants && sink.wants(sink.context, update))
        sink.take(sink.context, previewer->make(previewer->context),
                  previewer->goes_by_time ? CLAMP(update.fraction, 0, 1) : 0);
    return progress_report(previewer->options->progress, update);
}

struct progress previewer_progress(struct previewer *previewer)
{
    return (struct progress){report, previewer};
}
