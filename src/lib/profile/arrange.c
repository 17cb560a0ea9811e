/* Puts a profile's items in order: the lists of each network, and the labels of its layers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "base/number.h"
#include "profile/finish.h"
#include "profile/store.h"

static tld_status list_members(tld_profile *profile, uint64_t skip)
{
    for (size_t i = 0; i < profile->networks.count; i++) {
        tld_network *network = &profile->networks.at[i];
        network->layers = tld_arena_alloc(&profile->storage, network->layer_count, sizeof(tld_id));
        network->inferences =
            tld_arena_alloc(&profile->storage, network->inference_count, sizeof(tld_id));
    }
    if (profile->storage.failed)
        return TLD_E_MEMORY;

    for (tld_id id = 0; id < profile->layers.count; id++) {
        const tld_layer *layer = &profile->layers.at[id];
        ((tld_id *)profile->networks.at[layer->network].layers)[layer->index - 1] = id;
    }
    for (tld_id id = 0; id < profile->inferences.count; id++) {
        tld_inference *inference = &profile->inferences.at[id];
        ((tld_id *)profile->networks.at[inference->span.network]
             .inferences)[inference->number - 1] = id;
        inference->skipped = inference->number <= skip;
    }
    return TLD_OK;
}

static int compare_connections(const void *left, const void *right)
{
    const tld_connection *a = left;
    const tld_connection *b = right;
    return a->to != b->to ? TLD_ORDER(a->to, b->to) : TLD_ORDER(a->from, b->from);
}

static tld_network *network_of(tld_profile *profile, const tld_connection *connection)
{
    return &profile->networks.at[profile->layers.at[connection->to].network];
}

static tld_status list_connections(tld_profile *profile)
{
    tld_connection *all = profile->connections.at;
    if (profile->connections.count == 0)
        return TLD_OK;
    qsort(all, profile->connections.count, sizeof *all, compare_connections);
    size_t kept = 0;
    for (size_t i = 0; i < profile->connections.count; i++) {
        if (kept == 0 || compare_connections(&all[kept - 1], &all[i]) != 0) {
            network_of(profile, &all[i])->connection_count++;
            all[kept++] = all[i];
        }
    }
    profile->connections.count = kept;

    for (size_t i = 0; i < kept; i++) {
        tld_network *network = network_of(profile, &all[i]);
        if (!network->connections) {
            network->connections =
                tld_arena_alloc(&profile->storage, network->connection_count, sizeof *all);
            network->connection_count = 0;
        }
        if (!network->connections)
            return TLD_E_MEMORY;
        ((tld_connection *)network->connections)[network->connection_count++] = all[i];
    }
    return TLD_OK;
}

static tld_status add_index_to_label(tld_profile *profile, tld_layer *layer)
{
    if (layer->label != layer->name)
        return TLD_OK;
    const size_t size = strlen(layer->name) + TLD_NUMBER_SIZE / 2;
    char *label = tld_arena_alloc(&profile->storage, size, 1);
    if (!label)
        return TLD_E_MEMORY;
    (void)snprintf(label, size, "%s #%lu", layer->name, (unsigned long)layer->index);
    layer->label = label;
    return TLD_OK;
}

/* Adds an index to each name that repeats or is blank. A hash collision only adds one more. */
static tld_status label_layers(tld_profile *profile, tld_map *first_by_name)
{
    for (tld_id id = 0; id < profile->layers.count; id++) {
        tld_layer *layer = &profile->layers.at[id];
        const uint64_t key = tld_name_key(tld_mix(profile->seed + layer->network), layer->name);
        const uint32_t twin = tld_map_get(first_by_name, key);
        if (!twin && !tld_map_put(first_by_name, key, id + 1))
            return TLD_E_MEMORY;
        if (twin)
            TLD_TRY(add_index_to_label(profile, &profile->layers.at[twin - 1]));
        if (twin || !*layer->name || strcmp(layer->name, TLD_UNNAMED) == 0)
            TLD_TRY(add_index_to_label(profile, layer));
    }
    return TLD_OK;
}

tld_status tld_arrange(tld_profile *profile, uint64_t skip)
{
    TLD_TRY(list_members(profile, skip));
    TLD_TRY(list_connections(profile));
    tld_map first_by_name = {0};
    const tld_status status = label_layers(profile, &first_by_name);
    tld_map_free(&first_by_name);
    return status;
}
