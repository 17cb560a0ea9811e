/* The tables of `show`: their columns, and their rows from a model. */
#ifndef TLD_TABLES_SHOW_H
#define TLD_TABLES_SHOW_H

#include <tldecode/model.h>
#include <tldecode/names.h>

#include "cli/capture.h"
#include "cli/command.h"

enum show_table {
    SHOW_DIRECTORY,
    SHOW_LABELS,
    SHOW_ENTITIES,
    SHOW_EVENT_CLASSES,
    SHOW_EVENTS,
    SHOW_RELATIONSHIPS,
    SHOW_STREAMS,
    SHOW_PACKETS,
    SHOW_COUNTERS,
    SHOW_SAMPLES,
    SHOW_TABLE_COUNT
};

struct records {
    tld_model *model;
    tld_names *names;
    const struct capture *capture;
    struct number_texts *numbers;
};

/* The caller attaches the model and, if a column needs them, the names. */
void records_init(struct records *records, const struct capture *capture);
void records_free(struct records *records);

extern const struct table show_tables[SHOW_TABLE_COUNT];

/* The set of enum tld_record_kind that a table needs stored. */
unsigned show_table_kinds(enum show_table table);

/* Whether any of a set of its columns needs names. */
bool show_table_needs_names(enum show_table table, uint32_t columns);

tld_rows show_table_rows(enum show_table table, const struct records *records);

#endif
