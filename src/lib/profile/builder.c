/* Fills a profile. */
#include <string.h>

#include "base/map.h"
#include "profile/store.h"

/* Appends an item and stores its id. */
#define ADD(array, item, id)                                                                       \
    (*(id) = (tld_id)(array).count,                                                                \
     (array).count < TLD_NONE - 1 && TLD_APPEND(array, item) ? TLD_OK : TLD_E_MEMORY)

static tld_status require(const tld_profile *profile, bool condition)
{
    return condition && !profile->finished ? TLD_OK : TLD_E_INVALID;
}

static tld_status copied(const tld_profile *profile)
{
    return profile->storage.failed ? TLD_E_MEMORY : TLD_OK;
}

static bool is_layer_of(const tld_profile *profile, tld_id layer, tld_id network)
{
    return layer < profile->layers.count && profile->layers.at[layer].network == network;
}

tld_status tld_profile_add_network(tld_profile *profile, tld_id *id)
{
    TLD_TRY(require(profile, true));
    const tld_network network = {.number = (uint32_t)profile->networks.count +
                                           (profile->region_group == TLD_NONE)};
    return ADD(profile->networks, network, id);
}

tld_status tld_profile_add_region_group(tld_profile *profile, tld_id *id)
{
    TLD_TRY(require(profile, true));
    if (profile->region_group == TLD_NONE) {
        TLD_TRY(ADD(profile->networks, (tld_network){0}, id));
        profile->region_group = *id;
    }
    *id = profile->region_group;
    return TLD_OK;
}

static tld_status add_layer(tld_profile *profile, tld_layer layer, tld_id *id)
{
    tld_network *network = &profile->networks.at[layer.network];
    layer.name = layer.label = tld_arena_string(&profile->storage, layer.name);
    layer.backend = tld_arena_string(&profile->storage, layer.backend);
    layer.index = (uint32_t)network->layer_count + 1;
    TLD_TRY(copied(profile));
    TLD_TRY(ADD(profile->layers, layer, id));
    network->layer_count++;
    network->region_count += layer.is_region;
    return TLD_OK;
}

tld_status tld_profile_add_layer(tld_profile *profile, tld_id network, const char *name,
                                 const char *backend, tld_id *id)
{
    TLD_TRY(require(profile, network < profile->networks.count && name));
    return add_layer(
        profile,
        (tld_layer){.network = network, .parent = TLD_NONE, .name = name, .backend = backend}, id);
}

tld_status tld_set_operator(tld_profile *profile, tld_id layer, const char *op_type)
{
    profile->layers.at[layer].op_type = tld_arena_string(&profile->storage, op_type);
    return copied(profile);
}

tld_status tld_name_network(tld_profile *profile, tld_id network, const char *name)
{
    profile->networks.at[network].name = tld_arena_string(&profile->storage, name);
    return copied(profile);
}

tld_status tld_add_former_layer(tld_profile *profile, tld_former_layer former)
{
    former.name = tld_arena_string(&profile->storage, former.name);
    former.backend = tld_arena_string(&profile->storage, former.backend);
    return TLD_APPEND(profile->former_layers, former) ? copied(profile) : TLD_E_MEMORY;
}

tld_status tld_profile_add_region(tld_profile *profile, tld_id network, tld_id parent,
                                  const char *name, tld_id *id)
{
    TLD_TRY(require(profile, network < profile->networks.count && name &&
                                 (parent == TLD_NONE || is_layer_of(profile, parent, network))));
    uint64_t key = tld_name_key(tld_mix(profile->seed ^ ((uint64_t)network << 32 | parent)), name);
    for (uint32_t found; (found = tld_map_get(&profile->region_by_key, key)); key++) {
        const tld_layer *region = &profile->layers.at[found - 1];
        *id = found - 1;
        if (region->network == network && region->parent == parent &&
            strcmp(region->name, name) == 0)
            return TLD_OK;
    }
    TLD_TRY(add_layer(
        profile, (tld_layer){.network = network, .parent = parent, .is_region = true, .name = name},
        id));
    return tld_map_put(&profile->region_by_key, key, *id + 1) ? TLD_OK : TLD_E_MEMORY;
}

tld_status tld_profile_connect(tld_profile *profile, tld_id from, tld_id to)
{
    TLD_TRY(require(profile, from < profile->layers.count &&
                                 is_layer_of(profile, to, profile->layers.at[from].network)));
    return TLD_APPEND(profile->connections, (tld_connection){from, to}) ? TLD_OK : TLD_E_MEMORY;
}

tld_status tld_profile_add_thread(tld_profile *profile, uint64_t thread_id, tld_id *id)
{
    TLD_TRY(require(profile, true));
    *id = tld_map_get(&profile->thread_by_id, thread_id) - 1;
    if (*id != TLD_NONE)
        return TLD_OK;
    TLD_TRY(ADD(profile->threads, (tld_thread){thread_id}, id));
    return tld_map_put(&profile->thread_by_id, thread_id, *id + 1) ? TLD_OK : TLD_E_MEMORY;
}

static bool is_placed(const tld_profile *profile, const tld_span *span)
{
    return span->network < profile->networks.count &&
           (span->thread == TLD_NONE || span->thread < profile->threads.count) &&
           span->duration <= UINT64_MAX - span->start;
}

