#include "workspace/command_line.h"

#include "base/folder.h"
#include "base/text.h"
#include "compress/codec.h"
#include "import/replay/script/script.h"

#include <ctype.h>
#include <unistd.h>

static bool is_safe(const char *word)
{
    for (const char *at = word; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_-+.,/:@%", *at))
            return false;
    return word[0] != '\0';
}

/* Bytes that are not text need $'...', which bash and zsh read. */
static void add_word(struct buffer *out, const char *word)
{
    bool is_text = text_is_clean(slice_of(word));
    if (is_safe(word)) {
        buffer_printf(out, " %s", word);
        return;
    }
    buffer_add_text(out, is_text ? " '" : " $'");
    for (const char *at = word; *at; at++) {
        if (is_text && *at == '\'')
            buffer_add_text(out, "'\\''");
        else if (is_text || is_safe((char[]){*at, '\0'}))
            buffer_add_byte(out, *at);
        else
            buffer_printf(out, "\\x%02x", (unsigned char)*at);
    }
    buffer_add_byte(out, '\'');
}

void command_line_add_option(struct buffer *out, const char *option, const char *value)
{
    buffer_printf(out, " %s", option);
    add_word(out, value);
}

/* Symbolic links stay, since the files of a replay are found beside the name that was given. */
void command_line_add_path(struct buffer *out, const char *option, const char *path)
{
    if (!path)
        return;
    char *folder = path[0] == '/' || strcmp(path, "-") == 0 ? NULL : get_current_dir_name();
    struct buffer whole = {0};
    buffer_printf(&whole, "%s%s%s", folder ? folder : "", folder ? "/" : "", path);
    buffer_add_text(out, option);
    add_word(out, buffer_text(&whole));
    buffer_free(&whole);
    memory_free(folder);
}

static void add_reading(struct buffer *out, const struct import_options *import)
{
    if (import->has_unit)
        buffer_printf(out, " --time-unit %s", time_unit_name(import->unit));
    buffer_add_text(out, import->no_repair ? " --no-repair" : "");
    command_line_add_path(out, " --platform", import->replay.platform);
    command_line_add_path(out, " --hostfile", import->replay.hostfile);
    command_line_add_path(out, " --deployment", import->replay.deployment);
    ARRAY_EACH (setting, import->replay.settings)
        command_line_add_option(out, "--cfg", *setting);
    if (import->replay.simgrid != SIMGRID_AUTO)
        buffer_printf(out, " --simgrid %s", import->replay.simgrid == SIMGRID_4 ? "4" : "3.32");
    if (import->replay.dialect != DIALECT_AUTO)
        buffer_printf(out, " --dialect %s", dialect_name(import->replay.dialect));
    if (import->replay.has_derived_size)
        buffer_printf(out, " --derived-size %d", (int)import->replay.derived_size);
    buffer_add_text(out, import->replay.internals ? " --internals" : "");
}

static void add_arguments(struct buffer *out, const struct run_source *source, const char *filter)
{
    ARRAY_EACH (path, source->paths)
        command_line_add_path(out, "", *path);
    add_reading(out, &source->import);
    ARRAY_EACH (change, source->what_ifs)
        command_line_add_option(out, "--what-if", *change);
    if (source->step)
        command_line_add_option(out, "--step", source->step);
    if (filter[0] != '\0')
        command_line_add_option(out, "--filter", filter);
}

void command_line_add(struct buffer *out, const char *command, const struct run_source *source,
                      const char *filter)
{
    buffer_printf(out, "ranklane%s", command);
    add_arguments(out, source, filter);
}

static void add_conversion(struct buffer *out, const struct run_source *source)
{
    struct slice stem = path_stem(basename(source->paths.at[0]));
    char *name = stem.length > 0 ? text_printf("%.*s.lanes", (int)stem.length, stem.at)
                                 : memory_string("run.lanes");
    buffer_add_text(out, "ranklane export");
    ARRAY_EACH (path, source->paths)
        add_word(out, *path);
    add_reading(out, &source->import);
    command_line_add_option(out, "-o", name);
    memory_free(name);
}

bool command_line_add_pair(struct buffer *out, const struct run_source *first,
                           const struct run_source *second, const char *filter)
{
    const struct replay_options *a = &first->import.replay;
    const struct replay_options *b = &second->import.replay;
    bool fits = first->paths.count == 1 && first->what_ifs.count == 0 &&
                a->settings.count == b->settings.count;
    for (size_t i = 0; fits && i < a->settings.count; i++)
        fits = strcmp(a->settings.at[i], b->settings.at[i]) == 0;
    if (fits) {
        buffer_add_text(out, "ranklane compare");
        command_line_add_path(out, "", first->paths.at[0]);
        add_arguments(out, second, filter);
    }
    return fits;
}

static void offer_file(struct buffer *out, const char *trace, const char *option, const char *name)
{
    int length = path_is_folder(trace) ? (int)strlen(trace) : (int)(basename(trace) - trace);
    char *path = text_printf("%.*s%s%s", length, trace,
                             length > 0 && trace[length - 1] != '/' ? "/" : "", name);
    if (strcmp(trace, "-") != 0 && path_is_file(path)) {
        buffer_add_text(out,
                        out->length == 0 ? "To replay with what lies beside the trace, add" : "");
        command_line_add_option(out, option, path);
    }
    memory_free(path);
}

void command_line_add_replay_hint(struct buffer *out, const struct run *run)
{
    const struct replay_options *replay = &run->source.import.replay;
    if (!trace_can_be_replayed(run->trace))
        return;
    if (!replay->platform)
        offer_file(out, run->source.paths.at[0], "--platform", "platform.xml");
    if ((replay->platform || out->length > 0) && !replay->hostfile && !replay->deployment)
        offer_file(out, run->source.paths.at[0], "--hostfile", "hostfile");
}

void command_line_add_lanes_hint(struct buffer *out, const struct run *run)
{
    const time_ns slow = (time_ns)1000 * 1000 * 1000;
    if (run->load_time >= slow && run->trace->first_input == 0 && !run->trace->partial &&
        run_can_be_reloaded(run, &(struct error){0})) {
        buffer_add_text(out, "To reopen this at once: ");
        add_conversion(out, &run->source);
    }
}
