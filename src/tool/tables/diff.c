/* What diff has found: for each network, for each layer, and in the structure. */
#include "compare/verdict.h"
#include "tables/table.h"

#define NETWORK_COLUMNS(X)                                                                         \
    X(NETWORK_NUMBER, "network", NUMBER, 0, "its number, on the new side if it is there")          \
    X(NETWORK_BASE, "base_ns", DURATION, 0, "the median inference of the base")                    \
    X(NETWORK_NEW, "new_ns", DURATION, 0, "that of the new side")                                  \
    X(NETWORK_RATIO, "ratio", REAL, 0, "new over base")                                            \
    X(NETWORK_DRIFT, "drift", REAL, 0, "the ratio that is put down to the machine")                \
    X(NETWORK_VERDICT, "verdict", TEXT, 0, "same, slower, faster, added, removed or inconclusive")
COLUMN_IDS(NETWORK_COLUMNS);

static tld_status list_networks(struct rows *rows)
{
    rows->all.count = rows->from.diff->comparison.networks.count;
    return TLD_OK;
}

static void fill_network(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct judgement *network = &rows->from.diff->comparison.networks.at[row];
    cells[NETWORK_NUMBER] = tld_ordinal_cell(network->network);
    cells[NETWORK_BASE] = time_cell(network->medians[SIDE_BASE]);
    cells[NETWORK_NEW] = time_cell(network->medians[SIDE_NEW]);
    cells[NETWORK_RATIO] = tld_real_cell(network->ratio);
    cells[NETWORK_DRIFT] = tld_real_cell(network->drift);
    cells[NETWORK_VERDICT] = tld_text_cell(verdict_name(network->verdict));
}

const struct table diff_summary_table = {
    TABLE("diff", "summary", "Summary", NETWORK_COLUMNS),
    .list = list_networks,
    .fill = fill_network,
};

#define PAIR_COLUMNS(X)                                                                            \
    X(PAIR_NETWORK, "network", NUMBER, 0, "its network's number")                                  \
    X(PAIR_BASE_INDEX, "base_index", NUMBER, LESSER, "its number in the base")                     \
    X(PAIR_NEW_INDEX, "new_index", NUMBER, 0, "its number on the new side")                        \
    X(PAIR_NAME, "layer", TEXT, 0, "its name")                                                     \
    X(PAIR_BASE, "base_ns", DURATION, 0,                                                           \
      "its median time in the base; a mean if a file has no samples")                              \
    X(PAIR_NEW, "new_ns", DURATION, 0, "the same on the new side")                                 \
    X(PAIR_RATIO, "ratio", REAL, 0, "new over base")                                               \
    X(PAIR_ADJUSTED, "adjusted_ratio", REAL, 0, "that of their floors, less the drift")            \
    X(PAIR_VERDICT, "verdict", TEXT, 0, "as for a network, or backend or count if that changed")   \
    X(PAIR_REASON, "reason", TEXT, LESSER,                                                         \
      "floor, median, mean or tail; or if unsure, noise, few or small")                            \
    X(PAIR_BASE_FLOOR, "base_floor_ns", DURATION, DETAIL,                                          \
      "its least 5th percentile in a run of the base")                                             \
    X(PAIR_NEW_FLOOR, "new_floor_ns", DURATION, DETAIL, "the same on the new side")                \
    X(PAIR_TAIL, "tail_ratio", REAL, DETAIL,                                                       \
      "new over base, of its 90th percentile over its median")
COLUMN_IDS(PAIR_COLUMNS);

static tld_status list_pairs(struct rows *rows)
{
    rows->all.count = rows->from.diff->comparison.layers.count;
    return TLD_OK;
}

static tld_cell index_cell(const struct diff *diff, const struct judgement *pair, int side)
{
    const tld_layer *layer =
        tld_profile_layer(diff->comparison.match.profiles[side], pair->ids[side]);
    return tld_ordinal_cell(layer ? layer->index : 0);
}

static void fill_pair(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct diff *diff = rows->from.diff;
    const struct judgement *pair = &diff->comparison.layers.at[row];
    cells[PAIR_NETWORK] = tld_ordinal_cell(pair->network);
    cells[PAIR_BASE_INDEX] = index_cell(diff, pair, SIDE_BASE);
    cells[PAIR_NEW_INDEX] = index_cell(diff, pair, SIDE_NEW);
    cells[PAIR_NAME] = tld_text_cell(judged_layer(diff, pair)->name);
    cells[PAIR_BASE] = time_cell(pair->medians[SIDE_BASE]);
    cells[PAIR_NEW] = time_cell(pair->medians[SIDE_NEW]);
    cells[PAIR_RATIO] = tld_real_cell(pair->ratio);
    cells[PAIR_ADJUSTED] = tld_real_cell(pair->adjusted_ratio);
    cells[PAIR_VERDICT] = tld_text_cell(verdict_name(pair->verdict));
    cells[PAIR_REASON] = tld_text_cell(reason_name(pair->reason));
    cells[PAIR_BASE_FLOOR] = time_cell(pair->floors[SIDE_BASE]);
    cells[PAIR_NEW_FLOOR] = time_cell(pair->floors[SIDE_NEW]);
    cells[PAIR_TAIL] = tld_real_cell(pair->tail_ratio);
    if (!diff->sides[SIDE_BASE].runs->by_means)
        return;
    cells[PAIR_BASE_FLOOR] = cells[PAIR_NEW_FLOOR] = cells[PAIR_TAIL] = TLD_NO_CELL;
    if (pair->reason == REASON_FLOOR || pair->reason == REASON_MEDIAN)
        cells[PAIR_REASON] = tld_text_cell("mean");
}

const struct table diff_layers_table = {
    TABLE("diff", "layers", "Layers", PAIR_COLUMNS),
    .flags = TABLE_MAIN,
    .list = list_pairs,
    .fill = fill_pair,
};

#define CHANGE_COLUMNS(X)                                                                          \
    X(CHANGE_NETWORK, "network", NUMBER, 0, "the network's number")                                \
    X(CHANGE_KIND, "change", TEXT, 0, "added, removed, backend, connection or count")              \
    X(CHANGE_LAYER, "layer", TEXT, 0, "the layer's name, unless it is a whole network")            \
    X(CHANGE_DETAIL, "detail", TEXT, PROSE, "the change in a sentence")
COLUMN_IDS(CHANGE_COLUMNS);

static tld_status list_structure(struct rows *rows)
{
    rows->all.count = rows->from.diff->changes.count;
    return TLD_OK;
}

static void fill_change(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct change *change = &rows->from.diff->changes.at[row];
    cells[CHANGE_NETWORK] = tld_ordinal_cell(change->network);
    cells[CHANGE_KIND] = tld_text_cell(change->kind);
    cells[CHANGE_LAYER] = tld_text_cell(change->layer ? change->layer->name : NULL);
    cells[CHANGE_DETAIL] = tld_text_cell(change->message);
}

const struct table diff_changes_table = {
    TABLE("diff", "changes", "Changes of structure", CHANGE_COLUMNS),
    .list = list_structure,
    .fill = fill_change,
};
