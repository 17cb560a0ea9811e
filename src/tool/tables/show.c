#include "tables/show.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/number.h"
#include "cli/diagnostics.h"
#include "table/cell.h"

/* Numbers that stand in a column of text, which must keep its address while it is printed. */
struct number_texts {
    TLD_ARRAY(const char *) texts;
    tld_map by_number; /* the index plus one */
    tld_arena storage;
};

static const char *number_as_text(struct number_texts *numbers, uint32_t number)
{
    if (!tld_map_get(&numbers->by_number, number)) {
        char *text = must_have(tld_arena_alloc(&numbers->storage, 1, TLD_NUMBER_SIZE));
        *tld_format_number(text, number) = '\0';
        must_succeed(TLD_APPEND(numbers->texts, text) &&
                     tld_map_put(&numbers->by_number, number, (uint32_t)numbers->texts.count));
    }
    return numbers->texts.at[tld_map_get(&numbers->by_number, number) - 1];
}

void records_init(struct records *records, const struct capture *capture)
{
    *records = (struct records){.capture = capture};
    records->model = must_have(tld_model_new());
    records->names = must_have(tld_names_new());
    records->numbers = must_have(calloc(1, sizeof *records->numbers));
}

void records_free(struct records *records)
{
    tld_model_free(records->model);
    tld_names_free(records->names);
    free(records->numbers->texts.at);
    tld_map_free(&records->numbers->by_number);
    tld_arena_free(&records->numbers->storage);
    free(records->numbers);
}

static const tld_column directory_columns[] = {
    {"decl_id", TLD_COLUMN_NUMBER},
    {"decl_name", TLD_COLUMN_TEXT},
    {"ui_name", TLD_COLUMN_TEXT, TLD_COLUMN_LESSER},
    {"arg_types", TLD_COLUMN_TEXT},
    {"arg_names", TLD_COLUMN_TEXT},
};

static void directory_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const tld_declaration declaration =
        tld_model_declaration(((const struct records *)source)->model, row);
    *cells++ = tld_number_cell(declaration.id);
    *cells++ = tld_text_cell(declaration.name);
    *cells++ = tld_text_cell(declaration.ui_name);
    *cells++ = tld_text_cell(declaration.arg_types);
    *cells = tld_text_cell(declaration.arg_names);
}

static const tld_column label_columns[] = {
    {"guid", TLD_COLUMN_GUID},
    {"value", TLD_COLUMN_TEXT},
};

static void label_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const tld_label label = tld_model_label(((const struct records *)source)->model, row);
    *cells++ = tld_number_cell(label.guid);
    *cells = tld_text_cell(label.value);
}

enum {
    ENTITY_NAMES = 1 << 1 | 1 << 2
};
static const tld_column entity_columns[] = {
    {"guid", TLD_COLUMN_GUID},
    {"type", TLD_COLUMN_TEXT},
    {"name", TLD_COLUMN_TEXT},
};

static void entity_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    const struct records *records = source;
    const tld_guid guid = tld_model_entity(records->model, row).guid;
    *cells++ = tld_number_cell(guid);
    if (!(wanted & ENTITY_NAMES))
        return;
    *cells++ = tld_text_cell(tld_names_type(records->names, guid));
    *cells = tld_text_cell(tld_names_name(records->names, guid));
}

enum {
    CLASS_NAMES = 1 << 2
};
static const tld_column class_columns[] = {
    {"guid", TLD_COLUMN_GUID},
    {"name_guid", TLD_COLUMN_GUID},
    {"name", TLD_COLUMN_TEXT},
};

static void class_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    const struct records *records = source;
    const tld_event_class event_class = tld_model_event_class(records->model, row);
    *cells++ = tld_number_cell(event_class.guid);
    *cells++ = tld_optional_cell(event_class.has_name, event_class.name_guid);
    if (wanted & CLASS_NAMES)
        *cells = tld_text_cell(tld_names_name(records->names, event_class.guid));
}

enum {
    EVENT_NAMES = 1 << 3 | 1 << 4 | 1 << 5
};
static const tld_column event_columns[] = {
    {"timestamp", TLD_COLUMN_TIMESTAMP}, {"thread_id", TLD_COLUMN_NUMBER},
    {"guid", TLD_COLUMN_GUID},           {"class", TLD_COLUMN_TEXT},
    {"entity", TLD_COLUMN_TEXT},         {"entity_guid", TLD_COLUMN_GUID, TLD_COLUMN_LESSER},
};

