/* Pairs networks: identical ones first, then namesakes, then by the layer names they share. */
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "compare/match.h"
#include "compare/match_layers.h"
#include "compare/parts.h"
#include "profile/operators.h"

/* More changed networks than this are paired in order, since the search is cubic. */
enum {
    MOST_SEARCHED = 64
};

struct candidate {
    tld_id id;
    uint64_t shape;  /* equal for identical networks */
    uint64_t *names; /* of its layers, both whole and as stems, sorted */
    size_t count;
    const char *name; /* or NULL */
};

struct search {
    struct match *match;
    struct traits *traits[SIDES];
    struct candidate *unpaired[SIDES];
    size_t count[SIDES];
};

static int compare_keys(const void *left, const void *right)
{
    return TLD_ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static int compare_ids(const void *left, const void *right)
{
    return ((const struct candidate *)left)->id < ((const struct candidate *)right)->id ? -1 : 1;
}

static int compare_shapes(const void *left, const void *right)
{
    const int order = compare_keys(&((const struct candidate *)left)->shape,
                                   &((const struct candidate *)right)->shape);
    return order ? order : compare_ids(left, right);
}

static struct candidate describe(struct search *search, int side, tld_id id)
{
    const tld_profile *profile = search->match->profiles[side];
    const tld_network *network = &profile->networks.at[id];
    struct candidate candidate = {
        id, 0,
        tld_arena_alloc(&search->match->storage, network->layer_count, 2 * sizeof(uint64_t))};
    candidate.name = network->name;
    if (network->name)
        candidate.shape = tld_name_key(search->match->profiles[SIDE_BASE]->seed, network->name);
    for (size_t i = 0; candidate.names && i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[network->layers[i]];
        const struct traits *traits = &search->traits[side][network->layers[i]];
        if (layer->is_region)
            continue;
        candidate.names[candidate.count++] = traits->name;
        candidate.names[candidate.count++] =
            stem_of_layer(search->match->profiles[SIDE_BASE]->seed, layer->name);
        candidate.shape += tld_mix(
            tld_name_key(traits->name ^ traits->upstream, layer->backend ? layer->backend : ""));
    }
    if (candidate.names)
        qsort(candidate.names, candidate.count, sizeof(uint64_t), compare_keys);
    return candidate;
}

static void pair(const struct search *search, tld_id base, tld_id newer)
{
    search->match->networks[SIDE_BASE][base] = newer;
    search->match->networks[SIDE_NEW][newer] = base;
}

static void drop_paired(struct search *search)
{
    for (int side = 0; side < SIDES; side++) {
        size_t kept = 0;
        for (size_t i = 0; i < search->count[side]; i++)
            if (search->match->networks[side][search->unpaired[side][i].id] == TLD_NONE)
                search->unpaired[side][kept++] = search->unpaired[side][i];
        search->count[side] = kept;
        qsort(search->unpaired[side], kept, sizeof(struct candidate), compare_ids);
    }
}

static void pair_identical(struct search *search)
{
    for (int side = 0; side < SIDES; side++)
        qsort(search->unpaired[side], search->count[side], sizeof(struct candidate),
              compare_shapes);
    for (size_t i = 0, j = 0; i < search->count[SIDE_BASE] && j < search->count[SIDE_NEW];) {
        const struct candidate *a = &search->unpaired[SIDE_BASE][i];
        const struct candidate *b = &search->unpaired[SIDE_NEW][j];
        if (a->shape == b->shape)
            pair(search, a->id, b->id);
        i += a->shape <= b->shape;
        j += a->shape >= b->shape;
    }
    drop_paired(search);
}

/*
 * The fraction of their layer names that two networks share, and 1 more if they have the same name.
 * Like sizes break ties.
 */
static double similarity(const struct candidate *a, const struct candidate *b)
{
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        const int order = compare_keys(&a->names[i], &b->names[j]);
        shared += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    const double sizes =
        (double)TLD_MIN(a->count, b->count) / (double)(TLD_MAX(a->count, b->count) + 1);
    const bool are_namesakes = a->name && b->name && strcmp(a->name, b->name) == 0;
    return are_namesakes + 2 * (double)shared / (double)(a->count + b->count + 1) + sizes / 1000;
}

/* Pairs the most similar first. Even unlike networks pair, and their layers show as changes. */
static void pair_similar(struct search *search)
{
    if (TLD_MAX(search->count[SIDE_BASE], search->count[SIDE_NEW]) > MOST_SEARCHED) {
        for (size_t i = 0; i < TLD_MIN(search->count[SIDE_BASE], search->count[SIDE_NEW]); i++)
            pair(search, search->unpaired[SIDE_BASE][i].id, search->unpaired[SIDE_NEW][i].id);
        return;
    }
    while (search->count[SIDE_BASE] > 0 && search->count[SIDE_NEW] > 0) {
        size_t best = 0;
        double highest = 0;
        const size_t width = search->count[SIDE_NEW];
        for (size_t i = 0; i < search->count[SIDE_BASE] * width; i++) {
            const double score = similarity(&search->unpaired[SIDE_BASE][i / width],
                                            &search->unpaired[SIDE_NEW][i % width]);
            best = score > highest ? i : best;
            highest = TLD_MAX(highest, score);
        }
        pair(search, search->unpaired[SIDE_BASE][best / width].id,
             search->unpaired[SIDE_NEW][best % width].id);
        drop_paired(search);
    }
}

/* An array of TLD_NONE. */
static tld_id *new_partners(struct match *match, size_t count)
{
    tld_id *partners = tld_arena_alloc(&match->storage, count, sizeof *partners);
    return partners ? memset(partners, 0xFF, count * sizeof *partners) : NULL;
}

static tld_status prepare(struct search *search, int side)
{
    struct match *match = search->match;
    const tld_profile *profile = match->profiles[side];
    match->networks[side] = new_partners(match, profile->networks.count);
    match->layers[side] = new_partners(match, profile->layers.count);
    match->fused_into[side] = new_partners(match, profile->layers.count);
    search->traits[side] = layer_traits(profile, match->profiles[SIDE_BASE]->seed, &match->storage);
    search->unpaired[side] =
        tld_arena_alloc(&match->storage, profile->networks.count, sizeof(struct candidate));
    if (match->storage.failed)
        return TLD_E_MEMORY;
    for (tld_id id = 0; id < profile->networks.count; id++)
        if (id != profile->region_group)
            search->unpaired[side][search->count[side]++] = describe(search, side, id);
    return match->storage.failed ? TLD_E_MEMORY : TLD_OK;
}

tld_status match_profiles(struct match *match, const tld_profile *base, const tld_profile *newer)
{
    *match = (struct match){.profiles = {base, newer}};
    struct search search = {match};
    TLD_TRY(prepare(&search, SIDE_BASE));
    TLD_TRY(prepare(&search, SIDE_NEW));
    if (base->region_group != TLD_NONE && newer->region_group != TLD_NONE)
        pair(&search, base->region_group, newer->region_group);
    pair_identical(&search);
    pair_similar(&search);
    for (tld_id id = 0; id < base->networks.count; id++)
        if (match->networks[SIDE_BASE][id] != TLD_NONE)
            TLD_TRY(match_layers(match, search.traits, id));
    return TLD_OK;
}

void match_free(struct match *match)
{
    free(match->lone_parts.at);
    tld_arena_free(&match->storage);
}

bool backend_changed(const tld_layer *base, const tld_layer *newer)
{
    return base->backend && newer->backend && strcmp(base->backend, newer->backend) != 0;
}

bool is_unrecorded(const struct match *match, int side, tld_id layer)
{
    const tld_layer *own = &match->profiles[side]->layers.at[layer];
    const tld_network *other =
        tld_profile_network(match->profiles[!side], match->networks[side][own->network]);
    const bool has_graph = match->profiles[side]->networks.at[own->network].connection_count > 0;
    if (match->layers[side][layer] != TLD_NONE || !other)
        return false;
    if (other->layer_count == 0 && other->number != 0)
        return true;
    if (has_graph == (other->connection_count > 0) || !tld_only_hands_over(own->op_type))
        return false;
    return has_graph ? !own->backend : strcmp(own->op_type, "MemCopy") != 0;
}
