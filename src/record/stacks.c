#include "record/stacks.h"

#include "record/frames.h"
#include "record/python.h"
#include "recording/format.h"

#include <string.h>
#include <unwind.h>

/* Of a deeper stack, the innermost frames are kept. */
enum { DEEPEST_STACK = 128 };

/* A return address lies in the top word of its frame on x86-64, and near its bottom on ARM. */
enum { WORDS_SEARCHED = 1024 };

struct unwinding {
    const uintptr_t *lowest; /* where the next frame begins */
    uintptr_t addresses[DEEPEST_STACK];
    const uintptr_t *places[DEEPEST_STACK];
    unsigned depth;
    bool lacks_place;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *unwinding)
{
    struct unwinding *u = unwinding;
    uintptr_t address = _Unwind_GetIP(context);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder's own address */
    const uintptr_t *top = (const uintptr_t *)_Unwind_GetCFA(context);
    if (u->depth == 0 && top <= u->lowest)
        return _URC_NO_REASON;
    if (address == 0 || u->depth == DEEPEST_STACK)
        return _URC_END_OF_STACK;
    const uintptr_t *place = top - 1;
    while (place > u->lowest && top - place < WORDS_SEARCHED && *place != address)
        place--;
    u->lacks_place |= place < u->lowest || *place != address;
    u->addresses[u->depth] = address;
    u->places[u->depth++] = place;
    u->lowest = top;
    return _URC_NO_REASON;
}

/* Moves the node that is found to the front of its list. */
static inline struct stack_node *find_node(struct stack_node **list, uintptr_t value)
{
    struct stack_node *first = *list;
    if (!first || first->value == value)
        return first;
    struct stack_node *before = first;
    while (before->sibling && before->sibling->value != value)
        before = before->sibling;
    struct stack_node *found = before->sibling;
    if (found) {
        before->sibling = found->sibling;
        found->sibling = first;
        *list = found;
    }
    return found;
}

/* A frame of variable size can put the next address at another place, which replaces the old one.
 */
static struct stack_node *add_node(struct stack_cache *cache, struct stack_node **list,
                                   uintptr_t value, const uintptr_t *place)
{
    struct stack_node *node = find_node(list, value);
    if (!node) {
        node = &cache->nodes[cache->used++];
        *node = (struct stack_node){.value = value, .place = place, .sibling = *list};
        *list = node;
    }
    node->child = node->place == place ? node->child : NULL;
    node->place = place;
    return node;
}

static uintptr_t root_key(const void *base, const char *name)
{
    return ((uintptr_t)base ^ (uintptr_t)name << 32) * UINT64_C(0x9e3779b97f4a7c15);
}

static struct stack_node **root_list(struct stack_cache *cache, uintptr_t key)
{
    return &cache->roots[(key >> 40) % STACK_ROOTS];
}

/* An address less one lies in the call instruction, and so on the caller's line. */
__attribute__((noinline)) static uint32_t unwind(struct stack_cache *cache, const void *base,
                                                 const char *name)
{
    struct unwinding u = {.lowest = base};
    _Unwind_Backtrace(add_frame, &u);
    bool is_from_python = python_is_caller(u.addresses, u.depth);
    uint32_t frame = is_from_python ? python_frames() : NO_FRAME;
    for (unsigned i = u.depth; !is_from_python && i-- > 0;)
        frame = frame_of_address(frame, u.addresses[i] - 1);
    frame = frame_of_call(frame, name);
    if (u.lacks_place || u.depth == 0)
        return frame;
    if (cache->used + u.depth >= STACK_NODES) {
        memset(cache->roots, 0, sizeof cache->roots);
        cache->used = 0;
    }
    uintptr_t key = root_key(base, name);
    struct stack_node *node = add_node(cache, root_list(cache, key), key, u.places[0]);
    for (unsigned i = 0; i < u.depth; i++)
        node =
            add_node(cache, &node->child, u.addresses[i], i + 1 < u.depth ? u.places[i + 1] : NULL);
    node->frame = frame;
    node->is_from_python = is_from_python;
    return frame;
}

uint32_t stack_capture(struct stack_cache *cache, const void *base, const char *name)
{
    uintptr_t key = root_key(base, name);
    struct stack_node *node = find_node(root_list(cache, key), key);
    while (node && node->place)
        node = find_node(&node->child, *node->place);
    if (!node)
        return unwind(cache, base, name);
    return node->is_from_python ? frame_of_call(python_frames(), name) : node->frame;
}
