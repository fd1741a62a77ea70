#include "export/paje/syntax.h"

#include "model/subset.h"

#define TIME "% Time date\n"
#define STRING(name) "% " name " string\n"
#define TIMED TIME STRING("Type") STRING("Container")
#define NAMED STRING("Alias") STRING("Type") STRING("Name")
#define LINK_START TIMED STRING("Value") STRING("StartContainer") STRING("Key")
#define COLOR "% Color color\n"

static const struct {
    const char *kind, *fields;
} layouts[PLAIN_RECORDS] = {
    [ON_CONTAINER] = {.kind = "CreateContainer", .fields = TIMED STRING("Alias") STRING("Name")},
    [ON_STATE_OPEN] = {.kind = "PushState", .fields = TIMED STRING("Value")},
    [ON_STATE_CLOSE] = {.kind = "PopState", .fields = TIMED},
    [ON_VARIABLE] = {.kind = "SetVariable", .fields = TIMED "% Value double\n"},
    [ON_EVENT] = {.kind = "NewEvent", .fields = TIMED STRING("Value")},
    [ON_LINK_START] = {.kind = "StartLink", .fields = LINK_START},
    [RECORD_SIZED_START] = {.kind = "StartLink", .fields = LINK_START "% Size double\n"},
    [RECORD_TAGGED_START] = {.kind = "StartLink",
                             .fields = LINK_START "% Tag int\n% Size double\n"},
    [ON_LINK_END] = {.kind = "EndLink",
                     .fields = TIMED STRING("Value") STRING("EndContainer") STRING("Key")},
    [RECORD_DESTROY] = {.kind = "DestroyContainer", .fields = TIME STRING("Type") STRING("Name")},
    [RECORD_VALUE] = {.kind = "DefineEntityValue", .fields = NAMED COLOR},
    [RECORD_PLAIN_VALUE] = {.kind = "DefineEntityValue", .fields = NAMED},
    [RECORD_TYPE + TYPE_CONTAINER] = {.kind = "DefineContainerType", .fields = NAMED},
    [RECORD_TYPE + TYPE_STATE] = {.kind = "DefineStateType", .fields = NAMED},
    [RECORD_TYPE + TYPE_EVENT] = {.kind = "DefineEventType", .fields = NAMED},
    [RECORD_TYPE + TYPE_VARIABLE] = {.kind = "DefineVariableType", .fields = NAMED},
    [RECORD_TYPE +
        TYPE_LINK] = {.kind = "DefineLinkType",
                      .fields = NAMED STRING("StartContainerType") STRING("EndContainerType")},
    [RECORD_COLORED_VARIABLE_TYPE] = {.kind = "DefineVariableType", .fields = NAMED COLOR},
};

static const char *field_type(const struct column *column)
{
    static const char *const known[] = {"int", "double", "date", "hex", "color"};
    for (size_t i = 0; column->type && i < COUNT_OF(known); i++)
        if (slice_is(slice_of(column->type), known[i]))
            return known[i];
    return "string";
}

static void define_record(struct syntax *out, size_t id, size_t layout, const struct schema *schema)
{
    buffer_printf(out->text, "%%EventDef Paje%s %zu\n%s", layouts[layout].kind, id,
                  layouts[layout].fields);
    for (size_t i = 0; schema && i < schema->columns.count; i++) {
        buffer_add_byte(out->text, '%');
        syntax_text(out, schema->columns.at[i].name);
        buffer_printf(out->text, " %s\n", field_type(&schema->columns.at[i]));
    }
    buffer_add_text(out->text, "%EndEventDef\n");
}

void syntax_first_lines(struct syntax *out)
{
    buffer_printf(out->text, "# " SUBSET_MARK " %d " SUBSET_UNIT " %s\n", SUBSET_VERSION,
                  time_unit_name(out->trace->unit));
    if (out->trace->platform)
        buffer_printf(out->text, "# " SUBSET_PLATFORM " %s\n", out->trace->platform);
}

void syntax_define_records(struct syntax *out)
{
    for (size_t id = 0; id < PLAIN_RECORDS; id++)
        define_record(out, id, id, NULL);
    for (size_t id = 0; id < out->trace->fields.schemas.count; id++) {
        const struct schema *schema = &out->trace->fields.schemas.at[id];
        define_record(out, PLAIN_RECORDS + id, schema->owner_kind, schema);
    }
}

void syntax_begin(struct syntax *out, uint32_t record_id)
{
    decimal_add(out->text, record_id, 0, 0);
}

void syntax_number(struct syntax *out, int64_t number)
{
    buffer_add_byte(out->text, ' ');
    decimal_add(out->text, number, 0, 0);
}

void syntax_text(struct syntax *out, const char *text)
{
    buffer_add_byte(out->text, ' ');
    if (text[0] != '\0' && text[0] != '"' && !strpbrk(text, " #")) {
        buffer_add_text(out->text, text);
        return;
    }
    /* Paje has no escapes, so a quoted text cannot hold a quote. */
    out->altered += strchr(text, '"') != NULL;
    buffer_add_byte(out->text, '"');
    for (const char *at = text; *at; at++)
        buffer_add_byte(out->text, (char)(*at == '"' ? '\'' : *at));
    buffer_add_text(out->text, slice_trimmed(slice_of(text)).length == 0 ? " \"" : "\"");
}

void syntax_color(struct syntax *out, uint32_t rgb)
{
    buffer_printf(out->text, " \"%.3g %.3g %.3g\"", (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0,
                  (rgb & 255) / 255.0);
}

void syntax_begin_timed(struct syntax *out, uint32_t record_id, time_ns at, uint32_t fields)
{
    int unit = (int)out->trace->unit;
    syntax_begin(out, fields == NO_ID ? record_id
                                      : PLAIN_RECORDS + fields_schema(&out->trace->fields, fields));
    buffer_add_byte(out->text, ' ');
    decimal_add(out->text, at, unit, unit);
}

void syntax_end(struct syntax *out, uint32_t fields)
{
    for (struct field f = fields_first(&out->trace->fields, fields); f.value; fields_next(&f))
        syntax_text(out, f.value);
    buffer_add_byte(out->text, '\n');
}
