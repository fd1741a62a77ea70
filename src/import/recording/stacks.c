#include "import/recording/stacks.h"

#include "base/text.h"

#include <fnmatch.h>

void frame_table_free(struct frame_table *table)
{
    ARRAY_FREE(table->functions);
    ARRAY_FREE(table->lines);
    pair_map_free(&table->line_of);
}

static void add_function(struct frame_table *table, struct function_at_address function,
                         struct slice file, uint32_t line)
{
    struct call_details details = NO_CALL_DETAILS;
    function.site = details.site =
        file.length > 0 ? builder_add_site(table->tree->builder, file, line) : NO_ID;
    function.details =
        file.length > 0 ? builder_add_call_details(table->tree->builder, details) : NO_ID;
    function.has_line = line > 0;
    ARRAY_PUSH(table->functions, function);
}

static uint32_t take_line(struct slice *fields)
{
    struct slice field = slice_take_until(fields, '\t');
    int64_t line = 0;
    decimal_take_digits(&field, &line);
    return (uint32_t)MIN(line, INT32_MAX);
}

static void add_described(struct frame_table *table, struct slice description)
{
    slice_skip(&description, "\t");
    while (description.length > 0) {
        struct slice name = slice_take_until(&description, '\t');
        struct slice file = slice_take_until(&description, '\t');
        uint32_t value =
            stack_tree_function_value(table->tree, name, file, take_line(&description));
        file = slice_take_until(&description, '\t');
        add_function(table,
                     (struct function_at_address){.value = value,
                                                  .is_main = slice_equals(name, slice_of("main"))},
                     file, take_line(&description));
    }
}

/* Its text is a build id and a path, or only a name for the kernel's own module. */
static const char *module_name(const struct frame_table *table, const struct recorded_frame *frame)
{
    const char *text = frame->text == NO_ID ? "unknown" : intern_get(table->texts, frame->text).at;
    return strchr(text, '/') || !strchr(text, ' ') ? basename(text) : strchr(text, ' ') + 1;
}

/* Code without a symbol goes by its module, and by its offset in that. */
static void list_functions(struct frame_table *table, const struct recorded_frame *frame)
{
    struct slice text = frame->text == NO_ID ? slice_of("") : intern_get(table->texts, frame->text);
    table->functions.count = 0;
    if (frame->kind == RECORD_SCRIPT_FRAME) {
        struct slice name = slice_take_until(&text, '\t');
        uint32_t value = stack_tree_function_value(table->tree, name, text, frame->first_line);
        add_function(table, (struct function_at_address){.value = value}, text, frame->line);
    } else if (frame->text != NO_ID) {
        add_described(table, slice_of(names_describe(table->names, text, frame->offset)));
    }
    if (table->functions.count == 0) {
        char *description =
            text_printf("[%s]\t\t0\t+%#lx\t0", module_name(table, frame), frame->offset + 1);
        add_described(table, slice_of(description));
        memory_free(description);
    }
}

static bool is_in_module(const struct frame_table *table, const struct recorded_frame *frame,
                         const char *pattern)
{
    return frame->kind == RECORD_FRAME && fnmatch(pattern, module_name(table, frame), 0) == 0;
}

/* These frames are the same in every program: what lies between it and MPI, and what starts it. */
static bool is_left_out(const struct frame_table *table, const struct recorded_frame *frame,
                        struct placed_frame caller)
{
    static const char *const bindings[] = {"libranklane-record*", "libmpi_mpifh*", "libmpi_usempi*",
                                           "libmpi_cxx*",         "libmpifort*",   "libmpichfort*",
                                           "libmpicxx*",          "libmpichcxx*"};
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        if (is_in_module(table, frame, bindings[i]))
            return true;
    if (frame->kind == RECORD_SCRIPT_FRAME)
        return strstr(intern_get(table->texts, frame->text).at, "\t<frozen importlib.") != NULL;
    return !caller.has_main &&
           (is_in_module(table, frame, "libc[.-]*") || is_in_module(table, frame, "libpthread*"));
}

