#include "tables/operators.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/ranking.h"
#include "profile/stats.h"
#include "profile/store.h"
#include "tables/breakdown.h"

struct operator_row {
    tld_id network;
    tld_id first_layer;
    const char *name;
    uint64_t layers;
    uint64_t total;
    uint64_t macs;
    bool lacks_macs; /* of any of its layers */
    bool is_timed;   /* the time of any of its layers is known */
    double share;
    double median_share;
    struct spread time; /* over the inferences */
};

static int compare_kinds(const void *left, const void *right, void *user)
{
    const tld_layer *a = (const tld_layer *)user + *(const tld_id *)left;
    const tld_layer *b = (const tld_layer *)user + *(const tld_id *)right;
    if (a->network != b->network)
        return TLD_ORDER(a->network, b->network);
    if (tld_same_text(a->op_type, b->op_type))
        return TLD_ORDER(a->index, b->index);
    return a->op_type && b->op_type ? strcmp(a->op_type, b->op_type) : a->op_type ? -1 : 1;
}

/* Beside a GPU, a copy that ran no kernel has no time to set against the others': that is not 0. */
static bool is_timed(const tld_network *network, const tld_layer *layer)
{
    return tld_goes_by_kernels(network, layer) ? layer->kernel_time.count > 0
                                               : !tld_time_is_unknown(network, layer);
}

static void add_layer(struct operator_row *row, const tld_profile *profile, const tld_layer *layer)
{
    row->layers++;
    row->total = tld_add_capped(row->total, tld_layer_weight(profile, layer));
    row->macs = tld_add_capped(row->macs, layer->macs);
    row->lacks_macs |= layer->macs == 0;
    row->is_timed |= is_timed(&profile->networks.at[layer->network], layer);
    row->share += layer->share;
}

/* Makes a row for each kind in each network. `rows->ids` is left with each row's layers in turn. */
static void group_layers(struct rows *rows)
{
    const tld_profile *profile = rows->from.run->profile;
    struct operator_row *row = NULL;
    qsort_r(rows->ids, profile->layers.count, sizeof *rows->ids, compare_kinds, profile->layers.at);
    rows->all.count = 0;
    for (size_t i = 0, kept = 0; i < profile->layers.count; i++) {
        const tld_id id = rows->ids[i];
        const tld_layer *layer = &profile->layers.at[id];
        if (layer->is_region)
            continue;
        if (!row || row->network != layer->network || !tld_same_text(row->name, layer->op_type)) {
            row = (struct operator_row *)rows->items + rows->all.count++;
            *row = (struct operator_row){layer->network, id, layer->op_type};
        }
        add_layer(row, profile, layer);
        rows->ids[kept++] = id;
    }
}

static tld_status measure_rows(const struct rows *rows)
{
    struct operator_row *items = rows->items;
    const tld_id *layers = rows->ids;
    struct breakdown breakdown;
    const tld_status status = breakdown_open(&breakdown, rows->from.run->profile);
    for (size_t i = 0; status == TLD_OK && i < rows->all.count; i++) {
        items[i].time = breakdown_spread(&breakdown, layers, (size_t)items[i].layers);
        layers += items[i].layers;
    }
    breakdown_close(&breakdown);
    return status;
}

/* Of one network's rows. As with layers, unattributed time is part of the whole. */
static void share_medians(const tld_network *network, struct operator_row *items, size_t count)
{
    uint64_t whole =
        network->by_kernel_time ? 0 : network->unattributed / TLD_MAX(network->latency.count, 1);
    for (size_t i = 0; i < count; i++)
        whole = tld_add_capped(whole, items[i].time.median);
    for (size_t i = 0; i < count; i++)
        items[i].median_share = tld_percentage(items[i].time.median, whole);
}

static int heaviest_first(const void *left, const void *right, void *by_median)
{
    const struct operator_row *a = left;
    const struct operator_row *b = right;
    if (a->network != b->network)
        return TLD_ORDER(a->network, b->network);
    if (*(const bool *)by_median && a->time.median != b->time.median)
        return TLD_ORDER(b->time.median, a->time.median);
    return a->total != b->total ? TLD_ORDER(b->total, a->total)
                                : TLD_ORDER(a->first_layer, b->first_layer);
}

static void rank_rows(struct rows *rows)
{
    const tld_network *networks = rows->from.run->profile->networks.at;
    struct operator_row *items = rows->items;
    for (size_t first = 0, end = 0; first < rows->all.count; first = end) {
        while (end < rows->all.count && items[end].network == items[first].network)
            end++;
        share_medians(&networks[items[first].network], items + first, end - first);
    }
    qsort_r(items, rows->all.count, sizeof *items, heaviest_first, &rows->brief);
}

static tld_status list_operators(struct rows *rows)
{
    const size_t layers = rows->from.run->profile->layers.count;
    if (!(rows->items = calloc(layers + 1, sizeof(struct operator_row))))
        return TLD_E_MEMORY;
    TLD_TRY(rows_list(rows, layers, NULL));
    group_layers(rows);
    TLD_TRY(measure_rows(rows));
    rank_rows(rows);
    return TLD_OK;
}

static void fill_operator(const struct rows *rows, size_t index, tld_cell *cells)
{
    const struct operator_row *row = (const struct operator_row *)rows->items + index;
    const tld_profile *profile = rows->from.run->profile;
    const bool has_median = row->is_timed && !profile->traits.is_summary &&
                            profile->networks.at[row->network].latency.count > 0;
    cells[OPERATOR_NETWORK] = network_cell(profile, row->network);
    cells[OPERATOR_NAME] = tld_text_cell(row->name);
    cells[OPERATOR_LAYERS] = tld_number_cell(row->layers);
    cells[OPERATOR_MEDIAN] = tld_optional_cell(has_median, row->time.median);
    cells[OPERATOR_TOTAL] = counted_cell(profile, tld_optional_cell(row->is_timed, row->total));
    cells[OPERATOR_SHARE] = row->is_timed ? tld_real_cell(row->share) : TLD_NO_CELL;
    cells[OPERATOR_MACS] = tld_optional_cell(!row->lacks_macs, row->macs);
    cells[OPERATOR_P95] = tld_optional_cell(has_median, row->time.p95);
    cells[OPERATOR_MEDIAN_SHARE] = has_median ? tld_real_cell(row->median_share) : TLD_NO_CELL;
    if (rows->brief && has_median)
        cells[OPERATOR_SHARE] = cells[OPERATOR_MEDIAN_SHARE];
}

const struct table operators_table = {
    TABLE("report", "operators", "Operators", OPERATOR_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .needs = NEED_PROFILE,
    .list = list_operators,
    .fill = fill_operator,
};
