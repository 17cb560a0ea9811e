#include "graph/symbols.h"

#include <stdlib.h>
#include <string.h>

#include "wire/hooks.h"

/*
 * Arm NN 20.02 never declares these, and a stream joined in mid-run has lost them. The GUIDs are
 * hashes of the text, as GNU's 64-bit C++ library makes them.
 */
static const struct {
    const char *text;
    tld_guid label;
    tld_guid event_class;
} words[TLD_WORD_COUNT] = {
    [TLD_WORD_NAME] = {"name", 10420554295983197538U},
    [TLD_WORD_TYPE] = {"type", 14196220359693045352U},
    [TLD_WORD_INDEX] = {"index", 13922236767355949814U},
    [TLD_WORD_BACKEND] = {"backendId", 10874037804557439415U},
    [TLD_WORD_PROCESS] = {"processId", 16981818416326732620U},
    [TLD_WORD_CHILD] = {"child", 18272465571891610131U},
    [TLD_WORD_CONNECTION] = {"connection", 15733717748792475675U},
    [TLD_WORD_EXECUTION_OF] = {"execution_of", 9336796706855316644U},
    [TLD_WORD_NETWORK] = {"network", 16862199137063532871U},
    [TLD_WORD_LAYER] = {"layer", 14761340794127440397U},
    [TLD_WORD_WORKLOAD] = {"workload", 15704252740552608110U},
    [TLD_WORD_INFERENCE] = {"inference", 15026600058430441282U},
    [TLD_WORD_EXECUTION] = {"workload_execution", 10172155312650606003U},
    [TLD_WORD_START] = {"start_of_life", 15697198638752883309U, 17170418158534996719U},
    [TLD_WORD_END] = {"end_of_life", 12226002614993302408U, 10812061579584851344U},
    [TLD_WORD_OPERATOR] = {"operator"},
    [TLD_WORD_INPUT_SHAPE] = {"input_shape"},
    [TLD_WORD_WEIGHTS_SHAPE] = {"weights_shape"},
    [TLD_WORD_OUTPUT_SHAPE] = {"output_shape"},
    [TLD_WORD_DATA_LAYOUT] = {"data_layout"},
    [TLD_WORD_DATA_TYPE] = {"data_type"},
};

tld_status tld_symbols_init(tld_symbols *symbols)
{
    tld_symbol_table *table = symbols->table = calloc(1, sizeof *table);
    if (!table)
        return TLD_E_MEMORY;
    atomic_init(&table->references, 1);
    return TLD_APPEND(table->entries, (tld_symbol_entry){0}) ? TLD_OK : TLD_E_MEMORY;
}

static void release(void *object)
{
    tld_symbol_table *table = object;
    if (!table || --table->references > 0)
        return;
    free(table->entries.at);
    tld_map_free(&table->by_guid);
    tld_arena_free(&table->text);
    free(table);
}

void tld_symbols_free(tld_symbols *symbols)
{
    release(symbols->table);
    symbols->table = NULL;
}

static tld_word word_with_guid(tld_guid guid)
{
    for (tld_word word = TLD_WORD_NAME; guid && word < TLD_WORD_COUNT; word++)
        if (guid == words[word].label || guid == words[word].event_class)
            return word;
    return TLD_WORD_UNKNOWN;
}

static tld_word word_with_text(const char *text)
{
    for (tld_word word = TLD_WORD_NAME; word < TLD_WORD_COUNT; word++)
        if (strcmp(text, words[word].text) == 0)
            return word;
    return TLD_WORD_OTHER;
}

static tld_symbol append(tld_symbol_table *table, tld_guid guid, tld_word word)
{
    const tld_symbol symbol = (tld_symbol)table->entries.count;
    const bool added = TLD_APPEND(table->entries, (tld_symbol_entry){words[word].text, word}) &&
                       tld_map_put(&table->by_guid, guid, symbol);
    return added ? symbol : 0;
}

tld_symbol tld_symbols_add(tld_symbol_table *table, tld_guid guid)
{
    return append(table, guid, word_with_guid(guid));
}

/* A GUID that was used before this declaration keeps the word that it was used as. */
static tld_status declare(tld_symbol_table *table, tld_guid guid, tld_symbol_entry declaration)
{
    tld_symbol symbol = tld_map_get(&table->by_guid, guid);
    if (!symbol && !(symbol = append(table, guid, TLD_WORD_UNKNOWN)))
        return TLD_E_MEMORY;
    tld_symbol_entry *entry = &table->entries.at[symbol];
    *entry = (tld_symbol_entry){declaration.text, entry->word ? entry->word : declaration.word,
                                declaration.name, true, tld_parser_offset(table->parser)};
    return TLD_OK;
}

static bool is_declared(const tld_symbol_table *table, tld_guid guid)
{
    return table->entries.at[tld_map_get(&table->by_guid, guid)].declared;
}

static tld_status take_label(void *user, const tld_label *label)
{
    tld_symbol_table *table = user;
    if (is_declared(table, label->guid))
        return TLD_OK;
    const char *text = tld_arena_copy(&table->text, label->value, label->length);
    return text ? declare(table, label->guid, (tld_symbol_entry){text, word_with_text(text)})
                : TLD_E_MEMORY;
}

static tld_status take_event_class(void *user, const tld_event_class *event_class)
{
    tld_symbol_table *table = user;
    if (is_declared(table, event_class->guid))
        return TLD_OK;
    if (event_class->has_name) {
        const tld_symbol name = tld_symbols_mention(&(tld_symbols){table}, event_class->name_guid);
        return name ? declare(table, event_class->guid, (tld_symbol_entry){.name = name})
                    : TLD_E_MEMORY;
    }
    /* Before Arm NN 20.08 classes have no names: the start is declared first and the end second. */
    const unsigned order = table->nameless_classes++;
    tld_word word = word_with_guid(event_class->guid);
    if (word == TLD_WORD_UNKNOWN)
        word = order < 2 ? TLD_WORD_START + order : TLD_WORD_OTHER;
    return declare(table, event_class->guid, (tld_symbol_entry){words[word].text, word});
}

tld_status tld_symbols_attach(tld_symbols *symbols, tld_parser *parser)
{
    tld_shared *shared = tld_parser_shared(parser);
    /* A table that was attached before is kept, since its symbols are in use, and is not shared. */
    const bool is_new = !symbols->table->parser;
    if (is_new && shared->object) {
        release(symbols->table);
        symbols->table = shared->object;
        symbols->table->references++;
        return TLD_OK;
    }
    symbols->table->parser = parser;
    TLD_TRY(tld_parser_on_label(parser, take_label, symbols->table));
    TLD_TRY(tld_parser_on_event_class(parser, take_event_class, symbols->table));
    if (is_new) {
        symbols->table->references++;
        *shared = (tld_shared){symbols->table, release};
    }
    return TLD_OK;
}

tld_status tld_symbols_report_conflicts(const tld_symbols *symbols, const tld_problem_sink *sink)
{
    for (tld_symbol symbol = 1; symbol < symbols->table->entries.count; symbol++) {
        const tld_symbol_entry *entry = tld_symbol_at(symbols, symbol);
        const char *used = words[entry->word].text;
        const char *declared = tld_symbol_text(symbols, symbol);
        if (used && declared && strcmp(used, declared) != 0)
            TLD_TRY(tld_report(sink, TLD_RULE_DUPLICATE_GUID, entry->offset,
                               "the GUID of Arm NN's '%s' is used, and then declared as something "
                               "else; its first meaning is kept, but the capture is corrupt or "
                               "mixes two runs, so record it again",
                               used));
    }
    return TLD_OK;
}
