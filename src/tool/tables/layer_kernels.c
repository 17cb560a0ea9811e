/* A row for each kernel of each layer, by network and then from the heaviest or as they ran. */
#include <stdlib.h>

#include "profile/stats.h"
#include "profile/store.h"
#include "tables/table.h"

#define LAYER_KERNEL_COLUMNS(X)                                                                    \
    X(LAYER_KERNEL_NETWORK, "network", NUMBER, CONTEXT, "its network's number")                    \
    X(LAYER_KERNEL_INDEX, "index", NUMBER, 0, "the layer's number")                                \
    X(LAYER_KERNEL_LAYER, "layer", TEXT, 0, "that layer's name")                                   \
    X(LAYER_KERNEL_NAME, "kernel", TEXT, 0, "a kernel that it runs")                               \
    X(LAYER_KERNEL_COUNT, "count", NUMBER, LESSER, "how often it ran there")                       \
    X(LAYER_KERNEL_TOTAL, "total_ns", DURATION, LESSER, "the time of all those runs")              \
    X(LAYER_KERNEL_MEDIAN, "median_ns", DURATION, 0, "the median run")
COLUMN_IDS(LAYER_KERNEL_COLUMNS);

struct row {
    tld_id network;
    tld_id layer;
    size_t order; /* among its layer's */
    const char *kernel;
    tld_stats time;
    size_t first; /* the place of its first run */
};

/* A run of a kernel in a layer. */
struct use {
    tld_id layer;
    tld_id kernel;
    uint64_t duration;
    size_t place; /* among all the runs */
};

static int compare_uses(const void *left, const void *right)
{
    const struct use *a = left;
    const struct use *b = right;
    return a->layer != b->layer ? TLD_ORDER(a->layer, b->layer) : TLD_ORDER(a->kernel, b->kernel);
}

static int compare_places(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;
    return a->layer != b->layer ? TLD_ORDER(a->layer, b->layer) : TLD_ORDER(a->first, b->first);
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;
    if (a->network != b->network)
        return TLD_ORDER(a->network, b->network);
    if (a->time.total != b->time.total)
        return TLD_ORDER(b->time.total, a->time.total);
    return a->layer != b->layer ? TLD_ORDER(a->layer, b->layer) : TLD_ORDER(a->order, b->order);
}

/* Lists the runs that count, with those of one row together. Returns how many there are. */
static size_t list_uses(const tld_profile *profile, struct use *uses)
{
    size_t count = 0;
    for (size_t i = 0; i < profile->kernel_runs.count; i++) {
        const tld_kernel_run *run = &profile->kernel_runs.at[i];
        const tld_span *span = &profile->spans.at[run->span];
        if (span->layer != TLD_NONE && tld_span_counts(profile, span))
            uses[count++] = (struct use){span->layer, run->kernel, run->duration, i};
    }
    qsort(uses, count, sizeof *uses, compare_uses);
    return count;
}

static bool ends_row(const struct use *uses, size_t at, size_t count)
{
    return at + 1 == count || compare_uses(&uses[at], &uses[at + 1]) != 0;
}

static tld_status make_rows(struct rows *rows, struct use *uses, uint64_t *durations)
{
    const tld_profile *profile = rows->from.run->profile;
    const size_t count = list_uses(profile, uses);
    size_t room = profile->untimed_kernels.count + profile->summaries.count + 1;
    for (size_t i = 0; i < count; i++)
        room += ends_row(uses, i, count);
    struct row *made = calloc(room, sizeof *made);
    if (!made)
        return TLD_E_MEMORY;
    for (size_t i = 0, runs = 0, first = 0; i < count; i++) {
        first = runs == 0 ? uses[i].place : TLD_MIN(first, uses[i].place);
        durations[runs++] = uses[i].duration;
        if (!ends_row(uses, i, count))
            continue;
        made[rows->all.count++] = (struct row){profile->layers.at[uses[i].layer].network,
                                               uses[i].layer,
                                               i,
                                               profile->kernels.items.at[uses[i].kernel].name,
                                               tld_summarise(durations, runs),
                                               first};
        runs = 0;
    }
    for (size_t i = 0; i < profile->untimed_kernels.count; i++) {
        const tld_untimed_kernel *kernel = &profile->untimed_kernels.at[i];
        made[rows->all.count++] =
            (struct row){profile->layers.at[kernel->layer].network, kernel->layer, i, kernel->name};
    }
    for (size_t i = 0; i < profile->summaries.count; i++) {
        const tld_summary *kernel = &profile->summaries.at[i];
        if (kernel->subject == TLD_OF_KERNEL)
            made[rows->all.count++] = (struct row){profile->layers.at[kernel->id].network,
                                                   kernel->id,
                                                   i,
                                                   kernel->kernel,
                                                   kernel->stats,
                                                   i};
    }
    qsort(made, rows->all.count, sizeof *made,
          profile->traits.orders_kernels ? compare_places : compare_rows);
    rows->items = made;
    return TLD_OK;
}

static tld_status list_layer_kernels(struct rows *rows)
{
    const size_t most = rows->from.run->profile->kernel_runs.count + 1;
    struct use *uses = calloc(most, sizeof *uses);
    uint64_t *durations = calloc(most, sizeof *durations);
    const tld_status status = uses && durations ? make_rows(rows, uses, durations) : TLD_E_MEMORY;
    free(uses);
    free(durations);
    return status;
}

static void fill_layer_kernel(const struct rows *rows, size_t at, tld_cell *cells)
{
    const tld_profile *profile = rows->from.run->profile;
    const struct row *row = (const struct row *)rows->items + at;
    const tld_layer *layer = tld_profile_layer(profile, row->layer);
    cells[LAYER_KERNEL_NETWORK] = network_cell(profile, row->network);
    cells[LAYER_KERNEL_INDEX] = tld_number_cell(layer->index);
    cells[LAYER_KERNEL_LAYER] = tld_text_cell(layer->name);
    cells[LAYER_KERNEL_NAME] = tld_text_cell(row->kernel);
    cells[LAYER_KERNEL_COUNT] = counted_cell(profile, statistic_cell(&row->time, row->time.count));
    cells[LAYER_KERNEL_TOTAL] = counted_cell(profile, statistic_cell(&row->time, row->time.total));
    cells[LAYER_KERNEL_MEDIAN] = statistic_cell(&row->time, row->time.median);
}

const struct table layer_kernels_table = {
    TABLE("report", "layer-kernels", "Kernels of each layer", LAYER_KERNEL_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .needs = NEED_PROFILE,
    .keys = {"network, \"index\""},
    .list = list_layer_kernels,
    .fill = fill_layer_kernel,
};
