/* Four bits for each GUID of a stream: what it was declared as, and one mark. All zero is empty. */
#ifndef TLD_PROFILE_LEDGER_H
#define TLD_PROFILE_LEDGER_H

#include <tldecode/wire.h>

#include "base/compiler.h"
#include "base/guid_map.h"

enum {
    TLD_LEDGER_KIND = 7, /* 0 if undeclared, else a tld_message_kind plus one */
    TLD_LEDGER_MARK = 8,
    TLD_GUIDS_PER_WORD = 8,
};

/* GUIDs mostly come in order, so the latest word stays open and enters the map only when it is
 * left. */
typedef struct tld_ledger {
    uint64_t open_key;
    uint32_t open_word;
    tld_guid_map words;
} tld_ledger;

static inline unsigned tld_ledger_shift(tld_guid guid)
{
    return (unsigned)(guid % TLD_GUIDS_PER_WORD) * 4;
}

TLD_INLINE unsigned tld_ledger_get(const tld_ledger *ledger, tld_guid guid)
{
    const uint64_t key = guid / TLD_GUIDS_PER_WORD;
    const uint32_t word =
        key == ledger->open_key ? ledger->open_word : tld_guid_map_get(&ledger->words, key);
    return word >> tld_ledger_shift(guid) & 0xF;
}

/* True only if `guid` has bits, but looks at the paged words alone and so may miss some. */
TLD_INLINE bool tld_ledger_glance(const tld_ledger *ledger, tld_guid guid)
{
    const uint32_t *word = tld_guid_map_slot(&ledger->words, guid / TLD_GUIDS_PER_WORD);
    return word && *word >> tld_ledger_shift(guid) & 0xF;
}

TLD_INLINE bool tld_ledger_is_open(const tld_ledger *ledger, tld_guid guid)
{
    return guid / TLD_GUIDS_PER_WORD == ledger->open_key;
}

/* Makes the word of `guid` the open one. False without memory. */
TLD_INLINE bool tld_ledger_open(tld_ledger *ledger, tld_guid guid)
{
    const uint64_t key = guid / TLD_GUIDS_PER_WORD;
    if (tld_ledger_is_open(ledger, guid))
        return true;
    if (ledger->open_word && !tld_guid_map_put(&ledger->words, ledger->open_key, ledger->open_word))
        return false;
    ledger->open_key = key;
    ledger->open_word = tld_guid_map_get(&ledger->words, key);
    return true;
}

/* `bits` is not 0. False without memory. */
TLD_INLINE bool tld_ledger_set(tld_ledger *ledger, tld_guid guid, unsigned bits)
{
    if (!tld_ledger_open(ledger, guid))
        return false;
    const unsigned shift = tld_ledger_shift(guid);
    ledger->open_word = (ledger->open_word & ~(0xFU << shift)) | bits << shift;
    return true;
}

#endif
