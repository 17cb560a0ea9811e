#include "export/sqlite.h"

#include "cli/diagnostics.h"

#ifdef HAVE_SQLITE

#include <stdlib.h>

#include "base/array.h"
#include "cli/output.h"
#include "cli/profiled.h"
#include "export/database.h"
#include "table/cell.h"
#include "tables/report.h"
#include "tables/show.h"

enum {
    APPLICATION_ID = 0x544C4443, /* "TLDC" */
    SCHEMA_VERSION = 1,          /* goes up when a query that worked could break */
    MOST_KEYS = 2
};

#define LAYER_KEY "network, \"index\""
#define INFERENCE_KEY "network, inference"

/* The columns that tables are joined on, each of which gets an index. */
typedef const char *const table_keys[MOST_KEYS];

static table_keys show_keys[SHOW_TABLE_COUNT] = {
    [SHOW_LABELS] = {"guid"},
    [SHOW_ENTITIES] = {"guid"},
    [SHOW_EVENTS] = {"guid", "entity_guid"},
    [SHOW_RELATIONSHIPS] = {"head_guid", "tail_guid"},
    [SHOW_SAMPLES] = {"uid, timestamp"},
};

static table_keys report_keys[REPORT_TABLE_COUNT] = {
    [REPORT_LAYERS] = {LAYER_KEY},
    [REPORT_INFERENCES] = {INFERENCE_KEY},
    [REPORT_SPANS] = {LAYER_KEY, INFERENCE_KEY},
};

static table_keys connection_keys = {"network, from_index", "network, to_index"};

static void add_table(struct database *database, const tld_schema *schema, tld_rows rows,
                      table_keys keys)
{
    database_add_table(database, schema, &rows);
    for (size_t i = 0; i < MOST_KEYS && keys[i]; i++)
        database_add_index(database, keys[i]);
}

static const tld_column connection_columns[] = {
    {"network", TLD_COLUMN_NUMBER},
    {"from_index", TLD_COLUMN_NUMBER},
    {"to_index", TLD_COLUMN_NUMBER},
};

/* Those of every network. */
struct connections {
    const tld_profile *profile;
    TLD_ARRAY(tld_connection) all;
};

static void connection_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const struct connections *connections = source;
    const tld_layer *from = tld_profile_layer(connections->profile, connections->all.at[row].from);
    const tld_layer *to = tld_profile_layer(connections->profile, connections->all.at[row].to);
    *cells++ = tld_number_cell(tld_profile_network(connections->profile, from->network)->number);
    *cells++ = tld_number_cell(from->index);
    *cells = tld_number_cell(to->index);
}

static void add_connections(struct database *database, const tld_profile *profile)
{
    struct connections connections = {.profile = profile};
    const tld_network *network;
    for (size_t id = 0; (network = tld_profile_network(profile, id)); id++)
        for (size_t i = 0; i < network->connection_count; i++)
            must_succeed(TLD_APPEND(connections.all, network->connections[i]));
    add_table(database, TLD_SCHEMA("connections", NULL, connection_columns),
              (tld_rows){connections.all.count, connection_row, &connections}, connection_keys);
    free(connections.all.at);
}

static void add_profile(struct database *database, const tld_profile *profile)
{
    for (enum report_table table = 0; table < REPORT_TABLE_COUNT; table++) {
        struct report_rows source;
        report_rows_init(&source, table, profile);
        add_table(database, report_tables[table].schema, source.rows, report_keys[table]);
        report_rows_free(&source);
    }
    add_connections(database, profile);
}

static void write_database(const struct records *records, const tld_profile *profile)
{
    const char *chosen = getenv("TMPDIR");
    const char *folder = chosen && *chosen ? chosen : "/tmp";
    struct database *database = must_have(database_new(folder, APPLICATION_ID, SCHEMA_VERSION));
    for (enum show_table table = 0; table < SHOW_TABLE_COUNT; table++)
        add_table(database, show_tables[table].schema, show_table_rows(table, records),
                  show_keys[table]);
    add_profile(database, profile);
    database_write(database, output_write, NULL);
    if (database_error(database))
        die("cannot build the database in %s: %s; TMPDIR chooses another folder", folder,
            database_error(database));
    database_free(database);
}

static tld_status attach(void *user, struct stream *stream)
{
    const struct records *records = user;
    TLD_TRY(tld_model_attach(records->model, stream->parser, TLD_RECORD_ALL));
    return tld_names_attach(records->names, stream->parser);
}

int export_sqlite(const struct options *options)
{
    (void)output_open(options);
    if (output_is_terminal())
        die("a database is not for a terminal; name a file with -o");

    struct records records;
    struct profiled profiled = {.attach = attach, .user = &records};
    records_init(&records, &profiled.capture);
    const int status = profiled_read(&profiled, options, options->operands[0], 0);
    if (status != STATUS_TROUBLE) {
        write_database(&records, profiled.profile);
        output_close();
        profiled_warn(&profiled);
    }
    records_free(&records);
    profiled_free(&profiled);
    return status;
}

#else

int export_sqlite(const struct options *options)
{
    (void)options;
    die("this tldecode was built without SQLite; install libsqlite3 and build it again");
}

#endif
