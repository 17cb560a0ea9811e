#include "graph/symbols.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"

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
};

tld_status tld_symbols_init(tld_symbols *symbols)
{
    *symbols = (tld_symbols){0};
    return TLD_APPEND(symbols->entries, (tld_symbol_entry){0}) ? TLD_OK : TLD_E_MEMORY;
}

void tld_symbols_free(tld_symbols *symbols)
{
    free(symbols->entries.at);
    tld_map_free(&symbols->by_guid);
    tld_arena_free(&symbols->text);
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

tld_symbol tld_symbols_add(tld_symbols *symbols, tld_guid guid)
{
    const tld_word word = word_with_guid(guid);
    const tld_symbol symbol = (tld_symbol)symbols->entries.count;
    const bool added =
        TLD_APPEND(symbols->entries, (tld_symbol_entry){.text = words[word].text, .word = word}) &&
        tld_map_put(&symbols->by_guid, guid, symbol);
    return added ? symbol : 0;
}

tld_status tld_symbols_add_label(void *user, const tld_label *label)
{
    tld_symbols *symbols = user;
    const tld_symbol symbol = tld_symbols_mention(symbols, label->guid);
    if (!symbol)
        return TLD_E_MEMORY;
    if (symbols->entries.at[symbol].declared)
        return TLD_OK;
    const char *text = tld_arena_copy(&symbols->text, label->value, label->length);
    if (!text)
        return TLD_E_MEMORY;
    symbols->entries.at[symbol] =
        (tld_symbol_entry){.text = text, .word = word_with_text(text), .declared = true};
    return TLD_OK;
}

/* Before Arm NN 20.08 classes have no names: the start is declared first and the end second. */
static void name_by_order(tld_symbols *symbols, tld_symbol_entry *entry)
{
    const unsigned order = symbols->nameless_classes++;
    if (entry->word != TLD_WORD_UNKNOWN)
        return;
    entry->word = order < 2 ? TLD_WORD_START + order : TLD_WORD_OTHER;
    entry->text = words[entry->word].text;
}

tld_status tld_symbols_add_class(void *user, const tld_event_class *event_class)
{
    tld_symbols *symbols = user;
    const tld_symbol name =
        event_class->has_name ? tld_symbols_mention(symbols, event_class->name_guid) : 0;
    const tld_symbol symbol = tld_symbols_mention(symbols, event_class->guid);
    if (!symbol || (event_class->has_name && !name))
        return TLD_E_MEMORY;

    tld_symbol_entry *entry = &symbols->entries.at[symbol];
    if (entry->declared)
        return TLD_OK;
    entry->declared = true;
    entry->name = name;
    if (!name)
        name_by_order(symbols, entry);
    return TLD_OK;
}
