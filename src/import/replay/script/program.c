#include "import/replay/script/program.h"

#include "import/replay/script/grammar.h"

#include <assert.h>

struct rank_position {
    size_t next_statement;
    struct location location; /* of the next call */
};

struct script_reader {
    const struct script *script;
    struct rank_position *ranks;
    struct error unused;
};

/* A location is no action of its own. It describes the next call, and the computing before that. */
static bool next_action(void *context, int32_t rank, double now, struct action *action)
{
    (void)now;
    struct script_reader *reader = context;
    struct rank_position *position = &reader->ranks[rank];
    const struct actor *actor = &reader->script->actors.at[rank];
    while (position->next_statement < actor->statements.count) {
        const struct statement *statement = &actor->statements.at[position->next_statement++];
        bool decoded = action_decode(reader->script, rank, statement, action,
                                     &(struct decode_notes){0}, &reader->unused);
        assert(decoded);
        (void)decoded;
        if (action->kind == ACTION_LOCATION) {
            position->location = action->location;
            continue;
        }
        action->location = position->location;
        action->is_last = position->next_statement == actor->statements.count;
        if (action->kind != ACTION_COMPUTE)
            position->location = (struct location){0};
        return true;
    }
    return false;
}

static int32_t matching_tag(void *context, struct message message)
{
    const struct script_reader *reader = context;
    return script_matching_tag(reader->script, message.source, message.destination, message.tag);
}

struct program script_program_new(const struct script *script)
{
    struct script_reader *reader = NEW(struct script_reader, 1);
    reader->script = script;
    reader->ranks = NEW(struct rank_position, script->actors.count);
    return (struct program){.context = reader,
                            .ranks = script_ranks(script),
                            .action_count = script->action_count,
                            .waits_take_receives_first = script->dialect == DIALECT_NAMED,
                            .next_action = next_action,
                            .matching_tag = matching_tag};
}

void script_program_free(struct program *program)
{
    struct script_reader *reader = program->context;
    memory_free(reader->ranks);
    memory_free(reader);
}