static void event_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    const struct records *records = source;
    const tld_event event = tld_model_event(records->model, row);
    *cells++ = tld_number_cell(event.timestamp);
    *cells++ = tld_number_cell(event.thread_id);
    *cells++ = tld_number_cell(event.guid);
    if (!(wanted & EVENT_NAMES))
        return;
    tld_guid entity = 0;
    const bool linked = tld_names_entity(records->names, event.guid, &entity);
    *cells++ = tld_text_cell(tld_names_class(records->names, event.guid));
    *cells++ = tld_text_cell(linked ? tld_names_describe(records->names, entity) : NULL);
    *cells = tld_optional_cell(linked, entity);
}

enum {
    RELATIONSHIP_NAMES = 1 << 5 | 1 << 6 | 1 << 7
};
static const tld_column relationship_columns[] = {
    {"type", TLD_COLUMN_TEXT},
    {"guid", TLD_COLUMN_GUID},
    {"head_guid", TLD_COLUMN_GUID},
    {"tail_guid", TLD_COLUMN_GUID, TLD_COLUMN_LESSER},
    {"attribute_guid", TLD_COLUMN_GUID, TLD_COLUMN_LESSER},
    {"head", TLD_COLUMN_TEXT},
    {"tail", TLD_COLUMN_TEXT},
    {"attribute", TLD_COLUMN_TEXT},
};

static void relationship_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    const struct records *records = source;
    const tld_relationship relationship = tld_model_relationship(records->model, row);
    const char *type = tld_relationship_type_name(relationship.type);
    *cells++ = tld_text_cell(type ? type : number_as_text(records->numbers, relationship.type));
    *cells++ = tld_number_cell(relationship.guid);
    *cells++ = tld_number_cell(relationship.head);
    *cells++ = tld_number_cell(relationship.tail);
    *cells++ = tld_optional_cell(relationship.has_attribute, relationship.attribute);
    if (!(wanted & RELATIONSHIP_NAMES))
        return;
    *cells++ = tld_text_cell(tld_names_describe(records->names, relationship.head));
    *cells++ = tld_text_cell(tld_names_describe(records->names, relationship.tail));
    *cells = tld_text_cell(
        relationship.attribute ? tld_names_describe(records->names, relationship.attribute) : NULL);
}

static const tld_column stream_columns[] = {
    {"stream", TLD_COLUMN_NUMBER},
    {"pid", TLD_COLUMN_NUMBER},
    {"process", TLD_COLUMN_TEXT},
    {"software", TLD_COLUMN_TEXT},
    {"bytes", TLD_COLUMN_NUMBER},
    {"packets", TLD_COLUMN_NUMBER},
    {"messages", TLD_COLUMN_NUMBER},
    {"stream_version", TLD_COLUMN_NUMBER, TLD_COLUMN_LESSER},
    {"pointer_bytes", TLD_COLUMN_NUMBER, TLD_COLUMN_LESSER},
    {"thread_id_bytes", TLD_COLUMN_NUMBER, TLD_COLUMN_LESSER},
    {"start", TLD_COLUMN_NUMBER, TLD_COLUMN_LESSER},
    {"peers", TLD_COLUMN_TEXT},
};

static void stream_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const struct stream *stream = ((const struct records *)source)->capture->streams.at[row];
    *cells++ = tld_number_cell(stream->number);
    *cells++ = tld_optional_cell(stream->has_metadata, stream->metadata.pid);
    *cells++ = tld_text_cell(stream->metadata.process);
    *cells++ = tld_text_cell(stream->metadata.software);
    *cells++ = tld_number_cell(stream->info.bytes);
    *cells++ = tld_number_cell(stream->info.packets);
    *cells++ = tld_number_cell(stream->info.messages);
    *cells++ = tld_optional_cell(stream->has_directory, stream->directory.stream_version);
    *cells++ = tld_optional_cell(stream->has_directory, stream->directory.pointer_bytes);
    *cells++ = tld_optional_cell(stream->has_directory, stream->directory.thread_id_bytes);
    *cells++ = tld_number_cell(stream->info.start);
    *cells = tld_text_cell(stream->peers);
}

static const tld_column packet_columns[] = {
    {"offset", TLD_COLUMN_NUMBER},
    {"kind", TLD_COLUMN_TEXT},
    {"length", TLD_COLUMN_NUMBER},
};

