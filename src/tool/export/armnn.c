/* The layout of Arm's own decoder, byte for byte, for scripts that were written against it. */
#include <stdlib.h>

#include "base/escape.h"
#include "export/exports.h"
#include "table/view.h"
#include "tables/normal.h"

enum {
    MOST_COLUMNS = 5,
    WIDEST_NUMBER_COLUMN = 20
};

static const char separator[] = " | ";
enum {
    SEPARATOR_SIZE = sizeof separator - 1
};

static const struct layout {
    const struct table *table;
    const char *title;
    size_t count;
    const char *headings[MOST_COLUMNS];
    size_t widths[MOST_COLUMNS];
} layouts[] = {
    {&directory_table,
     "SW DIRECTORY",
     5,
     {"decl_id", "decl_name", "ui_name", "arg_types", "arg_names"},
     {12, 20, 20, 16, 80}},
    {&labels_table, "LABELS", 2, {"guid", "value"}, {12, 30}},
    {&entities_table, "ENTITIES", 1, {"guid"}, {12}},
    {&event_classes_table, "EVENT CLASSES", 1, {"guid"}, {12}},
    {&events_table, "EVENTS", 3, {"timestamp", "threadId", "eventGuid"}, {12, 12, 12}},
    {&relationships_table,
     "RELATIONSHIPS",
     4,
     {"relationshipType", "relationshipGuid", "headGuid", "tailGuid"},
     {20, 20, 12, 12}},
};

struct text {
    const char *at;
    size_t size;
};

static struct text whole(const char *string)
{
    return (struct text){string, strlen(string)};
}

static const struct layout *layout_of(const struct table *table)
{
    for (size_t i = 0; i < TLD_COUNT(layouts); i++)
        if (layouts[i].table == table)
            return &layouts[i];
    return NULL;
}

bool armnn_has_table(const struct table *table)
{
    return layout_of(table) != NULL;
}

static void put_centred(tld_writer *out, struct text text, size_t width, bool on_terminal)
{
    const size_t spare = TLD_MAX(width, text.size) - text.size;
    tld_put_repeated(out, ' ', spare / 2);
    if (on_terminal)
        tld_put_visible(out, text.at, text.size);
    else
        tld_put_bytes(out, text.at, text.size);
    tld_put_repeated(out, ' ', spare - spare / 2);
}

/* A line's length with its newline, which is how long the rule above it is. */
static size_t line_length(const struct layout *layout, const struct text *cells)
{
    size_t length = (layout->count - 1) * SEPARATOR_SIZE + 1;
    for (size_t i = 0; i < layout->count; i++)
        length += TLD_MAX(layout->widths[i], cells[i].size);
    return length;
}

static void put_text_row(tld_writer *out, const struct layout *layout, const struct text *cells,
                         char rule, bool on_terminal)
{
    tld_put_repeated(out, rule, line_length(layout, cells));
    tld_put_char(out, '\n');
    for (size_t i = 0; i < layout->count; i++) {
        put_centred(out, cells[i], layout->widths[i], on_terminal);
        tld_put(out, i + 1 < layout->count ? separator : "\n");
    }
}

static void put_head(tld_writer *out, const struct layout *layout)
{
    struct text cells[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < layout->count; i++)
        cells[i] = whole(layout->headings[i]);
    tld_put(out, "\n\n");
    put_centred(out, whole(layout->title), line_length(layout, cells), false);
    tld_put_char(out, '\n');
    put_text_row(out, layout, cells, '=', false);
}

/* Nearly every row is numbers alone, so these are laid over a line filled in advance. */
TLD_INLINE void put_number_row(tld_writer *out, const struct layout *layout,
                               const uint64_t *numbers, size_t count, bool open_ended)
{
    enum {
        LONGEST = 96,
        SPACES = WIDEST_NUMBER_COLUMN + 12
    };
    unsigned digits[MOST_COLUMNS];
    size_t length = (count - !open_ended) * SEPARATOR_SIZE + 1;
    for (size_t i = 0; i < count; i++) {
        digits[i] = tld_count_digits(numbers[i]);
        length += TLD_MAX(layout->widths[i], digits[i]);
    }

    char *at = tld_writer_room(out, 2 * LONGEST + SPACES + TLD_NUMBER_SIZE);
    memset(at, '-', LONGEST);
    at += length;
    *at++ = '\n';
    for (size_t i = 0; i < count; i++) {
        const size_t width = TLD_MAX(layout->widths[i], digits[i]);
        memset(at, ' ', SPACES);
        memset(tld_format_counted(at + (width - digits[i]) / 2, numbers[i], digits[i]), ' ',
               SPACES);
        at[width + 1] = '|';
        at += width + (i + 1 < count || open_ended ? SEPARATOR_SIZE : 0);
    }
    *at++ = '\n';
    out->at = at;
}

