#include "compare/side.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/changes.h"

#define NEAR_BEST 0.15 /* how much slower or more scattered than the best a good run may be */

/* A table with a row for each run, and a column for each layer of the first. */
struct pool {
    const struct side *side;
    struct side_figures *figures;
    struct timing *cells;
    double *slowdowns; /* for each run, of the network at hand */
    time_list scratch; /* has room for a row or a column */
};

static struct timing *cell_at(const struct pool *pool, size_t run, tld_id layer)
{
    return &pool->cells[run * pool->figures->profile->layers.count + layer];
}

bool is_outermost(const tld_profile *profile, const tld_layer *region)
{
    const tld_layer *above = tld_profile_layer(profile, region->parent);
    while (above && above->time.count == 0)
        above = tld_profile_layer(profile, above->parent);
    return region->time.count > 0 && !above;
}

/* The quantiles of a sum are near enough to the sum of the quantiles. */
static void add_timing(struct timing *sum, const struct timing *part)
{
    if (part->samples == 0)
        return;
    if (sum->samples == 0) {
        *sum = *part;
        return;
    }
    sum->floor += part->floor;
    sum->median += part->median;
    sum->mean += part->mean;
    sum->usual += part->usual;
    sum->high += part->high;
    sum->stalls += part->stalls;
}

static void fill_row(const struct pool *pool, size_t row, const struct match *match,
                     const tld_id *fused_into)
{
    const struct run_times *run = &pool->side->runs[row];
    for (tld_id id = 0; id < pool->figures->profile->layers.count; id++) {
        const tld_id own = row == 0 ? id : match->layers[SIDE_BASE][id];
        if (own != TLD_NONE)
            add_timing(cell_at(pool, row, fused_into[id] == TLD_NONE ? id : fused_into[id]),
                       &run->layers[own]);
    }
}

