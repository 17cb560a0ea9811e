#include "check/guid_table.h"

static bool has_marked_entity(uint32_t word)
{
    for (; word; word >>= 4)
        if ((word & 0xF) > GUID_MARK)
            return true;
    return false;
}

static bool carry_over(struct guid_table *to, uint64_t key, uint32_t word)
{
    const bool is_kept = word && (key >= to->first_key || has_marked_entity(word));
    return !is_kept || tld_guid_map_put(&to->words, key, word);
}

bool guid_table_forget(struct guid_table *guids, tld_guid end)
{
    const tld_guid_map *old = &guids->words;
    struct guid_table kept = {guids->open_key, guids->open_word, end / GUIDS_PER_WORD};
    tld_guid_map_restart(&kept.words, kept.first_key);
    bool carried = true;
    for (size_t i = 0; old->scattered.count > 0 && i <= old->scattered.mask; i++)
        carried &= carry_over(&kept, old->scattered.slots[i].key, old->scattered.slots[i].value);
    for (size_t page = 0; page < old->pages.count; page++)
        for (size_t i = 0; old->pages.at[page] && i < TLD_PAGE_SIZE; i++)
            carried &= carry_over(&kept, old->base + (uint64_t)page * TLD_PAGE_SIZE + i,
                                  old->pages.at[page][i]);
    tld_guid_map_free(&guids->words);
    *guids = kept;
    return carried;
}
