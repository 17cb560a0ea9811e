/* Four bits for each GUID of a stream: what it was declared as, and one mark. All zero is empty. */
#ifndef TLD_CHECK_GUID_TABLE_H
#define TLD_CHECK_GUID_TABLE_H

#include <tldecode/wire.h>

#include "base/compiler.h"
#include "base/guid_map.h"

enum {
    GUID_KIND = 7,      /* 0 if undeclared, else a tld_message_kind plus one */
    GUID_FORGOTTEN = 7, /* as a kind: it may have been any */
    GUID_MARK = 8,      /* a flag for the table's user */
    GUIDS_PER_WORD = 8,
};

/* GUIDs mostly come in order, so the latest word is kept "open", outside the map. */
struct guid_table {
    uint64_t open_key;
    uint32_t open_word;
    uint64_t first_key; /* the words before it are forgotten */
    tld_guid_map words;
};

/* Arm NN hashes a label's GUID from its text, and sets the top bit. It counts the others up. */
static inline bool guid_is_hash(tld_guid guid)
{
    return guid >> 63;
}

static inline unsigned guid_table_shift(tld_guid guid)
{
    return (unsigned)(guid % GUIDS_PER_WORD) * 4;
}

TLD_INLINE unsigned guid_table_get(const struct guid_table *guids, tld_guid guid)
{
    const uint64_t key = guid / GUIDS_PER_WORD;
    const uint32_t word =
        key == guids->open_key ? guids->open_word : tld_guid_map_get(&guids->words, key);
    if (!word && key < guids->first_key)
        return GUID_FORGOTTEN;
    return word >> guid_table_shift(guid) & 0xF;
}

/* `bits` is not 0. False without memory. */
TLD_INLINE bool guid_table_set(struct guid_table *guids, tld_guid guid, unsigned bits)
{
    const uint64_t key = guid / GUIDS_PER_WORD;
    if (key != guids->open_key) {
        if (guids->open_word && !tld_guid_map_put(&guids->words, guids->open_key, guids->open_word))
            return false;
        guids->open_key = key;
        guids->open_word = tld_guid_map_get(&guids->words, key);
    }
    const unsigned shift = guid_table_shift(guid);
    guids->open_word = (guids->open_word & ~(0xFU << shift)) | bits << shift;
    return true;
}

/* Forgets the GUIDs before `end`, but for those near a marked entity. False without memory. */
bool guid_table_forget(struct guid_table *guids, tld_guid end);

#endif
