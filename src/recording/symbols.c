/* libdw's own lookups search all symbols, or a whole unit, for each address. A recording has tens
 * of thousands of addresses, so both are indexed here once. */
#include "recording/symbols.h"

#if HAVE_LIBDW

#include "base/array.h"
#include "base/numeric.h"
#include "base/search.h"
#include "base/text.h"
#include "recording/demangle.h"
#include "recording/format.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <sys/stat.h>

struct code_range {
    uint64_t from, to;
    uint32_t owner; /* a symbol's index, a unit, or a scope's depth */
    Dwarf_Off die;
};

typedef ARRAY(struct code_range) code_ranges;

struct unit {
    Dwarf_Die die;
    bool is_indexed;
    code_ranges scopes; /* of its functions, each before those inlined into it */
};

struct symbols {
    Dwfl *session;
    Dwfl_Module *module;
    Dwarf *dwarf; /* or NULL */
    Dwarf_Addr bias;
    code_ranges functions, unit_ranges; /* by address */
    ARRAY(struct unit) units;
};

static int compare_ranges(const void *left, const void *right)
{
    const struct code_range *a = left;
    const struct code_range *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->owner, b->owner);
}

static const struct code_range *range_at(const code_ranges *ranges, uint64_t address)
{
    size_t after = LOWER_BOUND(i, ranges->count, ranges->at[i].from <= address);
    return after > 0 && address < ranges->at[after - 1].to ? &ranges->at[after - 1] : NULL;
}

/* The linker leaves the ranges of the code that it discards at address 0. */
static void add_ranges(code_ranges *ranges, Dwarf_Die *die, uint32_t owner)
{
    Dwarf_Addr base;
    Dwarf_Addr from;
    Dwarf_Addr to;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &from, &to)) > 0;)
        if (from > 1 && from < to)
            ARRAY_PUSH(*ranges, (struct code_range){from, to, owner, dwarf_dieoffset(die)});
}

static void index_module(struct symbols *s)
{
    for (int i = 0, count = dwfl_module_getsymtab(s->module); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        if (dwfl_module_getsym_info(s->module, i, &symbol, &address, NULL, NULL, NULL) &&
            GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
            ARRAY_PUSH(s->functions,
                       (struct code_range){address, address + symbol.st_size, (uint32_t)i, 0});
    }
    s->dwarf = dwfl_module_getdwarf(s->module, &s->bias);
    for (Dwarf_Die *die = NULL; s->dwarf && (die = dwfl_module_nextcu(s->module, die, &s->bias));) {
        add_ranges(&s->unit_ranges, die, (uint32_t)s->units.count);
        ARRAY_PUSH(s->units, (struct unit){.die = *die});
    }
    ARRAY_SORT(s->functions, compare_ranges);
    ARRAY_SORT(s->unit_ranges, compare_ranges);
}

static void index_unit(struct unit *unit)
{
    ARRAY(Dwarf_Die) path = {0};
    Dwarf_Die die;
    unit->is_indexed = true;
    if (dwarf_child(&unit->die, &die) == 0)
        ARRAY_PUSH(path, die);
    while (path.count > 0) {
        int tag = dwarf_tag(&ARRAY_LAST(path));
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            add_ranges(&unit->scopes, &ARRAY_LAST(path), tag == DW_TAG_inlined_subroutine);
        if (dwarf_child(&ARRAY_LAST(path), &die) == 0)
            ARRAY_PUSH(path, die);
        else
            while (path.count > 0 && dwarf_siblingof(&ARRAY_LAST(path), &ARRAY_LAST(path)) != 0)
                path.count--;
    }
    ARRAY_FREE(path);
}

static bool has_identity(const struct symbols *s, const struct stat *status, struct slice identity)
{
    const unsigned char *id;
    struct buffer own = {0};
    dwfl_module_getelf(s->module, &(GElf_Addr){0});
    int length = dwfl_module_build_id(s->module, &id, &(GElf_Addr){0});
    for (int i = 0; i < MIN(length, LONGEST_BUILD_ID); i++)
        buffer_printf(&own, "%02x", id[i]);
    if (length <= 0)
        buffer_printf(&own, SIZE_AND_TIME, SIZE_AND_TIME_OF(*status));
    bool is_same = slice_equals(buffer_slice(&own), identity);
    buffer_free(&own);
    return is_same;
}

struct symbols *symbols_open(const char *path, struct slice identity)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    unsetenv("DEBUGINFOD_URLS"); /* or libdw would tell a server which programs were run */
    struct symbols *s = NEW(struct symbols, 1);
    s->session = memory_checked(dwfl_begin(&callbacks));
    s->module = dwfl_report_elf(s->session, path, path, -1, 0, true);
    dwfl_report_end(s->session, NULL, NULL);
    if (!s->module || !has_identity(s, &status, identity)) {
        symbols_close(s);
        return NULL;
    }
    index_module(s);
    return s;
}

