#include "import/recording/stacks.h"

#include "base/text.h"
#include "import/producers/spelling.h"

#include <fnmatch.h>

/* Far deeper than the recorder follows a stack, inlined functions included. */
enum { DEEPEST_NODE = 2000 };

struct stack_tree stack_tree_make(struct builder *builder, struct names *names,
                                  const struct intern *texts)
{
    struct stack_tree tree = {
        .builder = builder,
        .names = names,
        .texts = texts,
        .state_type = builder_add_type(builder, TYPE_STATE, slice_of("region"), NO_RGB)};
    intern_add(&tree.node_keys, slice_of(""));
    ARRAY_PUSH(tree.nodes, (struct stack_node){.value = NO_ID, .details = NO_ID});
    return tree;
}

void stack_tree_free(struct stack_tree *tree)
{
    ARRAY_FREE(tree->nodes);
    ARRAY_FREE(tree->values);
    ARRAY_FREE(tree->functions);
    ARRAY_FREE(tree->descent);
    intern_free(&tree->node_keys);
    intern_free(&tree->value_keys);
    buffer_free(&tree->text);
    ARRAY_FREE(tree->lines);
    pair_map_free(&tree->line_of);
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

static uint32_t function_value(struct stack_tree *tree, struct slice name, struct slice file,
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

static void add_function(struct stack_tree *tree, struct function_at_address function,
                         struct slice file, uint32_t line)
{
    struct call_details details = NO_CALL_DETAILS;
    function.site = details.site =
        file.length > 0 ? builder_add_site(tree->builder, file, line) : NO_ID;
    function.details = file.length > 0 ? builder_add_call_details(tree->builder, details) : NO_ID;
    function.has_line = line > 0;
    ARRAY_PUSH(tree->functions, function);
}

static uint32_t take_line(struct slice *fields)
{
    struct slice field = slice_take_until(fields, '\t');
    int64_t line = 0;
    decimal_take_digits(&field, &line);
    return (uint32_t)MIN(line, INT32_MAX);
}

static void add_described(struct stack_tree *tree, struct slice description)
{
    slice_skip(&description, "\t");
    while (description.length > 0) {
        struct slice name = slice_take_until(&description, '\t');
        struct slice file = slice_take_until(&description, '\t');
        uint32_t value = function_value(tree, name, file, take_line(&description));
        file = slice_take_until(&description, '\t');
        add_function(tree,
                     (struct function_at_address){.value = value,
                                                  .is_main = slice_equals(name, slice_of("main"))},
                     file, take_line(&description));
    }
}

/* Its text is a build id and a path, or only a name for the kernel's own module. */
static const char *module_name(const struct stack_tree *tree, const struct recorded_frame *frame)
{
    const char *text = frame->text == NO_ID ? "unknown" : intern_get(tree->texts, frame->text).at;
    return strchr(text, '/') || !strchr(text, ' ') ? basename(text) : strchr(text, ' ') + 1;
}

/* Code without a symbol goes by its module, and by its offset in that. */
static void list_functions(struct stack_tree *tree, const struct recorded_frame *frame)
{
    struct slice text = frame->text == NO_ID ? slice_of("") : intern_get(tree->texts, frame->text);
    tree->functions.count = 0;
    if (frame->kind == RECORD_SCRIPT_FRAME) {
        struct slice name = slice_take_until(&text, '\t');
        uint32_t value = function_value(tree, name, text, frame->first_line);
        add_function(tree, (struct function_at_address){.value = value}, text, frame->line);
    } else if (frame->text != NO_ID) {
        add_described(tree, slice_of(names_describe(tree->names, text, frame->offset)));
    }
    if (tree->functions.count == 0) {
        char *description =
            text_printf("[%s]\t\t0\t+%#lx\t0", module_name(tree, frame), frame->offset + 1);
        add_described(tree, slice_of(description));
        memory_free(description);
    }
}

static bool is_in_module(const struct stack_tree *tree, const struct recorded_frame *frame,
                         const char *pattern)
{
    return frame->kind == RECORD_FRAME && fnmatch(pattern, module_name(tree, frame), 0) == 0;
}

/* These frames are the same in every program: what lies between it and MPI, and what starts it. */
static bool is_left_out(const struct stack_tree *tree, const struct recorded_frame *frame,
                        struct placed_frame caller)
{
    static const char *const bindings[] = {"libranklane-record*", "libmpi_mpifh*", "libmpi_usempi*",
                                           "libmpi_cxx*",         "libmpifort*",   "libmpichfort*",
                                           "libmpicxx*",          "libmpichcxx*"};
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        if (is_in_module(tree, frame, bindings[i]))
            return true;
    if (frame->kind == RECORD_SCRIPT_FRAME)
        return strstr(intern_get(tree->texts, frame->text).at, "\t<frozen importlib.") != NULL;
    return !caller.has_main &&
           (is_in_module(tree, frame, "libc[.-]*") || is_in_module(tree, frame, "libpthread*"));
}

static struct placed_frame place(struct stack_tree *tree, const struct recorded_frame *frame,
                                 struct placed_frame caller)
{
    if (frame->kind == RECORD_CALL_FRAME) {
        caller.node = stack_tree_child(
            tree, caller.node, stack_tree_call_value(tree, intern_get(tree->texts, frame->text)),
            caller.details);
        return caller;
    }
    if (is_left_out(tree, frame, caller))
        return caller.has_main || !is_in_module(tree, frame, "libc[.-]*")
                   ? caller
                   : (struct placed_frame){STACK_ROOT, NO_ID, false};
    list_functions(tree, frame);
    ARRAY_EACH (function, tree->functions) {
        if (function->is_main && !caller.has_main)
            caller = (struct placed_frame){STACK_ROOT, NO_ID, true};
        bool repeats_module = tree->nodes.at[caller.node].value == function->value &&
                              builder_value(tree->builder, function->value)->name[0] == '[';
        if (!repeats_module)
            caller.node = stack_tree_child(tree, caller.node, function->value, caller.details);
        caller.details = function->details;
    }
    return caller;
}

struct rank_stacks rank_stacks_make(struct stack_tree *tree, const struct rank_file *file)
{
    struct rank_stacks stacks = {tree, file, NEW(struct placed_frame, file->frames.count + 1),
                                 NEW(uint32_t, file->frames.count + 1)};
    for (size_t frame = 0; frame <= file->frames.count; frame++)
        stacks.frames[frame] =
            (struct placed_frame){frame == NO_FRAME ? STACK_ROOT : NO_ID, NO_ID, false};
    return stacks;
}

void rank_stacks_finish(struct rank_stacks *stacks)
{
    struct stack_tree *tree = stacks->tree;
    for (size_t frame = 1; frame <= stacks->file->frames.count; frame++) {
        if (stacks->samples[frame] == 0 || stacks->file->frames.at[frame - 1].kind != RECORD_FRAME)
            continue;
        list_functions(tree, &stacks->file->frames.at[frame - 1]);
        struct function_at_address innermost = ARRAY_LAST(tree->functions);
        if (!innermost.has_line || innermost.site == NO_ID)
            continue;
        uint32_t *line = pair_map_at(&tree->line_of, innermost.value, innermost.site);
        if (*line == NO_ID) {
            *line = (uint32_t)tree->lines.count;
            ARRAY_PUSH(tree->lines, (struct sampled_line){innermost.value, innermost.site, 0});
        }
        tree->lines.at[*line].count += stacks->samples[frame];
    }
    memory_free(stacks->frames);
    memory_free(stacks->samples);
}

uint32_t rank_stacks_call(struct rank_stacks *stacks, uint32_t frame)
{
    const struct recorded_frame *frames = stacks->file->frames.at;
    struct stack_tree *tree = stacks->tree;
    if (frame == NO_FRAME || frame > stacks->file->frames.count ||
        frames[frame - 1].kind != RECORD_CALL_FRAME)
        return NO_ID;
    for (uint32_t each = frame; stacks->frames[each].node == NO_ID; each = frames[each - 1].caller)
        ARRAY_PUSH(tree->descent, each);
    while (tree->descent.count > 0) {
        uint32_t each = tree->descent.at[--tree->descent.count];
        stacks->frames[each] =
            place(tree, &frames[each - 1], stacks->frames[frames[each - 1].caller]);
    }
    return stacks->frames[frame].node;
}

static uint32_t find_on_stack(const struct stack_tree *tree, uint32_t node, uint32_t value)
{
    while (node != STACK_ROOT && tree->nodes.at[node].value != value)
        node = tree->nodes.at[node].parent;
    return node;
}

/* A module's name stands for many functions, so finding it on a stack says nothing. */
uint32_t rank_stacks_sample(struct rank_stacks *stacks, uint32_t frame, uint32_t before,
                            uint32_t after)
{
    struct stack_tree *tree = stacks->tree;
    uint32_t common = stack_tree_common(tree, before, after);
    if (frame == NO_FRAME || frame > stacks->file->frames.count ||
        stacks->file->frames.at[frame - 1].kind != RECORD_FRAME)
        return common;
    list_functions(tree, &stacks->file->frames.at[frame - 1]);
    uint32_t outermost = tree->functions.at[0].value;
    bool is_module = builder_value(tree->builder, outermost)->name[0] == '[';
    uint32_t node = is_module ? STACK_ROOT : find_on_stack(tree, after, outermost);
    node = node == STACK_ROOT && !is_module ? find_on_stack(tree, before, outermost) : node;
    if (node == STACK_ROOT)
        node = tree->nodes.at[common].value == outermost
                   ? common
                   : stack_tree_child(tree, common, outermost, NO_ID);
    for (size_t i = 1; i < tree->functions.count; i++)
        node = stack_tree_child(tree, node, tree->functions.at[i].value,
                                tree->functions.at[i - 1].details);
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
        begun = builder_push_on_track(tree->builder, lane->track, at,
                                      (struct new_state){next.value, NO_ID, next.details});
    }
    lane->node = node;
    return begun;
}
