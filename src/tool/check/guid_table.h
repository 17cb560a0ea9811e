/* Four bits for each GUID of a stream: what it was declared as, and one mark. All zero is empty. */
#ifndef TLD_CHECK_GUID_TABLE_H
#define TLD_CHECK_GUID_TABLE_H

#include <tldecode/wire.h>

#include "base/compiler.h"
#include "base/guid_map.h"

enum {
    GUID_KIND = 7, /* 0 if undeclared, else a tld_message_kind plus one */
    GUID_MARK = 8,
    GUIDS_PER_WORD = 8,
};

/* GUIDs mostly come in order, so the latest word stays open and enters the map only when it is
 * left. */
struct guid_table {
    uint64_t open_key;
    uint32_t open_word;
    tld_guid_map words;
};

static inline unsigned guid_table_shift(tld_guid guid)
{
    return (unsigned)(guid % GUIDS_PER_WORD) * 4;
}

TLD_INLINE unsigned guid_table_get(const struct guid_table *guids, tld_guid guid)
{
    const uint64_t key = guid / GUIDS_PER_WORD;
    const uint32_t word =
        key == guids->open_key ? guids->open_word : tld_guid_map_get(&guids->words, key);
    return word >> guid_table_shift(guid) & 0xF;
}

/* True only if `guid` has bits, but looks at the paged words alone and so may miss some. */
TLD_INLINE bool guid_table_glance(const struct guid_table *guids, tld_guid guid)
{
    const uint32_t *word = tld_guid_map_slot(&guids->words, guid / GUIDS_PER_WORD);
    return word && *word >> guid_table_shift(guid) & 0xF;
}

TLD_INLINE bool guid_table_is_open(const struct guid_table *guids, tld_guid guid)
{
    return guid / GUIDS_PER_WORD == guids->open_key;
}

/* Makes the word of `guid` the open one. False without memory. */
TLD_INLINE bool guid_table_open(struct guid_table *guids, tld_guid guid)
{
    const uint64_t key = guid / GUIDS_PER_WORD;
    if (guid_table_is_open(guids, guid))
        return true;
    if (guids->open_word && !tld_guid_map_put(&guids->words, guids->open_key, guids->open_word))
        return false;
    guids->open_key = key;
    guids->open_word = tld_guid_map_get(&guids->words, key);
    return true;
}

/* `bits` is not 0. False without memory. */
TLD_INLINE bool guid_table_set(struct guid_table *guids, tld_guid guid, unsigned bits)
{
    if (!guid_table_open(guids, guid))
        return false;
    const unsigned shift = guid_table_shift(guid);
    guids->open_word = (guids->open_word & ~(0xFU << shift)) | bits << shift;
    return true;
}

#endif
