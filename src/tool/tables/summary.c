/* A row for each network. */
#include "profile/store.h"
#include "tables/table.h"

#define SUMMARY_COLUMNS(X)                                                                         \
    X(NETWORK, "network", NUMBER, 0, "its number, in order of appearance")                         \
    X(LAYERS, "layers", NUMBER, 0, "how many layers it has")                                       \
    X(INFERENCES, "inferences", NUMBER, 0, "how many inferences the statistics are of")            \
    X(UNFINISHED, "unfinished", NUMBER, 0, "how many are not recorded from start to end")          \
    X(FASTEST, "min_ns", DURATION, LESSER, "the fastest inference")                                \
    X(MEDIAN, "median_ns", DURATION, 0, "the median inference")                                    \
    X(P95, "p95_ns", DURATION, 0, "the 95th percentile")                                           \
    X(SLOWEST, "max_ns", DURATION, LESSER, "the slowest inference")                                \
    X(OVERHEAD, "overhead_ns", DURATION, LESSER, "all inference time outside any workload")        \
    X(UNATTRIBUTED, "unattributed_ns", DURATION, 0, "all workload time that has no layer")         \
    X(TOTAL, "total_ns", DURATION, LESSER, "all inference time")                                   \
    X(LOAD, "load_ns", DURATION, LESSER, "the time to load the network, if known")                 \
    X(OPTIMIZE, "optimize_ns", DURATION, LESSER, "the time to optimise it, if known")              \
    X(UNFINISHED_SPANS, "unfinished_spans", NUMBER, DETAIL, "spans that lack a start or an end")   \
    X(REASON, "unattributed_reason", TEXT, DETAIL, "why some time has no layer")                   \
    X(FAILED, "failed", NUMBER, 0, "how many inferences failed")                                   \
    X(ASYNCHRONOUS, "asynchronous", NUMBER, 0, "how many were asynchronous, and have no latency")  \
    X(P99, "p99_ns", DURATION, DETAIL, "the 99th percentile")                                      \
    X(MACS, "macs", AMOUNT, LESSER, "the multiply-accumulates of one inference, if known")         \
    X(NAME, "name", TEXT, 0, "its name, if it has one")
COLUMN_IDS(SUMMARY_COLUMNS);

static bool is_network(const tld_profile *profile, tld_id id)
{
    return id != profile->region_group;
}

static tld_status list_networks(struct rows *rows)
{
    return rows_list(rows, rows->from.run->profile->networks.count, is_network);
}

/* People get every time for one inference, lest a whole run's be read against the median. */
static void make_brief(const tld_network *network, tld_cell *cells)
{
    const uint64_t inferences = network->latency.count + network->asynchronous;
    cells[OVERHEAD] = statistic_cell(&network->latency, network->median_overhead);
    cells[UNATTRIBUTED] = tld_ordinal_cell(network->unattributed / TLD_MAX(inferences, 1));
    cells[TOTAL] = TLD_NO_CELL;
}

static void fill_network(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_profile *profile = rows->from.run->profile;
    const tld_network *network = tld_profile_network(profile, rows->ids[row]);
    const tld_stats *latency = &network->latency;
    cells[NETWORK] = tld_number_cell(network->number);
    cells[LAYERS] = tld_number_cell(network->layer_count - network->region_count);
    cells[INFERENCES] =
        counted_cell(profile, tld_optional_cell(latency->count > 0 || !profile->traits.is_summary,
                                                latency->count));
    cells[UNFINISHED] = rare_count_cell(rows, network->unfinished);
    cells[FASTEST] = statistic_cell(latency, latency->min);
    cells[MEDIAN] = statistic_cell(latency, latency->median);
    cells[P95] = statistic_cell(latency, latency->p95);
    cells[SLOWEST] = statistic_cell(latency, latency->max);
    cells[OVERHEAD] = counted_cell(profile, statistic_cell(latency, network->overhead));
    cells[UNATTRIBUTED] = tld_number_cell(network->unattributed);
    cells[TOTAL] = counted_cell(profile, statistic_cell(latency, latency->total));
    cells[LOAD] = tld_optional_cell(network->load_time > 0, network->load_time);
    cells[OPTIMIZE] = tld_optional_cell(network->optimize_time > 0, network->optimize_time);
    cells[UNFINISHED_SPANS] = tld_number_cell(network->unfinished_spans);
    cells[REASON] = tld_text_cell(network->unattributed_reason);
    cells[FAILED] = rare_count_cell(rows, network->failed);
    cells[ASYNCHRONOUS] = rare_count_cell(rows, network->asynchronous);
    cells[P99] = statistic_cell(latency, network->p99);
    cells[MACS] = tld_optional_cell(network->macs > 0, network->macs);
    cells[NAME] = tld_text_cell(network->name);
    if (rows->brief)
        make_brief(network, cells);
}

const struct table summary_table = {
    TABLE("report", "summary", "Summary", SUMMARY_COLUMNS),
    .needs = NEED_PROFILE,
    .list = list_networks,
    .fill = fill_network,
};
