/*
 * The symbol table: a stream's labels and event classes, numbered as they are first mentioned.
 * Every analysis of a stream shares one table.
 */
#ifndef TLD_GRAPH_SYMBOLS_H
#define TLD_GRAPH_SYMBOLS_H

#include <stdatomic.h>
#include <tldecode/parser.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"
#include "base/problem.h"

/*
 * The labels that have a meaning in Arm NN's graph. A symbol's word changes only while it is
 * TLD_WORD_UNKNOWN, so code may act on any other word at once.
 */
typedef enum tld_word {
    TLD_WORD_UNKNOWN, /* not declared, so far */
    TLD_WORD_OTHER,
    TLD_WORD_NAME,
    TLD_WORD_TYPE,
    TLD_WORD_INDEX,
    TLD_WORD_BACKEND,
    TLD_WORD_PROCESS,
    TLD_WORD_CHILD,
    TLD_WORD_CONNECTION,
    TLD_WORD_EXECUTION_OF,
    TLD_WORD_NETWORK,
    TLD_WORD_LAYER,
    TLD_WORD_WORKLOAD,
    TLD_WORD_INFERENCE,
    TLD_WORD_EXECUTION,
    TLD_WORD_START,
    TLD_WORD_END,
    TLD_WORD_OPERATOR, /* this and the rest are the keys of a layer's attributes, and are ours */
    TLD_WORD_INPUT_SHAPE,
    TLD_WORD_WEIGHTS_SHAPE,
    TLD_WORD_OUTPUT_SHAPE,
    TLD_WORD_DATA_LAYOUT,
    TLD_WORD_DATA_TYPE,
    TLD_WORD_COUNT
} tld_word;

/* A symbol's number; 0 is none, and has no text. */
typedef uint32_t tld_symbol;

typedef struct tld_symbol_entry {
    const char *text; /* NULL until it is known */
    tld_word word;
    tld_symbol name; /* of an event class: the label that names it */
    bool declared;
    uint64_t offset; /* of its declaration */
} tld_symbol_entry;

typedef struct tld_symbol_table {
    TLD_ARRAY(tld_symbol_entry) entries;
    tld_map by_guid;
    tld_map_cache recent;
    tld_arena text;
    unsigned nameless_classes;
    const tld_parser *parser; /* NULL until it is attached */
    atomic_uint references;
} tld_symbol_table;

/* A counted reference to a table. */
typedef struct tld_symbols {
    tld_symbol_table *table;
} tld_symbols;

/* Starts with an empty table of its own. Error: TLD_E_MEMORY. */
tld_status tld_symbols_init(tld_symbols *symbols);
void tld_symbols_free(tld_symbols *symbols);

/*
 * Switches to the table of the parser's current stream, which sees each label and event class
 * before any callback that is added later. Error: TLD_E_LIMIT.
 */
tld_status tld_symbols_attach(tld_symbols *symbols, tld_parser *parser);

/* Reports each of Arm NN's own GUIDs that was used, and then declared to mean something else. */
tld_status tld_symbols_report_conflicts(const tld_symbols *symbols, const tld_problem_sink *sink);

/* For a GUID that has no symbol yet; 0 without memory. */
tld_symbol tld_symbols_add(tld_symbol_table *table, tld_guid guid);

static inline tld_symbol tld_symbols_find(const tld_symbols *symbols, tld_guid guid)
{
    return tld_map_get(&symbols->table->by_guid, guid);
}

/* The symbol for `guid`, which need not be declared yet; 0 without memory. */
static inline tld_symbol tld_symbols_mention(const tld_symbols *symbols, tld_guid guid)
{
    tld_symbol_table *table = symbols->table;
    const tld_symbol symbol = tld_map_get_cached(&table->by_guid, &table->recent, guid);
    return symbol ? symbol : tld_symbols_add(table, guid);
}

static inline const tld_symbol_entry *tld_symbol_at(const tld_symbols *symbols, tld_symbol symbol)
{
    return &symbols->table->entries.at[symbol];
}

/* An event class with no word of its own has that of its name. */
static inline tld_word tld_symbol_word(const tld_symbols *symbols, tld_symbol symbol)
{
    const tld_symbol_entry *entry = tld_symbol_at(symbols, symbol);
    return entry->word ? entry->word : tld_symbol_at(symbols, entry->name)->word;
}

static inline const char *tld_symbol_text(const tld_symbols *symbols, tld_symbol symbol)
{
    const tld_symbol_entry *entry = tld_symbol_at(symbols, symbol);
    return entry->name ? tld_symbol_at(symbols, entry->name)->text : entry->text;
}

#endif
