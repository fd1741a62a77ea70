/* Reads every line once before the replay, so that no fault hides behind a deadlock. */
#include "import/replay/script/grammar.h"

#include <inttypes.h>

/* The k-th collective, as the first rank to reach it calls it. */
struct collective_call {
    struct action action;
    int32_t rank;
};

struct validation {
    struct script *script;
    ARRAY(struct collective_call) collectives;
    size_t fewest; /* collectives, on the rank `idler` */
    int32_t rank_with_fewest;
    size_t disputed; /* the earliest meeting that ranks disagree on */
    struct collective_call disagreeing;
};

static bool agree(const struct action *a, const struct action *b)
{
    enum action_kind kind = a->kind;
    bool same_size = kind >= ACTION_BCAST && kind <= ACTION_ALLGATHER;
    return kind == b->kind && a->root == b->root &&
           (!same_size || action_bytes(a) == action_bytes(b) || a->element_bytes == 0 ||
            b->element_bytes == 0);
}

static void compare_collective(struct validation *v, size_t number, struct collective_call own)
{
    if (number == v->collectives.count) {
        ARRAY_PUSH(v->collectives, own);
    } else if (number < v->disputed && !agree(&v->collectives.at[number].action, &own.action)) {
        v->disputed = number;
        v->disagreeing = own;
    }
}

static bool validate_rank(struct validation *v, int32_t rank, struct error *err)
{
    struct script *script = v->script;
    size_t collectives = 0;
    ARRAY_EACH (statement, script->actors.at[rank].statements) {
        struct action action;
        struct decode_notes notes;
        bool decoded = action_decode(script, rank, statement, &action, &notes, err);
        if (!decoded && notes.incomplete &&
            statement->unterminated) { /* so it is the rank's last */
            builder_add_problem(script->builder, (struct problem){.kind = ANOMALY_TRUNCATED,
                                                                  .origin = action.origin,
                                                                  .container = NO_ID});
            script->actors.at[rank].statements.count--;
            break;
        }
        if (!decoded)
            return builder_blame(script->builder, action.origin, err);
        if (notes.remark)
            builder_add_problem(script->builder, (struct problem){.kind = notes.remark_kind,
                                                                  .origin = action.origin,
                                                                  .text = notes.remark,
                                                                  .container = NO_ID});
        if (notes.distorts)
            builder_set_note(script->builder, NOTE_DISTORTED,
                             slice_of("some actions can only be replayed approximately"));
        if (action_is_collective(action.kind))
            compare_collective(v, collectives++, (struct collective_call){action, rank});
    }
    script->action_count += script->actors.at[rank].statements.count;
    if (collectives < v->fewest) {
        v->fewest = collectives;
        v->rank_with_fewest = rank;
    }
    return true;
}

static void describe(struct buffer *text, const struct collective_call *own,
                     const struct collective_call *other)
{
    const struct action *action = &own->action;
    buffer_printf(text, "rank %d calls %s", own->rank, verb_name(action));
    if (action->kind != other->action.kind)
        return;
    if (action->root != other->action.root)
        buffer_printf(text, " with root %d", action->root);
    else if (action_bytes(action) != action_bytes(&other->action))
        buffer_printf(text, " on %" PRId64 " bytes", action_bytes(action));
}

/* Only the first, since every later one follows from it. */
static void report_disagreement(const struct validation *v)
{
    struct builder *builder = v->script->builder;
    size_t number = v->disputed <= v->fewest ? v->disputed : v->fewest;
    if (number >= v->collectives.count)
        return;
    const struct collective_call *first = &v->collectives.at[number];
    const struct collective_call *blamed = number == v->disputed ? &v->disagreeing : first;
    struct buffer text = {0};
    describe(&text, blamed, first);
    if (blamed == first) {
        buffer_printf(&text, ", but rank %d has no collective left", v->rank_with_fewest);
    } else {
        buffer_add_text(&text, ", but ");
        describe(&text, first, blamed);
        buffer_printf(&text, " at %s:%" PRIu64,
                      path_display_name(builder_file(builder, first->action.origin.file)),
                      first->action.origin.number);
    }
    builder_explain(builder, ANOMALY_COLLECTIVE_MISMATCH, blamed->action.origin,
                    "ranks disagree on collective number %zu: %s%s", number + 1, buffer_text(&text),
                    blamed != first || v->script->actors.at[v->rank_with_fewest].name
                        ? " (sub-communicators are not recorded, so each runs on all ranks)"
                        : "");
    buffer_free(&text);
}

bool script_validate(struct script *script, struct error *err)
{
    struct validation validation = {.script = script, .fewest = SIZE_MAX, .disputed = SIZE_MAX};
    bool valid = true;
    for (int32_t rank = 0; valid && rank < script_ranks(script); rank++)
        valid = validate_rank(&validation, rank, err);
    if (valid)
        report_disagreement(&validation);
    ARRAY_FREE(validation.collectives);
    return valid;
}