/* Arm's decoder puts a space after each type letter and each name. */
static void put_declaration(tld_writer *out, const struct layout *layout,
                            tld_declaration declaration, bool on_terminal)
{
    const size_t type_count = strlen(declaration.arg_types);
    const size_t names_size = strlen(declaration.arg_names);
    char *types = malloc(2 * type_count + names_size + 1);
    if (!types) {
        out->status = TLD_E_MEMORY;
        return;
    }
    char *names = types + 2 * type_count;
    memset(types, ' ', 2 * type_count + names_size + 1);
    for (size_t i = 0; i < type_count; i++)
        types[2 * i] = declaration.arg_types[i];
    for (size_t i = 0; i < names_size; i++)
        if (declaration.arg_names[i] != ',')
            names[i] = declaration.arg_names[i];

    char id[TLD_NUMBER_SIZE];
    const struct text cells[] = {
        {id, (size_t)(tld_format_number(id, declaration.id) - id)},
        whole(declaration.name),
        whole(declaration.ui_name),
        {types, 2 * type_count},
        {names, names_size + (names_size > 0)},
    };
    put_text_row(out, layout, cells, '-', on_terminal);
    free(types);
}

static void put_label(tld_writer *out, const struct layout *layout, tld_label label,
                      bool on_terminal)
{
    char guid[TLD_NUMBER_SIZE];
    const struct text cells[MOST_COLUMNS] = {
        {guid, (size_t)(tld_format_number(guid, label.guid) - guid)}, {label.value, label.length}};
    put_text_row(out, layout, cells, '-', on_terminal);
}

static void put_row(tld_writer *out, const struct layout *layout, const struct results *from,
                    size_t row, bool on_terminal)
{
    const tld_model *model = from->run->model;
    const struct table *table = layout->table;
    if (table == &relationships_table) {
        const tld_relationship link =
            shown_relationship(from->normal, tld_model_relationship(model, row));
        put_number_row(out, layout, (uint64_t[]){link.type, link.guid, link.head, link.tail}, 4,
                       true);
    } else if (table == &events_table) {
        const tld_event event = shown_event(from->normal, tld_model_event(model, row));
        put_number_row(out, layout, (uint64_t[]){event.timestamp, event.thread_id, event.guid}, 3,
                       false);
    } else if (table == &entities_table || table == &event_classes_table) {
        const tld_guid guid = table == &entities_table ? tld_model_entity(model, row).guid
                                                       : tld_model_event_class(model, row).guid;
        put_number_row(out, layout, (uint64_t[]){shown_guid(from->normal, guid)}, 1, false);
    } else if (table == &labels_table) {
        put_label(out, layout, shown_label(from->normal, tld_model_label(model, row)), on_terminal);
    } else {
        put_declaration(out, layout, tld_model_declaration(model, row), on_terminal);
    }
}

static tld_status put_table(tld_writer *out, const struct selection *selection,
                            const struct selected_table *selected)
{
    const struct layout *layout = layout_of(selected->table);
    tld_listing listing;
    const tld_status status = tld_list_rows(selected->view, &selected->rows.all, &listing);
    if (status == TLD_OK && !(selection->flags & TLD_PRINT_NO_HEADER))
        put_head(out, layout);
    for (size_t i = 0; status == TLD_OK && i < listing.count; i++)
        put_row(out, layout, &selected->rows.from,
                selected_record(selected, tld_listed_row(&listing, i)), selection->on_terminal);
    free(listing.order);
    return status;
}

tld_status write_armnn(tld_writer *out, const struct results *results)
{
    const bool has_messages = results->run->stream.info.messages > 0;
    bool lacks_messages = false;
    for (const struct selected_table *at = results->selection->tables; at->table; at++) {
        const bool is_directory = at->table == &directory_table;
        lacks_messages |= !is_directory && !has_messages;
        if (is_directory ? at->rows.all.count > 0 : has_messages)
            TLD_TRY(put_table(out, results->selection, at));
    }
    if (lacks_messages)
        tld_put(out, "No timeline packets received\n");
    return out->status;
}
