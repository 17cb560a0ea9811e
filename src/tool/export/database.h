/*
 * A new SQLite database, filled from tables. It grows in a scratch file that has no name, so it
 * can be larger than memory, go to a pipe, and leave nothing behind. Exists only with HAVE_SQLITE.
 */
#ifndef TLD_EXPORT_DATABASE_H
#define TLD_EXPORT_DATABASE_H

#include <tldecode/table.h>

struct database;

/*
 * Returns NULL without memory. After any other failure the calls that follow do nothing, so ask
 * database_error() once, at the end.
 */
struct database *database_new(const char *scratch_folder, int application_id, int version);
void database_free(struct database *database);

/* The table takes the schema's name, with _ for each -. */
void database_add_table(struct database *database, const tld_schema *schema, const tld_rows *rows);

/* Indexes the table added last. `columns` is SQL, and so must not come from an input. */
void database_add_index(struct database *database, const char *columns);

/* Completes the database, and passes all its bytes to `write`. */
void database_write(struct database *database, tld_write_fn *write, void *user);

/* The first failure, or NULL. */
const char *database_error(const struct database *database);

#endif
