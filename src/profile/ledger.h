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

typedef tld_guid_map tld_ledger;

static inline unsigned tld_ledger_shift(tld_guid guid)
{
    return (unsigned)(guid % TLD_GUIDS_PER_WORD) * 4;
}

TLD_INLINE unsigned tld_ledger_get(const tld_ledger *ledger, tld_guid guid)
{
    return tld_guid_map_get(ledger, guid / TLD_GUIDS_PER_WORD) >> tld_ledger_shift(guid) & 0xF;
}

/* `bits` is not 0. False without memory. */
TLD_INLINE bool tld_ledger_set(tld_ledger *ledger, tld_guid guid, unsigned bits)
{
    const uint32_t word = tld_guid_map_get(ledger, guid / TLD_GUIDS_PER_WORD);
    const unsigned shift = tld_ledger_shift(guid);
    return tld_guid_map_put(ledger, guid / TLD_GUIDS_PER_WORD,
                            (word & ~(0xFU << shift)) | bits << shift);
}

/* The usual case in one step: true if `guid` had no bits, in a word that is already at hand. */
TLD_INLINE bool tld_ledger_set_new(tld_ledger *ledger, tld_guid guid, unsigned bits)
{
    uint32_t *word = tld_guid_map_slot(ledger, guid / TLD_GUIDS_PER_WORD);
    if (!word || !*word || *word >> tld_ledger_shift(guid) & 0xF)
        return false;
    *word |= bits << tld_ledger_shift(guid);
    return true;
}

#endif
