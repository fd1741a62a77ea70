#include "import/paje/ties.h"

void ties_flush(held_pushes *held, struct builder *builder)
{
    ARRAY_EACH (push, *held)
        builder_push_state(builder, push->record, push->value);
    held->count = 0;
}

static void flush_if_earlier(held_pushes *held, struct builder *builder, time_ns now)
{
    if (held->count > 0 && held->at[0].record.at != now)
        ties_flush(held, builder);
}

void ties_push(held_pushes *held, struct builder *builder, struct record record, uint32_t value)
{
    flush_if_earlier(held, builder, record.at);
    ARRAY_PUSH(*held, (struct held_push){record, value});
}

/* With nothing older to close, the pop is for a timer of no length. */
void ties_pop(held_pushes *held, struct builder *builder, struct record record)
{
    flush_if_earlier(held, builder, record.at);
    if (!builder_has_open_state(builder, record))
        ties_flush(held, builder);
    builder_pop_state(builder, record);
}
