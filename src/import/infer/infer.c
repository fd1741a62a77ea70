#include "import/infer/infer.h"

#include "import/infer/ranks.h"
#include "import/infer/repair.h"

struct trace *infer_and_finish(struct builder *builder, struct infer_hints hints)
{
    const struct trace *trace = builder_end_input(builder);
    infer_ranks(builder, trace);
    if (hints.repair_links)
        repair_links(builder, trace, hints.simgrid_version);
    return builder_finish(builder);
}
