/* A row for each layer and region, by network and then from the heaviest. */
#include <stdlib.h>

#include "profile/ranking.h"
#include "profile/store.h"
#include "tables/table.h"

#define LAYER_COLUMNS(X)                                                                           \
    X(LAYER_NETWORK, "network", NUMBER, CONTEXT, "its network's number")                           \
    X(LAYER_INDEX, "index", NUMBER, 0, "its number in that network")                               \
    X(LAYER_NAME, "layer", TEXT, 0, "its name as recorded, which may repeat or be empty")          \
    X(LAYER_BACKEND, "backend", TEXT, CONTEXT, "what runs it")                                     \
    X(LAYER_COUNT, "count", NUMBER, CONTEXT | LESSER, "how often it ran")                          \
    X(LAYER_TOTAL, "total_ns", DURATION, LESSER, "the time of all those runs")                     \
    X(LAYER_SHARE, "share", PERCENT, 0, "its part of the network's workload time")                 \
    X(LAYER_MIN, "min_ns", DURATION, LESSER, "the fastest run")                                    \
    X(LAYER_MEDIAN, "median_ns", DURATION, 0, "the median run")                                    \
    X(LAYER_MEAN, "mean_ns", DURATION, DETAIL, "the mean run")                                     \
    X(LAYER_P95, "p95_ns", DURATION, 0, "the 95th percentile")                                     \
    X(LAYER_MAX, "max_ns", DURATION, LESSER, "the slowest run")                                    \
    X(LAYER_STDDEV, "stddev_ns", DURATION, DETAIL, "the standard deviation of the runs")           \
    X(LAYER_PARENT, "parent", NUMBER, 0, "the index of what a region is under")                    \
    X(LAYER_SELF, "self_ns", DURATION, 0, "the total, less that of the regions under it")          \
    X(LAYER_KERNEL, "kernel_ns", DURATION, 0, "the total of its kernels")                          \
    X(LAYER_OPERATOR, "operator", TEXT, LESSER, "what kind of layer it is, if that is known")      \
    X(LAYER_INPUT, "input_shape", TEXT, DETAIL, "the shape of its first input, such as 1x32x32x3") \
    X(LAYER_OUTPUT, "output_shape", TEXT, LESSER, "the shape of its first output")                 \
    X(LAYER_DATA_TYPE, "data_type", TEXT, DETAIL, "the type of that output")                       \
    X(LAYER_METHOD, "method", TEXT, LESSER, "how the backend computes a convolution")              \
    X(LAYER_MACS, "macs", AMOUNT, LESSER, "its multiply-accumulates in one inference")             \
    X(LAYER_MACS_PER_S, "macs_per_s", AMOUNT, LESSER, "how many it does a second, at its median")  \
    X(LAYER_P99, "p99_ns", DURATION, DETAIL, "the 99th percentile")                                \
    X(LAYER_MEDIAN_SHARE, "median_share", PERCENT, DETAIL,                                         \
      "its share with every layer at its median")
COLUMN_IDS(LAYER_COLUMNS);

static tld_status list_layers(struct rows *rows)
{
    rows->ids = tld_rank_layers(rows->from.run->profile,
                                rows->brief ? tld_typical_weight : tld_layer_weight);
    rows->all.count = rows->from.run->profile->layers.count;
    return rows->ids ? TLD_OK : TLD_E_MEMORY;
}

static void fill_details(const tld_network *network, const tld_layer *layer, tld_cell *cells)
{
    const uint64_t speed = tld_macs_per_second(network, layer);
    cells[LAYER_OPERATOR] = tld_text_cell(layer->op_type);
    cells[LAYER_INPUT] = tld_text_cell(layer->input_shape);
    cells[LAYER_OUTPUT] = tld_text_cell(layer->output_shape);
    cells[LAYER_DATA_TYPE] = tld_text_cell(layer->data_type);
    cells[LAYER_METHOD] = tld_text_cell(layer->method);
    cells[LAYER_MACS] = tld_optional_cell(layer->macs > 0, layer->macs);
    cells[LAYER_MACS_PER_S] = tld_optional_cell(speed > 0, speed);
}

static void fill_times(const tld_stats *time, uint64_t p99, bool known, tld_cell *cells)
{
    cells[LAYER_TOTAL] = tld_optional_cell(known, time->total);
    cells[LAYER_MIN] = statistic_cell(time, time->min);
    cells[LAYER_MEDIAN] = statistic_cell(time, time->median);
    cells[LAYER_MEAN] = statistic_cell(time, time->mean);
    cells[LAYER_P95] = statistic_cell(time, time->p95);
    cells[LAYER_P99] = statistic_cell(time, p99);
    cells[LAYER_MAX] = statistic_cell(time, time->max);
    cells[LAYER_STDDEV] = statistic_cell(time, time->stddev);
}

