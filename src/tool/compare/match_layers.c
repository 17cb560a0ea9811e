/*
 * Layers are paired in passes, the most certain first: by a name that only one layer has, then by
 * name and place in the graph. What is left is aligned in execution order, like lines in a text
 * diff.
 */
#include "compare/match.h"

#include <math.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/text.h"

enum {
    LARGEST_ALIGNMENT = 32 << 20 /* pairs of layers */
};

struct traits *layer_traits(const tld_profile *profile, uint64_t seed, tld_arena *scratch)
{
    struct traits *traits = tld_arena_alloc(scratch, profile->layers.count, sizeof *traits);
    for (size_t id = 0; traits && id < profile->layers.count; id++) {
        const tld_layer *layer = &profile->layers.at[id];
        const uint64_t above = layer->parent == TLD_NONE ? seed : traits[layer->parent].name;
        traits[id].name = tld_mix(tld_name_key(above + layer->is_region, layer->name));
    }
    /* Connections are in execution order: `upstream` builds forwards, `downstream` backwards. */
    const size_t count = traits ? profile->connections.count : 0;
    for (size_t i = 0; i < count; i++) {
        const tld_connection *early = &profile->connections.at[i];
        const tld_connection *late = &profile->connections.at[count - 1 - i];
        traits[early->to].inputs += traits[early->from].name;
        traits[early->from].outputs += traits[early->to].name;
        traits[early->to].upstream +=
            tld_mix(traits[early->from].upstream ^ traits[early->from].name);
        traits[late->from].downstream +=
            tld_mix(traits[late->to].downstream ^ traits[late->to].name);
    }
    return traits;
}

/* The layers of each side that are not paired yet, in execution order. */
struct pairing {
    struct match *match;
    struct traits *const *traits;
    tld_id *unpaired[SIDES];
    size_t count[SIDES];
};

static void pair(const struct pairing *pairing, tld_id base, tld_id newer)
{
    pairing->match->layers[SIDE_BASE][base] = newer;
    pairing->match->layers[SIDE_NEW][newer] = base;
}

static void drop_paired(struct pairing *pairing)
{
    for (int side = 0; side < SIDES; side++) {
        size_t kept = 0;
        for (size_t i = 0; i < pairing->count[side]; i++)
            if (pairing->match->layers[side][pairing->unpaired[side][i]] == TLD_NONE)
                pairing->unpaired[side][kept++] = pairing->unpaired[side][i];
        pairing->count[side] = kept;
    }
}

enum criterion {
    UNIQUE_NAME,
    SAME_PLACE,
    SAME_NAME
};

struct keyed {
    uint64_t key;
    tld_id id;
    int side;
};

static int compare_keyed(const void *left, const void *right)
{
    const struct keyed *a = left;
    const struct keyed *b = right;
    if (a->key != b->key)
        return TLD_ORDER(a->key, b->key);
    return a->side != b->side ? a->side - b->side : TLD_ORDER(a->id, b->id);
}

/* Pairs layers that share a key. `all` is sorted by key, and then with the base's layers first. */
static void pair_equal_keys(const struct pairing *pairing, const struct keyed *all, size_t count,
                            enum criterion criterion)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t bases = 0;
        for (; end < count && all[end].key == all[first].key; end++)
            bases += all[end].side == SIDE_BASE;
        const size_t news = end - first - bases;
        if ((criterion == UNIQUE_NAME && end - first != 2) ||
            (criterion == SAME_PLACE && bases != news))
            continue;
        for (size_t i = 0; i < TLD_MIN(bases, news); i++)
            pair(pairing, all[first + i].id, all[first + bases + i].id);
    }
}

static tld_status pair_by(struct pairing *pairing, enum criterion criterion)
{
    struct keyed *all =
        calloc(pairing->count[SIDE_BASE] + pairing->count[SIDE_NEW] + 1, sizeof *all);
    if (!all)
        return TLD_E_MEMORY;
    size_t count = 0;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < pairing->count[side]; i++) {
            const struct traits *traits = &pairing->traits[side][pairing->unpaired[side][i]];
            const uint64_t place =
                criterion == SAME_PLACE ? tld_mix(traits->upstream) + traits->downstream : 0;
            all[count++] = (struct keyed){traits->name ^ place, pairing->unpaired[side][i], side};
        }
    }
    qsort(all, count, sizeof *all, compare_keyed);
    pair_equal_keys(pairing, all, count, criterion);
    free(all);
    drop_paired(pairing);
    return TLD_OK;
}

