#include "cut/bridges.h"

/* A gap that begins with this many GUIDs which the input lacks too is not the cut's doing. */
enum {
    LONGEST_SEARCH = 4096
};

static bool omits_any(const struct excerpt *excerpt, const struct guid_range *range)
{
    const tld_guid end = TLD_MIN(range->end, range->first + LONGEST_SEARCH);
    for (tld_guid guid = range->first; guid < end; guid++)
        if (excerpt_omits(excerpt, guid))
            return true;
    return false;
}

static bool holds_loss(const struct audit *audit, const struct guid_range *range)
{
    const struct loss *loss;
    for (size_t i = 0; (loss = audit_loss(audit, i)) && loss->first < range->end; i++)
        if (loss->end > range->first)
            return true;
    return false;
}

/* An asynchronous inference takes GUIDs that it never sends, and only it can explain their gap. */
static bool is_made_by_cut(const struct bridges *bridges, const struct guid_range *jump)
{
    return omits_any(bridges->excerpt, jump) ||
           (bridges->excerpt->omits_asynchronous && !holds_loss(bridges->audit, jump));
}

tld_status bridges_see(struct bridges *bridges, tld_guid guid, const tld_parser *parser,
                       bool *is_needed)
{
    struct guid_gaps *gaps = &bridges->gaps;
    *is_needed = false;
    if (guid_is_hash(guid) || guid_table_get(&bridges->written, guid))
        return TLD_OK;
    gaps->jumps.count = gaps->strays.count = 0;
    if (!guid_table_set(&bridges->written, guid, GUID_MARK) || !guid_gaps_see(gaps, guid, parser))
        return TLD_E_MEMORY;
    *is_needed = gaps->jumps.count > 0 && is_made_by_cut(bridges, &gaps->jumps.at[0]);
    gaps->resumed_at_leap |= *is_needed;
    return TLD_OK;
}

void bridges_see_directory(struct bridges *bridges)
{
    bridges->gaps.resuming = true;
}

void bridges_free(struct bridges *bridges)
{
    tld_guid_map_free(&bridges->written.words);
    guid_gaps_free(&bridges->gaps);
}