tld_status tld_profile_add_inference(tld_profile *profile, const tld_span *span, bool finished,
                                     tld_id *id)
{
    TLD_TRY(require(profile, is_placed(profile, span)));
    tld_network *network = &profile->networks.at[span->network];
    tld_inference inference = {
        .span = *span, .number = (uint32_t)network->inference_count + 1, .finished = finished};
    inference.span.inference = (tld_id)profile->inferences.count;
    inference.span.layer = TLD_NONE;
    inference.span.duration = finished ? span->duration : 0;
    TLD_TRY(ADD(profile->inferences, inference, id));
    network->inference_count++;
    return TLD_OK;
}

tld_status tld_profile_add_span(tld_profile *profile, const tld_span *span)
{
    const bool in_inference = span->inference < profile->inferences.count &&
                              profile->inferences.at[span->inference].span.network == span->network;
    TLD_TRY(
        require(profile,
                is_placed(profile, span) && (span->inference == TLD_NONE || in_inference) &&
                    (span->layer == TLD_NONE || is_layer_of(profile, span->layer, span->network))));
    tld_id id;
    return ADD(profile->spans, *span, &id);
}

tld_status tld_find_total(tld_profile *profile, tld_totals *totals, const char *name, tld_id *id)
{
    uint64_t key = tld_name_key(profile->seed, name);
    for (; (*id = tld_map_get(&totals->by_name, key) - 1) != TLD_NONE; key++)
        if (strcmp(totals->items.at[*id].name, name) == 0)
            return TLD_OK;
    const tld_total total = {.name = tld_arena_string(&profile->storage, name)};
    TLD_TRY(copied(profile));
    TLD_TRY(ADD(totals->items, total, id));
    return tld_map_put(&totals->by_name, key, *id + 1) ? TLD_OK : TLD_E_MEMORY;
}

tld_status tld_profile_add_kernel_run(tld_profile *profile, const char *kernel, uint64_t duration)
{
    TLD_TRY(require(profile, profile->spans.count > 0 && kernel));
    tld_kernel_run run = {.span = (tld_id)profile->spans.count - 1, .duration = duration};
    TLD_TRY(tld_find_total(profile, &profile->kernels, kernel, &run.kernel));
    return TLD_APPEND(profile->kernel_runs, run) ? TLD_OK : TLD_E_MEMORY;
}

tld_status tld_profile_add_unfinished(tld_profile *profile, tld_id network)
{
    TLD_TRY(require(profile, network < profile->networks.count));
    profile->networks.at[network].unfinished_spans++;
    return TLD_OK;
}

tld_status tld_profile_explain_unattributed(tld_profile *profile, tld_id network,
                                            const char *reason)
{
    TLD_TRY(require(profile, network < profile->networks.count));
    const char **kept = &profile->networks.at[network].unattributed_reason;
    *kept = *kept ? *kept : tld_arena_string(&profile->storage, reason);
    return copied(profile);
}

tld_status tld_profile_set_preparation(tld_profile *profile, tld_id network, uint64_t load_time,
                                       uint64_t optimize_time)
{
    TLD_TRY(require(profile, network < profile->networks.count));
    profile->networks.at[network].load_time = load_time;
    profile->networks.at[network].optimize_time = optimize_time;
    return TLD_OK;
}

tld_status tld_profile_add_series(tld_profile *profile, const char *name, const char *units,
                                  bool is_delta, tld_id *id)
{
    TLD_TRY(require(profile, name != NULL));
    tld_series series = {.is_delta = is_delta, .multiplier = 1};
    series.name = tld_arena_string(&profile->storage, name);
    series.units = tld_arena_string(&profile->storage, units);
    TLD_TRY(copied(profile));
    if (!TLD_RESERVE(profile->points, profile->series.count + 1))
        return TLD_E_MEMORY;
    TLD_TRY(ADD(profile->series, series, id));
    profile->points.at[profile->points.count++] = (tld_point_list){0};
    return TLD_OK;
}

tld_status tld_profile_add_point(tld_profile *profile, tld_id series, tld_point point)
{
    TLD_TRY(require(profile, series < profile->series.count));
    return TLD_APPEND(profile->points.at[series], point) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status keep(tld_profile *profile, tld_problem_list *list, tld_problem problem)
{
    problem.message = tld_arena_string(&profile->storage, problem.message);
    TLD_TRY(copied(profile));
    return TLD_APPEND(*list, problem) ? TLD_OK : TLD_E_MEMORY;
}

tld_status tld_profile_add_problem(tld_profile *profile, const tld_problem *problem)
{
    TLD_TRY(require(profile, problem->rule && problem->message));
    return keep(profile, &profile->problems, *problem);
}

static tld_status take_problem(void *user, const tld_problem *problem)
{
    return tld_profile_add_problem(user, problem);
}

static tld_status take_advice(void *user, const tld_problem *advice)
{
    tld_profile *profile = user;
    return keep(profile, &profile->advice, *advice);
}

tld_problem_sink tld_problem_sink_of(tld_profile *profile)
{
    return (tld_problem_sink){take_problem, profile};
}

tld_problem_sink tld_advice_sink_of(tld_profile *profile)
{
    return (tld_problem_sink){take_advice, profile};
}
