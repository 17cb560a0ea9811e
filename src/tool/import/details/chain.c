#include "import/details/chain.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/operators.h"

/* A layer's connections. */
struct degree {
    uint32_t in;
    uint32_t out;
    bool has_weights;
};

static void count_degrees(const struct chain *chain, struct degree *by_index)
{
    for (size_t i = 0; i < chain->network->connection_count; i++) {
        const tld_layer *from = &chain->profile->layers.at[chain->network->connections[i].from];
        const tld_layer *to = &chain->profile->layers.at[chain->network->connections[i].to];
        by_index[from->index].out++;
        by_index[to->index].in++;
        by_index[to->index].has_weights |= tld_same_text(from->op_type, "Constant");
    }
}

static bool computes(const struct chain *chain, const tld_layer *layer, struct degree degree)
{
    if (layer->is_region || tld_only_hands_over(layer->op_type) ||
        tld_same_text(layer->op_type, "Constant"))
        return false;
    return chain->network->connection_count == 0 || (degree.in > 0 && degree.out > 0);
}

static const char *name_of(const tld_layer *layer, const tld_workload *workload)
{
    if (workload->naming == TLD_NAME_WITHHELD)
        return NULL;
    return workload->naming == TLD_NAME_EMPTY || strcmp(layer->name, TLD_UNNAMED) == 0
               ? ""
               : layer->name;
}

/* `namesakes` counts the links so far that have each name. */
static tld_status add_link(struct chain *chain, struct link link, uint64_t seed, tld_map *namesakes)
{
    const uint32_t place = (uint32_t)chain->links.count + 1;
    bool stored = tld_map_put(&chain->by_index, link.layer->index, place);
    if (link.guid != TLD_NO_GUID)
        stored &= tld_map_put(&chain->by_guid, link.guid, place);
    if (link.name) {
        const uint64_t hash = tld_name_key(seed, link.name);
        const uint32_t earlier = tld_map_get(namesakes, hash);
        link.key = tld_mix(hash) + earlier;
        stored &= tld_map_put(namesakes, hash, earlier + 1);
        stored &= tld_map_put(&chain->by_key, link.key, place);
    }
    chain->has_shapes |= link.layer->output_shape != NULL;
    return stored && TLD_APPEND(chain->links, link) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status add_links(struct chain *chain, struct degree *degrees, uint64_t seed,
                            tld_map *namesakes)
{
    count_degrees(chain, degrees);
    for (size_t i = 0; i < chain->network->layer_count; i++) {
        const tld_id id = chain->network->layers[i];
        const tld_layer *layer = &chain->profile->layers.at[id];
        const tld_workload workload = tld_workload_of(chain->profile, id);
        const struct degree degree = degrees[layer->index];
        const struct link link = {id,
                                  layer,
                                  name_of(layer, &workload),
                                  .guid = workload.guid,
                                  .inputs = degree.in ? degree.in : workload.inputs,
                                  .forks =
                                      !degree.has_weights && (degree.in > 1 || degree.out > 1)};
        if (computes(chain, layer, degree))
            TLD_TRY(add_link(chain, link, seed, namesakes));
    }
    return TLD_OK;
}

static bool is_cut_short(const tld_profile *profile, const tld_network *network)
{
    if (network->layer_count == 0 ||
        tld_same_text(profile->layers.at[network->layers[0]].op_type, "Input"))
        return false; /* only a whole description shows which layers are inputs */
    for (size_t i = 0; i < profile->problems.count; i++)
        if (tld_rule_of(&profile->problems.at[i]) == TLD_RULE_HALF_DECLARED)
            return true;
    return false;
}

tld_status chain_open(struct chain *chain, const tld_profile *profile, const tld_network *network,
                      uint64_t seed)
{
    *chain = (struct chain){profile, network, .is_cut_short = is_cut_short(profile, network)};
    tld_map namesakes = {0};
    struct degree *degrees = calloc(network->layer_count + 1, sizeof *degrees);
    const tld_status status = degrees ? add_links(chain, degrees, seed, &namesakes) : TLD_E_MEMORY;
    free(degrees);
    tld_map_free(&namesakes);
    return status;
}

void chain_free(struct chain *chain)
{
    free(chain->links.at);
    tld_map_free(&chain->by_key);
    tld_map_free(&chain->by_guid);
    tld_map_free(&chain->by_index);
}
