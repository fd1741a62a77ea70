#include "import/mpi/stack_tree.h"

#include "import/producers/spelling.h"

/* Far deeper than any tracer follows a stack, inlined functions included. */
enum { DEEPEST_NODE = 2000 };

struct stack_tree stack_tree_make(struct builder *builder)
{
    struct stack_tree tree = {
        .builder = builder,
        .state_type = builder_add_type(builder, TYPE_STATE, slice_of("region"), NO_RGB)};
    intern_add(&tree.node_keys, slice_of(""));
    ARRAY_PUSH(tree.nodes, (struct stack_node){.value = NO_ID, .details = NO_ID});
    return tree;
}

void stack_tree_free(struct stack_tree *tree)
{
    ARRAY_FREE(tree->nodes);
    ARRAY_FREE(tree->values);
    ARRAY_FREE(tree->descent);
    intern_free(&tree->node_keys);
    intern_free(&tree->value_keys);
    buffer_free(&tree->text);
}

uint32_t stack_tree_child(struct stack_tree *tree, uint32_t parent, uint32_t value,
                          uint32_t details)
{
    if (tree->nodes.at[parent].depth == DEEPEST_NODE)
        parent = tree->nodes.at[parent].parent;
    struct stack_node node = {parent, tree->nodes.at[parent].depth + 1, value, details};
    uint32_t id = intern_add(&tree->node_keys, (struct slice){(const char *)&node, sizeof node});
    if (id == tree->nodes.count)
        ARRAY_PUSH(tree->nodes, node);
    return id;
}

uint32_t stack_tree_common(const struct stack_tree *tree, uint32_t a, uint32_t b)
{
    while (a != b) {
        uint32_t *deeper = tree->nodes.at[a].depth > tree->nodes.at[b].depth ? &a : &b;
        *deeper = tree->nodes.at[*deeper].parent;
    }
    return a;
}

/* True if the value is new, and still needs its meaning. */
static bool find_value(struct stack_tree *tree, struct slice key, struct slice name,
                       uint32_t *value)
{
    uint32_t id = intern_add(&tree->value_keys, key);
    bool is_new = id == tree->values.count;
    if (is_new)
        ARRAY_PUSH(tree->values, builder_add_value(tree->builder, tree->state_type, name, NO_RGB));
    *value = tree->values.at[id];
    return is_new;
}

/* A call with large counts is the same call. */
uint32_t stack_tree_call_value(struct stack_tree *tree, struct slice name)
{
    uint32_t value;
    if (name.length > 2 && slice_is(slice_from(name, name.length - 2), "_c"))
        name.length -= 2;
    if (!find_value(tree, name, name, &value))
        return value;
    spell_frame(tree->builder, value);
    if (spelled_operation(name) != OP_NONE)
        spell_value(tree->builder, value, slice_of(""));
    return value;
}

uint32_t stack_tree_function_value(struct stack_tree *tree, struct slice name, struct slice file,
                                   uint32_t line)
{
    uint32_t value;
    buffer_clear(&tree->text);
    buffer_printf(&tree->text, "%.*s\t%.*s\t%u", (int)name.length, name.at, (int)file.length,
                  file.at, line);
    if (find_value(tree, buffer_slice(&tree->text), name.length > 0 ? name : slice_of("[unnamed]"),
                   &value)) {
        spell_frame(tree->builder, value);
        builder_set_source(tree->builder, value, file, line);
    }
    return value;
}

uint32_t stack_tree_find(const struct stack_tree *tree, uint32_t node, uint32_t value)
{
    while (node != STACK_ROOT && tree->nodes.at[node].value != value)
        node = tree->nodes.at[node].parent;
    return node;
}

struct state_ref lane_stack_move(struct lane_stack *lane, uint32_t node, time_ns at)
{
    struct stack_tree *tree = lane->tree;
    struct state_ref begun = NO_STATE;
    uint32_t common = stack_tree_common(tree, lane->node, node);
    for (; lane->node != common; lane->node = tree->nodes.at[lane->node].parent)
        builder_pop_on_track(tree->builder, lane->track, at, NO_ID);
    for (uint32_t each = node; each != common; each = tree->nodes.at[each].parent)
        ARRAY_PUSH(tree->descent, each);
    if (lane->track == NO_ID && node != common)
        lane->track = builder_track(
            tree->builder, (struct record){.container = lane->container, .type = tree->state_type});
    while (tree->descent.count > 0) {
        struct stack_node next = tree->nodes.at[tree->descent.at[--tree->descent.count]];
        begun =
            builder_push_on_track(tree->builder, lane->track, at, next.value, NO_ID, next.details);
    }
    lane->node = node;
    return begun;
}
