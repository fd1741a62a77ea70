#include "record/frames.h"

#include "record/process.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The table of frames then takes 8 MiB. A full one starts anew, and frames are defined again. */
enum { FIRST_SLOTS = 1 << 10, MOST_SLOTS = 1 << 19 };
enum { MOST_MODULES = 1024 };

struct frame_slot {
    uint64_t key;
    uint32_t caller, frame;
};

struct module {
    uintptr_t base;
    uint64_t name_hash;
};

/* The process's lock guards all of these. */
static struct frame_slot *slots;
static size_t slot_count, used_slots;
static uint32_t frame_count, module_count;
static struct module modules[MOST_MODULES];

static struct frame_slot *find_slot(uint32_t caller, uint64_t key)
{
    size_t i = XXH3_64bits_withSeed(&key, sizeof key, caller);
    while (slots[i &= slot_count - 1].frame != NO_FRAME &&
           (slots[i].key != key || slots[i].caller != caller))
        i++;
    return &slots[i];
}

static bool grow(void)
{
    if (slot_count == MOST_SLOTS) {
        memset(slots, 0, slot_count * sizeof *slots);
        used_slots = 0;
        return true;
    }
    struct frame_slot *old = slots;
    size_t old_count = slot_count;
    struct frame_slot *larger = calloc(old ? 2 * old_count : FIRST_SLOTS, sizeof *slots);
    if (!larger)
        return false;
    slots = larger;
    slot_count = old ? 2 * old_count : FIRST_SLOTS;
    for (size_t i = 0; old && i < old_count; i++)
        if (old[i].frame != NO_FRAME)
            *find_slot(old[i].caller, old[i].key) = old[i];
    free(old);
    return true;
}

/* Call with the lock. True if the frame is new, and the caller must define it. */
static bool number_frame(uint32_t caller, uint64_t key, uint32_t *frame)
{
    *frame = NO_FRAME;
    if (4 * used_slots >= 3 * slot_count && !grow()) {
        process_stop("out of memory");
        return false;
    }
    struct frame_slot *slot = find_slot(caller, key);
    bool is_new = slot->frame == NO_FRAME;
    if (is_new) {
        *slot = (struct frame_slot){key, caller, ++frame_count};
        used_slots++;
    }
    *frame = slot->frame;
    return is_new;
}

struct module_search {
    uintptr_t address, base;
    char path[PATH_MAX];
    char identity[2 * LONGEST_BUILD_ID + 1];
};

static void read_build_id(struct module_search *search, const uint8_t *at, const ElfW(Phdr) * notes)
{
    size_t alignment = notes->p_align == 8 ? 8 : 4;
    for (const uint8_t *end = at + notes->p_memsz; at + sizeof(ElfW(Nhdr)) <= end;) {
        const ElfW(Nhdr) *note = (const void *)at;
        const uint8_t *id = at + ((sizeof *note + note->n_namesz + alignment - 1) & -alignment);
        at = id + ((note->n_descsz + alignment - 1) & -alignment);
        if (at <= end && note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            strcmp((const char *)(note + 1), "GNU") == 0)
            for (size_t i = 0; i < note->n_descsz && i < LONGEST_BUILD_ID; i++)
                snprintf(search->identity + 2 * i, 3, "%02x", id[i]);
    }
}

static int find_module(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct module_search *search = context;
    const ElfW(Phdr) *end = info->dlpi_phdr + info->dlpi_phnum;
    bool holds_it = false;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < end; part++)
        holds_it |= part->p_type == PT_LOAD &&
                    search->address - info->dlpi_addr - part->p_vaddr < part->p_memsz;
    if (!holds_it)
        return 0;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < end; part++)
        if (part->p_type ==
            PT_NOTE) /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader's own address */
            read_build_id(search, (const uint8_t *)(info->dlpi_addr + part->p_vaddr), part);
    search->base = info->dlpi_addr;
    snprintf(search->path, sizeof search->path, "%s",
             info->dlpi_name[0] ? info->dlpi_name : "/proc/self/exe");
    return 1;
}

/* A module without a build id is known by its size and the time of its last change. */
static void define_module(struct stream *own, struct module_search *search)
{
    struct stat status = {0};
    if (!search->identity[0]) {
        stat(search->path, &status);
        snprintf(search->identity, sizeof search->identity, SIZE_AND_TIME,
                 SIZE_AND_TIME_OF(status));
    }
    char *path = realpath(search->path, NULL);
    char *text;
    if (asprintf(&text, "%s %s", search->identity, path ? path : search->path) < 0)
        text = NULL;
    stream_put_text(own, RECORD_MODULE, text ? text : "", NULL, 0);
    free(text);
    free(path);
}

static uint32_t number_module(struct stream *own, struct module_search *search)
{
    struct module wanted = {search->base, XXH3_64bits(search->path, strlen(search->path))};
    for (uint32_t i = 0; i < module_count; i++)
        if (modules[i].base == wanted.base && modules[i].name_hash == wanted.name_hash)
            return i + 1;
    if (!search->path[0] || module_count == MOST_MODULES)
        return NO_MODULE;
    define_module(own, search);
    modules[module_count] = wanted;
    return ++module_count;
}

/* The loader's lock is never taken inside ours, since a library's constructor may call MPI. */
uint32_t frame_of_address(uint32_t caller, uintptr_t address)
{
    process_lock();
    uint32_t frame = slots ? find_slot(caller, address)->frame : NO_FRAME;
    process_unlock();
    if (frame != NO_FRAME)
        return frame;
    struct module_search search = {.address = address};
    dl_iterate_phdr(find_module, &search);
    struct stream *own = process_lock();
    uint32_t module = number_module(own, &search);
    if (number_frame(caller, address, &frame))
        PUT(own, FRAME, caller, module, (int64_t)(address - search.base));
    process_unlock();
    return frame;
}

uint32_t frame_of_call(uint32_t caller, const char *name)
{
    uint32_t frame;
    struct stream *own = process_lock();
    if (number_frame(caller, (uintptr_t)name, &frame))
        PUT_TEXT(own, CALL_FRAME, name, caller);
    process_unlock();
    return frame;
}

uint32_t frame_of_script(uint32_t caller, const char *function, int first_line, int line)
{
    uint32_t frame;
    struct stream *own = process_lock();
    if (number_frame(caller, XXH3_64bits_withSeed(function, strlen(function), (uint64_t)line),
                     &frame))
        PUT_TEXT(own, SCRIPT_FRAME, function, caller, line, first_line);
    process_unlock();
    return frame;
}
