/* A row for each timed step that is no layer's workload, after the one that it is part of. */
#include "profile/store.h"
#include "tables/table.h"

#define STAGE_COLUMNS(X)                                                                           \
    X(STAGE_NETWORK, "network", NUMBER, CONTEXT, "the network's number")                           \
    X(STAGE_NAME, "stage", TEXT, 0, "load, optimize, or an event's label as recorded")             \
    X(STAGE_PARENT, "parent", TEXT, 0, "the stage or layer whose time includes it, or inference")  \
    X(STAGE_COUNT, "count", NUMBER, 0, "how often it ran")                                         \
    X(STAGE_TOTAL, "total_ns", DURATION, 0, "the time of all those runs")                          \
    X(STAGE_MEDIAN, "median_ns", DURATION, 0, "the median run")
COLUMN_IDS(STAGE_COLUMNS);

static tld_status list_stages(struct rows *rows)
{
    rows->all.count = rows->from.run->profile->stages.count;
    return TLD_OK;
}

static void fill_stage(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_profile *profile = rows->from.run->profile;
    const tld_stage *stage = &profile->stages.at[row];
    cells[STAGE_NETWORK] = network_cell(profile, stage->network);
    cells[STAGE_NAME] = tld_text_cell(stage->name);
    cells[STAGE_PARENT] = tld_text_cell(stage->parent);
    cells[STAGE_COUNT] = tld_number_cell(stage->time.count);
    cells[STAGE_TOTAL] = statistic_cell(&stage->time, stage->time.total);
    cells[STAGE_MEDIAN] = statistic_cell(&stage->time, stage->time.median);
}

const struct table stages_table = {
    TABLE("report", "stages", "Stages", STAGE_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .needs = NEED_PROFILE,
    .list = list_stages,
    .fill = fill_stage,
};
