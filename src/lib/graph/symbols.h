/* Labels and event classes, numbered as they are first mentioned, and the words that they spell. */
#ifndef TLD_GRAPH_SYMBOLS_H
#define TLD_GRAPH_SYMBOLS_H

#include <tldecode/parser.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

/* The words that give the graph its meaning. */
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
    TLD_WORD_COUNT
} tld_word;

/* A symbol's number; 0 is none, and has no text. */
typedef uint32_t tld_symbol;

typedef struct tld_symbol_entry {
    const char *text; /* NULL until it is known */
    tld_word word;
    tld_symbol name; /* of an event class: the label that names it */
    bool declared;
} tld_symbol_entry;

typedef struct tld_symbols {
    TLD_ARRAY(tld_symbol_entry) entries;
    tld_map by_guid;
    tld_map_cache recent;
    tld_arena text;
    unsigned nameless_classes;
} tld_symbols;

tld_status tld_symbols_init(tld_symbols *symbols);
void tld_symbols_free(tld_symbols *symbols);

/* Callbacks for a tld_symbols. A GUID that is declared again keeps its first meaning. */
tld_label_fn tld_symbols_add_label;
tld_event_class_fn tld_symbols_add_class;

tld_symbol tld_symbols_add(tld_symbols *symbols, tld_guid guid);

static inline tld_symbol tld_symbols_find(const tld_symbols *symbols, tld_guid guid)
{
    return tld_map_get(&symbols->by_guid, guid);
}

/* The symbol for `guid`, which need not be declared yet; 0 without memory. */
static inline tld_symbol tld_symbols_mention(tld_symbols *symbols, tld_guid guid)
{
    const tld_symbol symbol = tld_map_get_cached(&symbols->by_guid, &symbols->recent, guid);
    return symbol ? symbol : tld_symbols_add(symbols, guid);
}

/* An event class means what its name does. */
static inline const tld_symbol_entry *tld_symbol_meaning(const tld_symbols *symbols,
                                                         tld_symbol symbol)
{
    const tld_symbol_entry *entry = &symbols->entries.at[symbol];
    return entry->name ? &symbols->entries.at[entry->name] : entry;
}

static inline tld_word tld_symbol_word(const tld_symbols *symbols, tld_symbol symbol)
{
    return tld_symbol_meaning(symbols, symbol)->word;
}

static inline const char *tld_symbol_text(const tld_symbols *symbols, tld_symbol symbol)
{
    return tld_symbol_meaning(symbols, symbol)->text;
}

#endif