static void packet_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const tld_packet_record packet = tld_model_packet(((const struct records *)source)->model, row);
    *cells++ = tld_number_cell(packet.offset);
    *cells++ = tld_text_cell(tld_packet_kind_name(packet.kind));
    *cells = tld_number_cell(packet.length);
}

static const tld_column counter_columns[] = {
    {"uid", TLD_COLUMN_NUMBER}, {"category", TLD_COLUMN_TEXT, TLD_COLUMN_LESSER},
    {"name", TLD_COLUMN_TEXT},  {"units", TLD_COLUMN_TEXT},
    {"class", TLD_COLUMN_TEXT}, {"description", TLD_COLUMN_TEXT},
};

static void counter_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const tld_counter_record record =
        tld_model_counter(((const struct records *)source)->model, row);
    *cells++ = tld_number_cell(record.uid);
    *cells++ = tld_text_cell(record.category);
    *cells++ = tld_text_cell(record.counter.name);
    *cells++ = tld_text_cell(record.counter.units);
    *cells++ =
        tld_text_cell(record.counter.counter_class == TLD_COUNTER_DELTA ? "delta" : "absolute");
    *cells = tld_text_cell(record.counter.description);
}

static const tld_column sample_columns[] = {
    {"timestamp", TLD_COLUMN_TIMESTAMP},
    {"uid", TLD_COLUMN_NUMBER},
    {"name", TLD_COLUMN_TEXT},
    {"value", TLD_COLUMN_NUMBER},
};

static void sample_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const tld_model *model = ((const struct records *)source)->model;
    const tld_sample_record sample = tld_model_sample(model, row);
    const tld_counter_record *declared = tld_model_find_counter(model, sample.uid);
    *cells++ = tld_number_cell(sample.timestamp);
    *cells++ = tld_number_cell(sample.uid);
    *cells++ = tld_text_cell(declared ? declared->counter.name : NULL);
    *cells = tld_number_cell(sample.value);
}

const struct table show_tables[SHOW_TABLE_COUNT] = {
    {TLD_SCHEMA("directory", "SW directory", directory_columns)},
    {TLD_SCHEMA("labels", "Labels", label_columns)},
    {TLD_SCHEMA("entities", "Entities", entity_columns)},
    {TLD_SCHEMA("event-classes", "Event classes", class_columns)},
    {TLD_SCHEMA("events", "Events", event_columns)},
    {TLD_SCHEMA("relationships", "Relationships", relationship_columns)},
    {TLD_SCHEMA("streams", "Streams", stream_columns), .on_request = true},
    {TLD_SCHEMA("packets", "Packets", packet_columns), .on_request = true},
    {TLD_SCHEMA("counters", "Counters", counter_columns), .on_request = true},
    {TLD_SCHEMA("samples", "Samples", sample_columns), .on_request = true},
};

static const struct {
    tld_row_fn *fetch;
    enum tld_record_kind kind; /* a row for each of these */
    uint32_t named_columns;
} sources[SHOW_TABLE_COUNT] = {
    [SHOW_DIRECTORY] = {directory_row, TLD_RECORD_DECLARATION},
    [SHOW_LABELS] = {label_row, TLD_RECORD_LABEL},
    [SHOW_ENTITIES] = {entity_row, TLD_RECORD_ENTITY, ENTITY_NAMES},
    [SHOW_EVENT_CLASSES] = {class_row, TLD_RECORD_EVENT_CLASS, CLASS_NAMES},
    [SHOW_EVENTS] = {event_row, TLD_RECORD_EVENT, EVENT_NAMES},
    [SHOW_RELATIONSHIPS] = {relationship_row, TLD_RECORD_RELATIONSHIP, RELATIONSHIP_NAMES},
    [SHOW_STREAMS] = {stream_row},
    [SHOW_PACKETS] = {packet_row, TLD_RECORD_PACKET},
    [SHOW_COUNTERS] = {counter_row, TLD_RECORD_COUNTER},
    [SHOW_SAMPLES] = {sample_row, TLD_RECORD_SAMPLE},
};

unsigned show_table_kinds(enum show_table table)
{
    return sources[table].kind | (table == SHOW_SAMPLES ? TLD_RECORD_COUNTER : 0);
}

bool show_table_needs_names(enum show_table table, uint32_t columns)
{
    return sources[table].named_columns & columns;
}

tld_rows show_table_rows(enum show_table table, const struct records *records)
{
    const size_t count = table == SHOW_STREAMS
                             ? records->capture->streams.count
                             : tld_model_count(records->model, sources[table].kind);
    return (tld_rows){count, sources[table].fetch, records};
}
