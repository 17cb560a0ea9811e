/* What is known of a layer besides its times: its kind, its tensors and its amount of work. */
#include "base/text.h"
#include "profile/finish.h"
#include "profile/macs.h"
#include "profile/store.h"

/* The struct as it was first released. */
#define LEAST_DETAILS_SIZE (offsetof(tld_layer_details, macs) + sizeof(uint64_t))

static void replace(tld_profile *profile, const char **fact, const char *text)
{
    if (text)
        *fact = tld_arena_string(&profile->storage, text);
}

static uint64_t count_macs(const tld_layer *layer, const tld_layer_details *details)
{
    const tld_operands operands = {
        tld_parse_shape(layer->input_shape), tld_parse_shape(details->weights_shape),
        tld_parse_shape(layer->output_shape), tld_parse_data_layout(details->data_layout)};
    return tld_count_macs(layer->op_type, &operands);
}

tld_status tld_profile_describe_layer(tld_profile *profile, tld_id id,
                                      const tld_layer_details *details)
{
    if (profile->finished || id >= profile->layers.count || profile->layers.at[id].is_region ||
        details->size < LEAST_DETAILS_SIZE)
        return TLD_E_INVALID;
    tld_layer *layer = &profile->layers.at[id];
    replace(profile, &layer->op_type, details->op_type);
    replace(profile, &layer->input_shape, details->input_shape);
    replace(profile, &layer->output_shape, details->output_shape);
    replace(profile, &layer->data_type, details->data_type);
    replace(profile, &layer->method, details->method);
    if (details->macs || details->weights_shape)
        layer->macs = details->macs ? details->macs : count_macs(layer, details);
    return profile->storage.failed ? TLD_E_MEMORY : TLD_OK;
}

tld_status tld_set_workload(tld_profile *profile, tld_id layer, tld_workload workload)
{
    while (profile->workloads.count <= layer)
        if (!TLD_APPEND(profile->workloads, (tld_workload){TLD_NO_GUID}))
            return TLD_E_MEMORY;
    profile->workloads.at[layer] = workload;
    return TLD_OK;
}

/* CpuAcc and GpuAcc describe each layer of theirs that does MACs. Others leave some out. */
static bool may_do_macs(const tld_layer *layer)
{
    if (layer->op_type)
        return tld_does_macs(layer->op_type);
    return layer->backend && !tld_same_text(layer->backend, "CpuAcc") &&
           !tld_same_text(layer->backend, "GpuAcc");
}

/* A sum that lacks a layer would mislead, so it is unknown. */
static uint64_t total_macs(const tld_profile *profile, const tld_network *network)
{
    uint64_t total = 0;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[network->layers[i]];
        if ((layer->macs == 0 && may_do_macs(layer)) ||
            __builtin_add_overflow(total, layer->macs, &total))
            return 0;
    }
    return total;
}

void tld_sum_up_macs(tld_profile *profile)
{
    for (size_t i = 0; i < profile->networks.count; i++)
        profile->networks.at[i].macs = total_macs(profile, &profile->networks.at[i]);
}