void symbols_close(struct symbols *symbols)
{
    if (!symbols)
        return;
    ARRAY_EACH (unit, symbols->units)
        ARRAY_FREE(unit->scopes);
    ARRAY_FREE(symbols->units);
    ARRAY_FREE(symbols->unit_ranges);
    ARRAY_FREE(symbols->functions);
    dwfl_end(symbols->session);
    memory_free(symbols);
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    return dwarf_formstring(dwarf_attr_integrate(die, name, &(Dwarf_Attribute){0}));
}

static int number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(die, name, &(Dwarf_Attribute){0}), &number);
    return (int)MIN(number, (Dwarf_Word)INT32_MAX);
}

/* A relative name is relative to where the unit was compiled. */
static void add_source(struct buffer *out, struct unit *unit, const char *file, int line)
{
    const char *folder = file && file[0] != '/' ? text_of(&unit->die, DW_AT_comp_dir) : NULL;
    buffer_add_byte(out, '\t');
    if (folder && folder[0] == '/') {
        text_add_clean(out, slice_of(folder));
        buffer_add_byte(out, '/');
    }
    text_add_clean(out, slice_of(file ? file : ""));
    buffer_printf(out, "\t%d", file ? line : 0);
}

/* An outermost function goes by its symbol, which says more than its name of a clone or a lambda.
 * In Fortran, though, the symbol of the program is MAIN__, and those of routines end in a dash. */
static void add_function(struct buffer *out, struct unit *unit, Dwarf_Die *die, const char *symbol)
{
    const char *name = text_of(die, DW_AT_name);
    symbol = symbol ? symbol : text_of(die, DW_AT_linkage_name);
    buffer_add_byte(out, '\t');
    demangle_add(out, symbol && (!name || symbol[0] == '_') ? symbol : name ? name : "");
    add_source(out, unit, dwarf_decl_file(die), number_of(die, DW_AT_decl_line));
}

static void add_call_site(struct buffer *out, struct unit *unit, Dwarf_Die *inlined)
{
    Dwarf_Files *files;
    bool has_files = dwarf_getsrcfiles(&unit->die, &files, NULL) == 0;
    add_source(out, unit,
               has_files
                   ? dwarf_filesrc(files, (size_t)number_of(inlined, DW_AT_call_file), NULL, NULL)
                   : NULL,
               number_of(inlined, DW_AT_call_line));
}

/* False, with nothing added, if the unit has no function there. */
static bool describe_in_unit(struct symbols *s, struct unit *unit, uint64_t address,
                             const char *symbol, struct buffer *out)
{
    bool has_function = false;
    Dwarf_Die die;
    if (!unit->is_indexed)
        index_unit(unit);
    ARRAY_EACH (scope, unit->scopes) {
        if (address < scope->from || address >= scope->to || (scope->owner != 0) != has_function ||
            !dwarf_offdie(s->dwarf, scope->die, &die))
            continue;
        if (has_function)
            add_call_site(out, unit, &die);
        add_function(out, unit, &die, has_function ? NULL : symbol);
        has_function = true;
    }
    Dwarf_Line *line = has_function ? dwarf_getsrc_die(&unit->die, address) : NULL;
    int number = 0;
    if (line)
        dwarf_lineno(line, &number);
    if (has_function)
        add_source(out, unit, line ? dwarf_linesrc(line, NULL, NULL) : NULL, number);
    return has_function;
}

/* Without lines, the offset in the function tells its calls apart. */
void symbols_describe(struct symbols *symbols, uint64_t address, struct buffer *out)
{
    const struct code_range *function = range_at(&symbols->functions, address);
    const struct code_range *unit = range_at(&symbols->unit_ranges, address - symbols->bias);
    const char *symbol =
        function ? dwfl_module_getsym_info(symbols->module, (int)function->owner, &(GElf_Sym){0},
                                           &(GElf_Addr){0}, NULL, NULL, NULL)
                 : NULL;
    if ((unit && describe_in_unit(symbols, &symbols->units.at[unit->owner], address - symbols->bias,
                                  symbol, out)) ||
        !symbol)
        return;
    buffer_add_byte(out, '\t');
    demangle_add(out, symbol);
    buffer_printf(out, "\t\t0\t+%#lx\t0", address + 1 - function->from);
}

#else

struct symbols *symbols_open(const char *path, struct slice identity)
{
    (void)path, (void)identity;
    return NULL;
}

void symbols_close(struct symbols *symbols)
{
    (void)symbols;
}

void symbols_describe(struct symbols *symbols, uint64_t address, struct buffer *out)
{
    (void)symbols, (void)address, (void)out;
}

#endif
