/* The timeline's directory and its five kinds of message, a row for each as it was sent. */
#include "tables/normal.h"
#include "tables/table.h"

static tld_cell guid_cell(const struct rows *rows, bool present, tld_guid guid)
{
    return tld_optional_cell(present, shown_guid(rows->from.normal, guid));
}

static tld_cell description_cell(const struct rows *rows, tld_guid guid)
{
    return tld_text_cell(
        shown_text(rows->from.normal, guid, tld_names_describe(rows->from.run->names, guid)));
}

#define DIRECTORY_COLUMNS(X)                                                                       \
    X(DECL_ID, "decl_id", NUMBER, 0, "the number that starts a message of this kind")              \
    X(DECL_NAME, "decl_name", TEXT, 0, "the kind's name")                                          \
    X(DECL_UI_NAME, "ui_name", TEXT, LESSER, "its name for people")                                \
    X(DECL_TYPES, "arg_types", TEXT, 0, "a letter for each argument's type")                       \
    X(DECL_NAMES, "arg_names", TEXT, 0, "the arguments' names")
COLUMN_IDS(DIRECTORY_COLUMNS);

static void fill_declaration(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_declaration declaration = tld_model_declaration(rows->from.run->model, row);
    cells[DECL_ID] = tld_number_cell(declaration.id);
    cells[DECL_NAME] = tld_text_cell(declaration.name);
    cells[DECL_UI_NAME] = tld_text_cell(declaration.ui_name);
    cells[DECL_TYPES] = tld_text_cell(declaration.arg_types);
    cells[DECL_NAMES] = tld_text_cell(declaration.arg_names);
}

const struct table directory_table = {
    TABLE("show", "directory", "SW directory", DIRECTORY_COLUMNS),
    .needs = TLD_RECORD_DECLARATION,
    .fill = fill_declaration,
};

#define LABEL_COLUMNS(X)                                                                           \
    X(LABEL_GUID, "guid", GUID, 0, "what relationships call the label")                            \
    X(LABEL_VALUE, "value", TEXT, 0, "its text")
COLUMN_IDS(LABEL_COLUMNS);

static void fill_label(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_label label =
        shown_label(rows->from.normal, tld_model_label(rows->from.run->model, row));
    cells[LABEL_GUID] = tld_number_cell(label.guid);
    cells[LABEL_VALUE] = tld_text_cell(label.value);
}

const struct table labels_table = {
    TABLE("show", "labels", "Labels", LABEL_COLUMNS),
    .needs = TLD_RECORD_LABEL,
    .keys = {"guid"},
    .fill = fill_label,
};

#define ENTITY_COLUMNS(X)                                                                          \
    X(ENTITY_GUID, "guid", GUID, 0, "what relationships call the entity")                          \
    X(ENTITY_TYPE, "type", TEXT, NAMED, "such as network, layer, workload or inference")           \
    X(ENTITY_NAME, "name", TEXT, NAMED, "its name, if it has one")
COLUMN_IDS(ENTITY_COLUMNS);

static void fill_entity(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct run *run = rows->from.run;
    const tld_guid guid = tld_model_entity(run->model, row).guid;
    cells[ENTITY_GUID] = guid_cell(rows, true, guid);
}

static void name_entity(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct run *run = rows->from.run;
    const tld_guid guid = tld_model_entity(run->model, row).guid;
    cells[ENTITY_TYPE] = tld_text_cell(tld_names_type(run->names, guid));
    cells[ENTITY_NAME] = tld_text_cell(tld_names_name(run->names, guid));
}

const struct table entities_table = {
    TABLE("show", "entities", "Entities", ENTITY_COLUMNS),
    .needs = TLD_RECORD_ENTITY,
    .keys = {"guid"},
    .fill = fill_entity,
    .fill_names = name_entity,
};

#define CLASS_COLUMNS(X)                                                                           \
    X(CLASS_GUID, "guid", GUID, 0, "what relationships call the class")                            \
    X(CLASS_NAME_GUID, "name_guid", GUID, 0, "the label that names it, from Arm NN 20.08")         \
    X(CLASS_NAME, "name", TEXT, NAMED, "such as start_of_life")
COLUMN_IDS(CLASS_COLUMNS);

static void fill_class(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct run *run = rows->from.run;
    const tld_event_class event_class = tld_model_event_class(run->model, row);
    cells[CLASS_GUID] = guid_cell(rows, true, event_class.guid);
    cells[CLASS_NAME_GUID] = guid_cell(rows, event_class.has_name, event_class.name_guid);
}

static void name_class(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct run *run = rows->from.run;
    const tld_event_class event_class = tld_model_event_class(run->model, row);
    cells[CLASS_NAME] = tld_text_cell(tld_names_name(run->names, event_class.guid));
}