/* 0 if the names differ. Neighbours and backend count most, and similar times break ties. */
static double pair_score(const struct pairing *pairing, tld_id base, tld_id newer)
{
    const struct traits *a = &pairing->traits[SIDE_BASE][base];
    const struct traits *b = &pairing->traits[SIDE_NEW][newer];
    if (a->name != b->name)
        return 0;
    const tld_layer *before = &pairing->match->profiles[SIDE_BASE]->layers.at[base];
    const tld_layer *after = &pairing->match->profiles[SIDE_NEW]->layers.at[newer];
    const double shorter = (double)TLD_MIN(before->time.median, after->time.median) + 1;
    const double longer = (double)TLD_MAX(before->time.median, after->time.median) + 1;
    const int agreements = (a->inputs == b->inputs) + (a->outputs == b->outputs) +
                           tld_same_text(before->backend, after->backend);
    return 64 + 4 * agreements + shorter / longer;
}

enum step {
    SKIP_BASE,
    SKIP_NEW,
    PAIR
};

/* Needleman-Wunsch: fills the traceback matrix `steps`. `best` holds one row of scores. */
static void score_alignments(const struct pairing *pairing, uint8_t *steps, double *best)
{
    const size_t width = pairing->count[SIDE_NEW];
    for (size_t i = 0; i < pairing->count[SIDE_BASE]; i++) {
        double diagonal = 0;
        for (size_t j = 0; j < width; j++) {
            const double score = pair_score(pairing, pairing->unpaired[SIDE_BASE][i],
                                            pairing->unpaired[SIDE_NEW][j]);
            const double paired = score > 0 ? diagonal + score : 0;
            enum step step = best[j + 1] >= best[j] ? SKIP_BASE : SKIP_NEW;
            diagonal = best[j + 1];
            best[j + 1] = fmax(best[j + 1], best[j]);
            if (paired > best[j + 1]) {
                best[j + 1] = paired;
                step = PAIR;
            }
            steps[i * width + j] = (uint8_t)step;
        }
    }
}

static tld_status align(struct pairing *pairing)
{
    size_t i = pairing->count[SIDE_BASE];
    size_t j = pairing->count[SIDE_NEW];
    if (i == 0 || j == 0 || i > LARGEST_ALIGNMENT / j)
        return TLD_OK;
    uint8_t *steps = calloc(i, j);
    double *best = calloc(j + 1, sizeof *best);
    const bool allocated = steps && best;
    if (allocated)
        score_alignments(pairing, steps, best);
    while (allocated && i > 0 && j > 0) {
        const enum step step = steps[(i - 1) * pairing->count[SIDE_NEW] + j - 1];
        i -= step != SKIP_NEW;
        j -= step != SKIP_BASE;
        if (step == PAIR)
            pair(pairing, pairing->unpaired[SIDE_BASE][i], pairing->unpaired[SIDE_NEW][j]);
    }
    free(steps);
    free(best);
    drop_paired(pairing);
    return allocated ? TLD_OK : TLD_E_MEMORY;
}

tld_status match_layers(struct match *match, struct traits *const traits[SIDES],
                        tld_id base_network)
{
    const tld_id ids[SIDES] = {base_network, match->networks[SIDE_BASE][base_network]};
    struct pairing pairing = {match, traits};
    for (int side = 0; side < SIDES; side++) {
        const tld_network *network = &match->profiles[side]->networks.at[ids[side]];
        pairing.unpaired[side] =
            tld_arena_alloc(&match->storage, network->layer_count, sizeof(tld_id));
        if (!pairing.unpaired[side])
            return TLD_E_MEMORY;
        for (size_t i = 0; i < network->layer_count; i++)
            pairing.unpaired[side][pairing.count[side]++] = network->layers[i];
    }
    TLD_TRY(pair_by(&pairing, UNIQUE_NAME));
    TLD_TRY(pair_by(&pairing, SAME_PLACE));
    TLD_TRY(align(&pairing));
    return pair_by(&pairing, SAME_NAME);
}