/*
 * People get the figures that rank the layers: shares by median, and on a GPU the kernels' times.
 * The kernels' total is for the whole run, and would be read against the median beside it.
 */
static void make_brief(const tld_network *network, const tld_layer *layer, tld_cell *cells)
{
    if (cells[LAYER_MEDIAN_SHARE].present)
        cells[LAYER_SHARE] = cells[LAYER_MEDIAN_SHARE];
    if (network->region_count == 0)
        cells[LAYER_SELF] = TLD_NO_CELL;
    if (tld_goes_by_kernels(network, layer))
        fill_times(&layer->kernel_time, layer->kernel_p99, layer->kernel_time.count > 0, cells);
    cells[LAYER_KERNEL] = TLD_NO_CELL;
}

static void fill_layer(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_profile *profile = rows->from.run->profile;
    const tld_layer *layer = tld_profile_layer(profile, rows->ids[row]);
    const tld_layer *parent = tld_profile_layer(profile, layer->parent);
    const tld_network *network = tld_profile_network(profile, layer->network);
    const bool known = !tld_time_is_unknown(network, layer);
    cells[LAYER_NETWORK] = network_cell(profile, layer->network);
    cells[LAYER_INDEX] = tld_number_cell(layer->index);
    cells[LAYER_NAME] = tld_text_cell(layer->name);
    cells[LAYER_BACKEND] = tld_text_cell(layer->backend);
    cells[LAYER_COUNT] = counted_cell(profile, tld_number_cell(layer->time.count));
    cells[LAYER_SHARE] = known ? tld_real_cell(layer->share) : TLD_NO_CELL;
    cells[LAYER_MEDIAN_SHARE] = known && !layer->is_region && !profile->traits.is_summary
                                    ? tld_real_cell(layer->median_share)
                                    : TLD_NO_CELL;
    cells[LAYER_PARENT] = tld_ordinal_cell(parent ? parent->index : 0);
    cells[LAYER_SELF] = counted_cell(profile, tld_optional_cell(known, layer->self_time));
    cells[LAYER_KERNEL] =
        counted_cell(profile, statistic_cell(&layer->kernel_time, layer->kernel_time.total));
    fill_times(&layer->time, layer->p99, known, cells);
    cells[LAYER_TOTAL] = counted_cell(profile, cells[LAYER_TOTAL]);
    fill_details(network, layer, cells);
    if (rows->brief)
        make_brief(network, layer, cells);
}

const struct table layers_table = {
    TABLE("report", "layers", "Layers", LAYER_COLUMNS),
    .flags = TABLE_MAIN,
    .needs = NEED_PROFILE,
    .keys = {"network, \"index\""},
    .list = list_layers,
    .fill = fill_layer,
};

#define CONNECTION_COLUMNS(X)                                                                      \
    X(CONNECTION_NETWORK, "network", NUMBER, 0, "the network's number")                            \
    X(CONNECTION_FROM, "from_index", NUMBER, 0, "the layer that feeds")                            \
    X(CONNECTION_TO, "to_index", NUMBER, 0, "the layer that is fed")
COLUMN_IDS(CONNECTION_COLUMNS);

static int compare_networks(const void *left, const void *right, void *user)
{
    const tld_profile *profile = user;
    const tld_id ids[] = {*(const tld_id *)left, *(const tld_id *)right};
    const tld_id a = profile->layers.at[profile->connections.at[ids[0]].to].network;
    const tld_id b = profile->layers.at[profile->connections.at[ids[1]].to].network;
    return a != b ? TLD_ORDER(a, b) : TLD_ORDER(ids[0], ids[1]);
}

static tld_status list_connections(struct rows *rows)
{
    tld_profile *profile = rows->from.run->profile;
    TLD_TRY(rows_list(rows, profile->connections.count, NULL));
    qsort_r(rows->ids, rows->all.count, sizeof *rows->ids, compare_networks, profile);
    return TLD_OK;
}

static void fill_connection(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_profile *profile = rows->from.run->profile;
    const tld_connection *connection = &profile->connections.at[rows->ids[row]];
    cells[CONNECTION_NETWORK] = network_cell(profile, profile->layers.at[connection->to].network);
    cells[CONNECTION_FROM] = tld_number_cell(profile->layers.at[connection->from].index);
    cells[CONNECTION_TO] = tld_number_cell(profile->layers.at[connection->to].index);
}

const struct table connections_table = {
    TABLE(NULL, "connections", NULL, CONNECTION_COLUMNS),
    .needs = NEED_PROFILE,
    .keys = {"network, from_index", "network, to_index"},
    .list = list_connections,
    .fill = fill_connection,
};
