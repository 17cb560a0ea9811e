/* The decoded tables and the profile, as one SQLite database. */
#include <stdlib.h>

#include "export/database.h"
#include "export/exports.h"

enum {
    APPLICATION_ID = 0x544C4443, /* "TLDC" */
    SCHEMA_VERSION = 1           /* goes up when a query that worked could break */
};

static tld_status add_table(struct database *database, const struct table *table,
                            const struct results *results)
{
    struct rows rows;
    const tld_status status = rows_open(&rows, table, results);
    if (status == TLD_OK)
        database_add_table(database, &table->schema, &rows.all);
    for (size_t i = 0; i < TLD_COUNT(table->keys) && table->keys[i]; i++)
        database_add_index(database, table->keys[i]);
    return rows_close(&rows) == TLD_OK ? status : TLD_E_MEMORY;
}

static tld_status add_tables(struct database *database, const struct results *results)
{
    static const char *const commands[] = {"show", "report", NULL};
    const struct table *table;
    for (size_t i = 0; i < TLD_COUNT(commands); i++)
        for (size_t at = 0; (table = next_table(commands[i], &at));)
            TLD_TRY(add_table(database, table, results));
    return TLD_OK;
}

tld_status write_sqlite(tld_writer *out, const struct results *results)
{
    const char *chosen = getenv("TMPDIR");
    const char *folder = chosen && *chosen ? chosen : "/tmp";
    struct database *database = database_new(folder, APPLICATION_ID, SCHEMA_VERSION);
    if (!database)
        return TLD_E_MEMORY;
    tld_status status = add_tables(database, results);
    if (status == TLD_OK)
        database_write(database, out->write, out->user);
    if (status == TLD_OK && database_error(database))
        status = error_set(results->error,
                           "cannot build the database in %s: %s; TMPDIR chooses another folder",
                           folder, database_error(database));
    database_free(database);
    return status;
}
