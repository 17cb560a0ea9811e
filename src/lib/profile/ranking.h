/* Which of a layer's times say how heavy it is, and the order that they give. */
#ifndef TLD_PROFILE_RANKING_H
#define TLD_PROFILE_RANKING_H

#include "profile/operators.h"
#include "profile/store.h"

/* Whether kernel time ranks a layer. A copy, which may have no backend, waits for the GPU. */
static inline bool tld_goes_by_kernels(const tld_network *network, const tld_layer *layer)
{
    return network->by_kernel_time &&
           (!layer->backend || tld_is_gpu(layer->backend) || tld_only_hands_over(layer->op_type));
}

/* The times that rank a layer among the others of its network. */
static inline const tld_stats *tld_ranking_stats(const tld_network *network, const tld_layer *layer)
{
    return tld_goes_by_kernels(network, layer) ? &layer->kernel_time : &layer->time;
}

/* The durations that those times are made from, whether they count or not. */
static inline const tld_duration_list *tld_ranking_durations(const tld_profile *profile, tld_id id)
{
    const tld_layer *layer = &profile->layers.at[id];
    return tld_goes_by_kernels(&profile->networks.at[layer->network], layer)
               ? &profile->kernel_durations.at[id]
               : &profile->durations.at[id];
}

typedef uint64_t tld_weight_fn(const tld_profile *profile, const tld_layer *layer);

/* The total of those times. */
static inline uint64_t tld_layer_weight(const tld_profile *profile, const tld_layer *layer)
{
    return tld_ranking_stats(&profile->networks.at[layer->network], layer)->total;
}

/*
 * Its part of a typical inference: the median of those times, or 0 if most inferences go without
 * it. A region, which can run any number of times, has its total over the count of inferences.
 * In a summary it is the mean, which every layer has.
 */
tld_weight_fn tld_typical_weight;

/* Multiply-accumulates a second at its median; 0 if unknown, as with a GPU's host time alone. */
static inline uint64_t tld_macs_per_second(const tld_network *network, const tld_layer *layer)
{
    const uint64_t median = tld_ranking_stats(network, layer)->median;
    if (median == 0 || (tld_is_gpu(layer->backend) && !network->by_kernel_time))
        return 0;
    return (uint64_t)TLD_MIN((double)layer->macs * 1e9 / (double)median + 0.5, 0x1p63);
}

/*
 * Every layer's id, by network and then from the heaviest, with each region after its parent.
 * The caller frees the result, which is NULL without memory.
 */
tld_id *tld_rank_layers(const tld_profile *profile, tld_weight_fn *weigh);

#endif