static struct placed_frame place(struct frame_table *table, const struct recorded_frame *frame,
                                 struct placed_frame caller)
{
    if (frame->kind == RECORD_CALL_FRAME) {
        caller.node = stack_tree_child(
            table->tree, caller.node,
            stack_tree_call_value(table->tree, intern_get(table->texts, frame->text)),
            caller.details);
        return caller;
    }
    if (is_left_out(table, frame, caller))
        return caller.has_main || !is_in_module(table, frame, "libc[.-]*")
                   ? caller
                   : (struct placed_frame){STACK_ROOT, NO_ID, false};
    list_functions(table, frame);
    ARRAY_EACH (function, table->functions) {
        if (function->is_main && !caller.has_main)
            caller = (struct placed_frame){STACK_ROOT, NO_ID, true};
        bool repeats_module = table->tree->nodes.at[caller.node].value == function->value &&
                              builder_value(table->tree->builder, function->value)->name[0] == '[';
        if (!repeats_module)
            caller.node =
                stack_tree_child(table->tree, caller.node, function->value, caller.details);
        caller.details = function->details;
    }
    return caller;
}

struct rank_stacks rank_stacks_make(struct frame_table *table, const struct rank_file *file)
{
    struct rank_stacks stacks = {table, file, NEW(struct placed_frame, file->frames.count + 1),
                                 NEW(uint32_t, file->frames.count + 1)};
    for (size_t frame = 0; frame <= file->frames.count; frame++)
        stacks.frames[frame] =
            (struct placed_frame){frame == NO_FRAME ? STACK_ROOT : NO_ID, NO_ID, false};
    return stacks;
}

void rank_stacks_finish(struct rank_stacks *stacks)
{
    struct frame_table *table = stacks->table;
    for (size_t frame = 1; frame <= stacks->file->frames.count; frame++) {
        if (stacks->samples[frame] == 0 || stacks->file->frames.at[frame - 1].kind != RECORD_FRAME)
            continue;
        list_functions(table, &stacks->file->frames.at[frame - 1]);
        struct function_at_address innermost = ARRAY_LAST(table->functions);
        if (!innermost.has_line || innermost.site == NO_ID)
            continue;
        uint32_t *line = pair_map_at(&table->line_of, innermost.value, innermost.site);
        if (*line == NO_ID) {
            *line = (uint32_t)table->lines.count;
            ARRAY_PUSH(table->lines, (struct sampled_line){innermost.value, innermost.site, 0});
        }
        table->lines.at[*line].count += stacks->samples[frame];
    }
    memory_free(stacks->frames);
    memory_free(stacks->samples);
}

uint32_t rank_stacks_call(struct rank_stacks *stacks, uint32_t frame)
{
    const struct recorded_frame *frames = stacks->file->frames.at;
    struct frame_table *table = stacks->table;
    if (frame == NO_FRAME || frame > stacks->file->frames.count ||
        frames[frame - 1].kind != RECORD_CALL_FRAME)
        return NO_ID;
    for (uint32_t each = frame; stacks->frames[each].node == NO_ID; each = frames[each - 1].caller)
        ARRAY_PUSH(table->tree->descent, each);
    while (table->tree->descent.count > 0) {
        uint32_t each = table->tree->descent.at[--table->tree->descent.count];
        stacks->frames[each] =
            place(table, &frames[each - 1], stacks->frames[frames[each - 1].caller]);
    }
    return stacks->frames[frame].node;
}

/* A module's name stands for many functions, so finding it on a stack says nothing. */
uint32_t rank_stacks_sample(struct rank_stacks *stacks, uint32_t frame, uint32_t before,
                            uint32_t after)
{
    struct frame_table *table = stacks->table;
    uint32_t common = stack_tree_common(table->tree, before, after);
    if (frame == NO_FRAME || frame > stacks->file->frames.count ||
        stacks->file->frames.at[frame - 1].kind != RECORD_FRAME)
        return common;
    list_functions(table, &stacks->file->frames.at[frame - 1]);
    uint32_t outermost = table->functions.at[0].value;
    bool is_module = builder_value(table->tree->builder, outermost)->name[0] == '[';
    uint32_t node = is_module ? STACK_ROOT : stack_tree_find(table->tree, after, outermost);
    node =
        node == STACK_ROOT && !is_module ? stack_tree_find(table->tree, before, outermost) : node;
    if (node == STACK_ROOT)
        node = table->tree->nodes.at[common].value == outermost
                   ? common
                   : stack_tree_child(table->tree, common, outermost, NO_ID);
    for (size_t i = 1; i < table->functions.count; i++)
        node = stack_tree_child(table->tree, node, table->functions.at[i].value,
                                table->functions.at[i - 1].details);
    return node;
}
