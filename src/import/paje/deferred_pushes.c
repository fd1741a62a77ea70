#include "import/paje/deferred_pushes.h"

void deferred_flush(deferred_pushes *deferred, struct builder *builder)
{
    ARRAY_EACH (push, *deferred)
        builder_push_state(builder, push->record, push->value);
    deferred->count = 0;
}

static void flush_if_earlier(deferred_pushes *deferred, struct builder *builder, time_ns now)
{
    if (deferred->count > 0 && deferred->at[0].record.at != now)
        deferred_flush(deferred, builder);
}

void deferred_push(deferred_pushes *deferred, struct builder *builder, struct record record,
                   uint32_t value)
{
    flush_if_earlier(deferred, builder, record.at);
    ARRAY_PUSH(*deferred, (struct deferred_push){record, value});
}

/* With nothing older to close, the pop is for a timer of no length. */
void deferred_pop(deferred_pushes *deferred, struct builder *builder, struct record record)
{
    flush_if_earlier(deferred, builder, record.at);
    if (!builder_has_open_state(builder, record))
        deferred_flush(deferred, builder);
    builder_pop_state(builder, record);
}