static tld_status add_networks(const struct pool *pool, size_t row, const struct match *match)
{
    for (tld_id id = 0; id < pool->figures->profile->networks.count; id++) {
        const tld_id own = row == 0 ? id : match->networks[SIDE_BASE][id];
        struct network_figures *figures = &pool->figures->networks[id];
        if (own == TLD_NONE)
            continue;
        const struct network_timing *timing = &pool->side->runs[row].networks[own];
        figures->gap = row == 0 ? timing->gap : fmin(figures->gap, timing->gap);
        figures->inferences += timing->latencies.count;
        if (!TLD_APPEND(figures->medians, times_median(&timing->latencies)))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static tld_status note_change(void *differs, const struct change *change)
{
    *(bool *)differs |= !change->of_regions;
    return TLD_OK;
}

static tld_status add_run(const struct pool *pool, size_t row, const tld_id *fused_into)
{
    struct match match = {0};
    bool differs = false;
    tld_status status = TLD_OK;
    if (row > 0)
        status = match_profiles(&match, pool->figures->profile, pool->side->runs[row].profile);
    if (row > 0 && status == TLD_OK)
        status = list_changes(&match, note_change, &differs);
    if (status == TLD_OK) {
        fill_row(pool, row, &match, fused_into);
        status = add_networks(pool, row, &match);
    }
    if (differs && pool->figures->first_uneven == 0)
        pool->figures->first_uneven = row;
    match_free(&match);
    return status;
}

static double sorted_median(time_list *times)
{
    times_sort(times);
    return times_median(times);
}

/* The median, over the runs that have samples, of the member of struct timing at that offset. */
static double middle_of(struct pool *pool, tld_id id, size_t member)
{
    pool->scratch.count = 0;
    for (size_t run = 0; run < pool->side->count; run++) {
        const struct timing *timing = cell_at(pool, run, id);
        if (timing->samples > 0)
            memcpy(&pool->scratch.at[pool->scratch.count++], (const char *)timing + member,
                   sizeof(double));
    }
    return sorted_median(&pool->scratch);
}

static void find_best(struct pool *pool, tld_id id)
{
    struct figures *best = &pool->figures->layers[id];
    *best = (struct figures){.floor = NAN, .usual = NAN, .tail = NAN, .spread = NAN};
    for (size_t run = 0; run < pool->side->count; run++) {
        const struct timing *timing = cell_at(pool, run, id);
        if (timing->samples == 0)
            continue;
        best->runs++;
        best->samples += timing->samples;
        best->stalls += timing->stalls;
        best->floor = fmin(best->floor, timing->floor);
        best->usual = fmin(best->usual, timing->usual);
        best->tail = fmin(best->tail, timing->high / timing->usual);
        best->spread = fmin(best->spread, timing->spread);
    }
    best->median = middle_of(pool, id, offsetof(struct timing, median));
    best->mean = middle_of(pool, id, offsetof(struct timing, mean));
    best->calls = middle_of(pool, id, offsetof(struct timing, calls));
}

static void sum_up(const struct pool *pool, const tld_network *network,
                   struct network_figures *figures)
{
    const tld_profile *profile = pool->figures->profile;
    double regions = 0;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[network->layers[i]];
        const struct figures *best = &pool->figures->layers[network->layers[i]];
        figures->stalls += best->stalls;
        if (!layer->is_region)
            figures->work += fmax(best->floor, 0);
        else if (is_outermost(profile, layer))
            regions += fmax(best->floor * best->calls, 0);
    }
    if (figures->work == 0)
        figures->work = regions;
    times_sort(&figures->medians);
}

/* How much slower than at their best a run's layers were, or 1 if they are too few to tell. */
static double find_slowdown(struct pool *pool, const tld_network *network, double work, size_t run)
{
    pool->scratch.count = 0;
    for (size_t i = 0; i < network->layer_count; i++) {
        const struct figures *best = &pool->figures->layers[network->layers[i]];
        const struct timing *timing = cell_at(pool, run, network->layers[i]);
        if (timing->samples > 0 && best->floor * best->calls > MEASURABLE * work)
            pool->scratch.at[pool->scratch.count++] = timing->floor / best->floor;
    }
    return pool->scratch.count >= FEWEST_FOR_DRIFT ? sorted_median(&pool->scratch) : 1;
}

static void find_worst_floor(const struct pool *pool, tld_id id)
{
    struct figures *best = &pool->figures->layers[id];
    best->worst_floor = best->floor;
    for (size_t run = 0; run < pool->side->count; run++) {
        const struct timing *timing = cell_at(pool, run, id);
        if (timing->samples > 0 && pool->slowdowns[run] < 1 + NEAR_BEST &&
            !(timing->spread > best->spread + NEAR_BEST))
            best->worst_floor = fmax(best->worst_floor, timing->floor / pool->slowdowns[run]);
    }
}

static void pool_network(struct pool *pool, tld_id id)
{
    const tld_network *network = &pool->figures->profile->networks.at[id];
    struct network_figures *figures = &pool->figures->networks[id];
    for (size_t i = 0; i < network->layer_count; i++)
        find_best(pool, network->layers[i]);
    sum_up(pool, network, figures);
    for (size_t run = 0; run < pool->side->count; run++)
        pool->slowdowns[run] = find_slowdown(pool, network, figures->work, run);
    for (size_t i = 0; i < network->layer_count; i++)
        find_worst_floor(pool, network->layers[i]);
}

static tld_status pool_runs(struct pool *pool, const tld_id *fused_into)
{
    const struct side_figures *figures = pool->figures;
    if (!figures->layers || !figures->networks || !pool->cells || !pool->slowdowns ||
        !TLD_RESERVE(pool->scratch, TLD_MAX(pool->side->count, figures->profile->layers.count)))
        return TLD_E_MEMORY;
    for (size_t run = 0; run < pool->side->count; run++)
        TLD_TRY(add_run(pool, run, fused_into));
    for (tld_id id = 0; id < figures->profile->networks.count; id++)
        pool_network(pool, id);
    return TLD_OK;
}

tld_status side_figures_make(struct side_figures *figures, const struct side *side,
                             const tld_id *fused_into)
{
    const tld_profile *profile = side->runs[0].profile;
    *figures = (struct side_figures){
        profile,
        calloc(profile->layers.count + 1, sizeof *figures->layers),
        calloc(profile->networks.count + 1, sizeof *figures->networks),
    };
    struct pool pool = {
        side,
        figures,
        calloc(profile->layers.count + 1, side->count * sizeof *pool.cells),
        calloc(side->count, sizeof *pool.slowdowns),
    };
    const tld_status status = pool_runs(&pool, fused_into);
    free(pool.cells);
    free(pool.slowdowns);
    free(pool.scratch.at);
    return status;
}

void side_figures_free(struct side_figures *figures)
{
    for (size_t i = 0; figures->networks && i < figures->profile->networks.count; i++)
        free(figures->networks[i].medians.at);
    free(figures->networks);
    free(figures->layers);
}