const struct table event_classes_table = {
    TABLE("show", "event-classes", "Event classes", CLASS_COLUMNS),
    .needs = TLD_RECORD_EVENT_CLASS,
    .fill = fill_class,
    .fill_names = name_class,
};

#define EVENT_COLUMNS(X)                                                                           \
    X(EVENT_TIME, "timestamp", TIMESTAMP, 0, "when it happened, on the application's clock")       \
    X(EVENT_THREAD, "thread_id", NUMBER, 0, "the thread that it happened on")                      \
    X(EVENT_GUID, "guid", GUID, 0, "what relationships call the event")                            \
    X(EVENT_CLASS, "class", TEXT, NAMED, "the name of its class")                                  \
    X(EVENT_ENTITY, "entity", TEXT, NAMED, "the name or type of what it happened to")              \
    X(EVENT_ENTITY_GUID, "entity_guid", GUID, NAMED | LESSER, "that entity's GUID")
COLUMN_IDS(EVENT_COLUMNS);

static void fill_event(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct run *run = rows->from.run;
    const tld_event event = tld_model_event(run->model, row);
    const tld_event shown = shown_event(rows->from.normal, event);
    cells[EVENT_TIME] = tld_number_cell(shown.timestamp);
    cells[EVENT_THREAD] = tld_number_cell(shown.thread_id);
    cells[EVENT_GUID] = tld_number_cell(shown.guid);
}

static void name_event(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct run *run = rows->from.run;
    const tld_event event = tld_model_event(run->model, row);
    tld_guid entity = 0;
    const bool linked = tld_names_entity(run->names, event.guid, &entity);
    cells[EVENT_CLASS] = tld_text_cell(tld_names_class(run->names, event.guid));
    cells[EVENT_ENTITY] = tld_text_cell(linked ? tld_names_describe(run->names, entity) : NULL);
    cells[EVENT_ENTITY_GUID] = guid_cell(rows, linked, entity);
}

const struct table events_table = {
    TABLE("show", "events", "Events", EVENT_COLUMNS),
    .needs = TLD_RECORD_EVENT,
    .keys = {"guid", "entity_guid"},
    .fill = fill_event,
    .fill_names = name_event,
};

#define LINK_COLUMNS(X)                                                                            \
    X(LINK_TYPE, "type", TEXT, 0, "retention, execution, data, label, or an unknown number")       \
    X(LINK_GUID, "guid", GUID, 0, "the relationship's own GUID")                                   \
    X(LINK_HEAD_GUID, "head_guid", GUID, 0, "what it leads from")                                  \
    X(LINK_TAIL_GUID, "tail_guid", GUID, LESSER, "what it leads to")                               \
    X(LINK_ROLE_GUID, "attribute_guid", GUID, LESSER, "what it means, from Arm NN 20.08")          \
    X(LINK_HEAD, "head", TEXT, NAMED, "the head's name, type or class")                            \
    X(LINK_TAIL, "tail", TEXT, NAMED, "the tail's name, type or class")                            \
    X(LINK_ROLE, "attribute", TEXT, NAMED, "the attribute's text")
COLUMN_IDS(LINK_COLUMNS);

static void fill_relationship(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct run *run = rows->from.run;
    const tld_relationship link = tld_model_relationship(run->model, row);
    const tld_relationship shown = shown_relationship(rows->from.normal, link);
    const char *type = tld_relationship_type_name(link.type);
    cells[LINK_TYPE] = tld_text_cell(type ? type : rows_number_text(rows, link.type));
    cells[LINK_GUID] = tld_number_cell(shown.guid);
    cells[LINK_HEAD_GUID] = tld_number_cell(shown.head);
    cells[LINK_TAIL_GUID] = tld_number_cell(shown.tail);
    cells[LINK_ROLE_GUID] = tld_optional_cell(link.has_attribute, shown.attribute);
}

static void name_relationship(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct run *run = rows->from.run;
    const tld_relationship link = tld_model_relationship(run->model, row);
    cells[LINK_HEAD] = description_cell(rows, link.head);
    cells[LINK_TAIL] = description_cell(rows, link.tail);
    cells[LINK_ROLE] =
        tld_text_cell(link.attribute ? tld_names_describe(run->names, link.attribute) : NULL);
}

const struct table relationships_table = {
    TABLE("show", "relationships", "Relationships", LINK_COLUMNS),
    .needs = TLD_RECORD_RELATIONSHIP,
    .keys = {"head_guid", "tail_guid"},
    .fill = fill_relationship,
    .fill_names = name_relationship,
};
