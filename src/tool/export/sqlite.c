/*
 * The decoded tables and the profile, as one SQLite database. It grows in a scratch file that has
 * no name, so it can be larger than memory, go to a pipe, and leave nothing behind.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/files.h"
#include "export/exports.h"
#include "export/merge/merge.h"

/*
 * The version goes up when a query that worked could break. Both have the same tables and columns,
 * but a join that leaves out `capture` is right only for one capture.
 */
enum {
    APPLICATION_ID = 0x544C4443, /* "TLDC" */
    SCHEMA_OF_ONE = 1,
    SCHEMA_OF_MERGED = 2
};

/* After a failure the functions here do nothing, so `error` needs one look, at the end. */
struct database {
    sqlite3 *connection;
    int scratch;       /* the same file, to read it back */
    char table[64];    /* the name of the one added last */
    const char *error; /* the first, in static storage */
};

static void fail(struct database *database, const char *cause)
{
    database->error = database->error ? database->error : cause;
}

static void check(struct database *database, int result)
{
    if (result != SQLITE_OK)
        fail(database, sqlite3_errstr(result));
}

/* The format is that of sqlite3_mprintf(). */
static void execute(struct database *database, const char *format, ...)
{
    if (database->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    check(database, sql ? sqlite3_exec(database->connection, sql, NULL, NULL, NULL) : SQLITE_NOMEM);
    sqlite3_free(sql);
}

static void open_scratch(struct database *database, const char *folder, int version)
{
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%s/tldecode.XXXXXX", folder);
    database->scratch = mkostemp(name, O_CLOEXEC);
    if (database->scratch < 0) {
        fail(database, strerror(errno));
        return;
    }
    check(database, sqlite3_open_v2(name, &database->connection,
                                    SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
    /* Without a journal, SQLite has no further use for the name. */
    execute(database, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN EXCLUSIVE");
    (void)unlink(name);
    execute(database, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
            version);
}

static const char *sql_type(tld_column_type type)
{
    if (type == TLD_COLUMN_TEXT || type == TLD_COLUMN_GUID)
        return "TEXT";
    return tld_is_real(type) ? "REAL" : "INTEGER";
}

/* Every other table gains the column `capture`. */
static bool is_per_capture(const struct table *table)
{
    return table != &captures_table;
}

/* The column that `timeline_ns` is made from, or NULL if the table gains none. */
static const tld_column *time_column(const struct table *table)
{
    for (size_t i = 0; i < table->schema.column_count; i++)
        if (table->schema.columns[i].type == TLD_COLUMN_TIMESTAMP)
            return &table->schema.columns[i];
    return NULL;
}

static void create_table(struct database *database, const struct table *table)
{
    const tld_schema *schema = &table->schema;
    (void)snprintf(database->table, sizeof database->table, "%s", schema->name);
    for (char *dash = database->table; (dash = strchr(dash, '-'));)
        *dash = '_';

    sqlite3_str *columns = sqlite3_str_new(NULL);
    for (size_t i = 0; i < schema->column_count; i++)
        sqlite3_str_appendf(columns, "%s\"%w\" %s", i ? ", " : "", schema->columns[i].name,
                            sql_type(schema->columns[i].type));
    sqlite3_str_appendall(columns, is_per_capture(table) ? ", \"capture\" INTEGER" : "");
    sqlite3_str_appendall(columns, time_column(table) ? ", \"timeline_ns\" INTEGER" : "");
    check(database, sqlite3_str_errcode(columns));
    execute(database, "CREATE TABLE \"%w\" (%s)", database->table, sqlite3_str_value(columns));
    sqlite3_free(sqlite3_str_finish(columns));
}

static sqlite3_stmt *prepare_insert(struct database *database, size_t column_count)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "INSERT INTO \"%w\" VALUES (", database->table);
    for (size_t i = 1; i <= column_count; i++)
        sqlite3_str_appendall(sql, i < column_count ? "?, " : "?)");
    check(database, sqlite3_str_errcode(sql));

    sqlite3_stmt *insert = NULL;
    if (!database->error)
        check(database,
              sqlite3_prepare_v2(database->connection, sqlite3_str_value(sql), -1, &insert, NULL));
    sqlite3_free(sqlite3_str_finish(sql));
    return insert;
}

static tld_status append(void *string, const void *data, size_t size)
{
    sqlite3_str_append(string, data, (int)size);
    return sqlite3_str_errcode(string) == SQLITE_OK ? TLD_OK : TLD_E_WRITE;
}

static int bind_as_utf8(sqlite3_stmt *insert, int place, const char *text)
{
    sqlite3_str *string = sqlite3_str_new(NULL);
    tld_writer out;
    tld_writer_init(&out, append, string);
    tld_put_utf8(&out, text, strlen(text));
    (void)tld_writer_flush(&out);
    char *valid = sqlite3_str_finish(string);
    return valid ? sqlite3_bind_text(insert, place, valid, -1, sqlite3_free) : SQLITE_NOMEM;
}

static int bind_text(sqlite3_stmt *insert, int place, const char *text)
{
    for (const char *at = text; *at; at++)
        if ((uint8_t)*at >= 0x80)
            return bind_as_utf8(insert, place, text);
    return sqlite3_bind_text(insert, place, text, -1, SQLITE_STATIC);
}

static int bind_number(sqlite3_stmt *insert, int place, tld_column_type type, uint64_t number)
{
    if (type != TLD_COLUMN_GUID && number <= INT64_MAX)
        return sqlite3_bind_int64(insert, place, (sqlite3_int64)number);
    char digits[TLD_NUMBER_SIZE];
    const int size = (int)(tld_format_number(digits, number) - digits);
    /* An INTEGER column would round such text to a REAL, but it leaves a blob alone. */
    return type == TLD_COLUMN_GUID
               ? sqlite3_bind_text(insert, place, digits, size, SQLITE_TRANSIENT)
               : sqlite3_bind_blob(insert, place, digits, size, SQLITE_TRANSIENT);
}

static int bind_cell(sqlite3_stmt *insert, int place, tld_column_type type, const tld_cell *cell)
{
    if (!cell->present)
        return sqlite3_bind_null(insert, place);
    if (type == TLD_COLUMN_TEXT)
        return bind_text(insert, place, cell->text);
    if (tld_is_real(type))
        return sqlite3_bind_double(insert, place, cell->real);
    return bind_number(insert, place, type, cell->number);
}

static int bind_timeline(sqlite3_stmt *insert, int place, const struct member *member,
                         const tld_cell *own)
{
    return own->present
               ? bind_number(insert, place, TLD_COLUMN_TIMESTAMP, merged_time(member, own->number))
               : sqlite3_bind_null(insert, place);
}

/* The table of streams lists all that a file gave, and a member is only one of those. */
static bool is_of_another(const struct table *table, const struct member *member, size_t row)
{
    return member && table == &streams_table &&
           member->timing.run->capture->runs.at[row] != member->timing.run;
}

/* One capture's share of a table; `member` is NULL for the table of captures. */
static void insert_rows(struct database *database, const struct table *table,
                        const struct results *results, const struct member *member)
{
    const tld_schema *schema = &table->schema;
    const tld_column *time = time_column(table);
    const int own = (int)schema->column_count;
    struct rows rows;
    check(database, rows_open(&rows, table, results, false) == TLD_OK ? SQLITE_OK : SQLITE_NOMEM);
    sqlite3_stmt *insert =
        prepare_insert(database, schema->column_count + is_per_capture(table) + (time != NULL));
    tld_cell cells[TLD_MAX_COLUMNS] = {0};
    for (size_t row = 0; row < rows.all.count && !database->error; row++) {
        if (is_of_another(table, member, row))
            continue;
        rows_fetch(&rows, row, cells);
        for (size_t i = 0; i < schema->column_count; i++)
            check(database, bind_cell(insert, (int)i + 1, schema->columns[i].type, &cells[i]));
        if (member)
            check(database, bind_number(insert, own + 1, TLD_COLUMN_NUMBER, member->number));
        if (member && time)
            check(database, bind_timeline(insert, own + 2, member, &cells[time - schema->columns]));
        (void)sqlite3_step(insert); /* the reset repeats its error */
        check(database, sqlite3_reset(insert));
    }
    (void)sqlite3_finalize(insert);
    check(database, rows_close(&rows) == TLD_OK ? SQLITE_OK : SQLITE_NOMEM);
}

static void add_table(struct database *database, const struct table *table,
                      const struct merge *merge)
{
    create_table(database, table);
    for (size_t i = 0; i < merge->members.count; i++) {
        const struct member *member = &merge->members.at[i];
        const struct results own = {.run = member->timing.run, .notes = &member->notes};
        insert_rows(database, table, &own, member);
    }
    for (unsigned i = 0; i < TLD_COUNT(table->keys) && table->keys[i]; i++)
        execute(database, "CREATE INDEX \"%w_key%u\" ON \"%w\" (%s, capture)", database->table,
                i + 1, database->table, table->keys[i]);
}

static void copy_out(struct database *database, tld_writer *out)
{
    execute(database, "COMMIT");
    char block[TLD_WRITER_SIZE];
    ssize_t size = 0;
    while (!database->error && (size = read(database->scratch, block, sizeof block)) > 0)
        tld_put_bytes(out, block, (size_t)size);
    if (size < 0)
        fail(database, strerror(errno));
}

tld_status write_sqlite(tld_writer *out, const struct results *results)
{
    /* NULL stands for the tables that only the database has. */
    static const char *const commands[] = {"show", "report", NULL};
    const char *folder = temporary_folder();
    struct database database = {0};
    const struct table *table;
    open_scratch(&database, folder, results->run ? SCHEMA_OF_ONE : SCHEMA_OF_MERGED);
    create_table(&database, &captures_table);
    insert_rows(&database, &captures_table, results, NULL);
    for (size_t i = 0; i < TLD_COUNT(commands); i++)
        for (size_t at = 0; (table = next_table(commands[i], &at));)
            add_table(&database, table, results->merge);
    copy_out(&database, out);
    (void)sqlite3_close(database.connection);
    if (database.scratch >= 0)
        (void)close(database.scratch);
    if (!database.error)
        return out->status;
    return error_set(results->error,
                     "cannot build the database in %s: %s; TMPDIR chooses another folder", folder,
                     database.error);
}
