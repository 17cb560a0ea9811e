/*
 * What describes a table. Help, completion, every format, the HTML page and SQLite all work from
 * this, so a new table is one descriptor and one name in TABLES.
 */
#ifndef TLD_TABLES_TABLE_H
#define TLD_TABLES_TABLE_H

#include "base/map.h"
#include "compare/times.h"
#include "load/loader.h"
#include "profile/store.h"
#include "table/cell.h"

/* What a command has found, for tables and documents to be made of. It sets those that it has. */
struct results {
    const struct run *run;
    const struct normal *normal; /* set if the run is to be shown normalized */
    const struct problem_log *notes;
    const struct findings *findings;
    const struct diff *diff;
    const struct trend *trend;
    const struct snapshot *snapshot;
    const struct merge *merge;         /* an export's runs; `run` is set only for a lone one */
    const struct selection *selection; /* for a format that prints tables */
    struct error *error;               /* where a format says why it refuses */
};

/* A table's rows. `all` points back to them, so they must stay where they are. */
struct rows {
    struct results from;
    const struct table *table;
    tld_rows all;
    tld_id *ids;    /* for each row, the item that it shows, if the table lists them */
    void *items;    /* or what it works out for each row, in one block that is freed with these */
    uint32_t named; /* the set of its columns that are NAMED */
    bool brief;     /* for people: they may be ranked anew, and lose what says nothing */
    tld_arena text; /* this and the next two are for rows_number_text() */
    TLD_ARRAY(const char *) numbers;
    tld_map number_places;
};

enum table_flag {
    TABLE_MAIN = 1 << 0,       /* the one that --columns, --where, --sort, csv and tsv take */
    TABLE_ON_REQUEST = 1 << 1, /* printed only if --table names it, */
    TABLE_OR_IF_ANY = 1 << 2   /* or if it has rows */
};

/* Sets the cells of one row, which are indexed by the ids of its table's columns. */
typedef void fill_fn(const struct rows *rows, size_t row, tld_cell *cells);

struct table {
    tld_schema schema;
    const char *const *help; /* a line for each column */
    const char *command;     /* that prints it; NULL if only the database has it */
    unsigned flags;
    unsigned needs;      /* a set of enum need and enum tld_record_kind */
    const char *keys[2]; /* for SQLite to index */
    /* Sets the count, and any ids. If NULL, there is a row for each record of the kind needed. */
    tld_status (*list)(struct rows *rows);
    fill_fn *fill;
    fill_fn *fill_names; /* the NAMED columns, apart so that they cost nothing unless wanted */
};

/*
 * Columns are listed by a macro with a row X(id, name, type, flags, help) for each. The type and
 * the flags are those of <tldecode/table.h>; NAMED marks a column that costs a look-up of names.
 */
enum {
    LESSER = TLD_COLUMN_LESSER,
    DETAIL = TLD_COLUMN_DETAIL,
    PROSE = TLD_COLUMN_PROSE,
    CONTEXT = TLD_COLUMN_CONTEXT,
    NAMED = 1 << 16
};
/* clang-format off */
#define COLUMN_ID(id, name, type, flags, help) id,
#define COLUMN_SPEC(id, name, type, flags, help) {name, TLD_COLUMN_##type, flags},
#define COLUMN_HELP(id, name, type, flags, help) help,
#define COLUMN_IDS(LIST) enum { LIST(COLUMN_ID) }
#define COLUMN_SPECS(LIST) ((const tld_column[]){LIST(COLUMN_SPEC)})
/* The first three members of a struct table. */
#define TABLE(command, name, title, LIST)                                                          \
    {name, COLUMN_SPECS(LIST), TLD_COUNT(COLUMN_SPECS(LIST)), title},                              \
    (const char *const[]){LIST(COLUMN_HELP)}, command
/* clang-format on */

/* Every table, in the order in which they are printed. X(name) stands for `name_table`. */
/* clang-format off */
#define TABLES(X)                                                                                  \
    X(directory) X(labels) X(entities) X(event_classes) X(events) X(relationships)                 \
    X(streams) X(packets) X(counters) X(samples)                                                   \
    X(summary) X(operators) X(layers) X(tail) X(counter_totals) X(backends) X(kernels)             \
    X(layer_kernels) X(stages) X(inferences) X(spans) X(notes) X(connections)                      \
    X(problems)                                                                                    \
    X(diff_summary) X(diff_layers) X(diff_changes) X(diff_notes)                                 \
    X(trend_runs) X(trend_layers) X(trend_steps) X(trend_notes)                                    \
    X(top_summary) X(top_layers) X(top_notes)
/* clang-format on */

#define X(name) extern const struct table name##_table;
TABLES(X)
#undef X

/* What the loader must provide for a set of the table's columns. */
unsigned table_needs(const struct table *table, uint32_t columns);

/* Error: TLD_E_MEMORY, after which there are no rows. */
tld_status rows_open(struct rows *rows, const struct table *table, const struct results *from,
                     bool brief);

/* Error: TLD_E_MEMORY, if a cell was lost for want of it. */
tld_status rows_close(struct rows *rows);

/* Fills every cell of a row. */
static inline void rows_fetch(const struct rows *rows, size_t row, tld_cell *cells)
{
    rows->all.fetch(rows->all.source, row, UINT32_MAX, cells);
}

/* For `list`: a row for each id under `count` that `keep` accepts, or for each if that is NULL. */
tld_status rows_list(struct rows *rows, size_t count,
                     bool (*keep)(const tld_profile *profile, tld_id id));

/* For `fill`: a number as text that lasts as long as the rows do. */
const char *rows_number_text(const struct rows *rows, uint32_t number);

/* A statistic of nothing is missing, not zero. So is one that a summary lacks. */
static inline tld_cell statistic_cell(const tld_stats *stats, uint64_t value)
{
    return tld_optional_cell(stats->count > 0 && value != TLD_NOT_GIVEN, value);
}

/* For a count or a total, which a summary has only if it says how many samples it is of. */
static inline tld_cell counted_cell(const tld_profile *profile, tld_cell cell)
{
    return profile->traits.lacks_counts ? TLD_NO_CELL : cell;
}

/* A count that is nearly always 0, which people are then not shown. */
static inline tld_cell rare_count_cell(const struct rows *rows, uint64_t count)
{
    return tld_optional_cell(count > 0 || !rows->brief, count);
}

/* A time from a comparison; missing for NaN. */
static inline tld_cell time_cell(double time)
{
    return tld_optional_cell(!isnan(time), whole_nanoseconds(time));
}

/* A network's number; missing for the group of regions. */
static inline tld_cell network_cell(const tld_profile *profile, tld_id network)
{
    return tld_ordinal_cell(tld_profile_network(profile, network)->number);
}

#endif
