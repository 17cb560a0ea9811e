#include "export/known_operators.h"

#include "base/text.h"
#include "profile/operators.h"
#include "profile/ranking.h"
#include "profile/stats.h"
#include "profile/store.h"

struct weights {
    uint64_t known;
    uint64_t unknown;
};

static bool computes(const tld_layer *layer)
{
    const char *type = layer->op_type;
    return !layer->is_region && !tld_is_inserted(layer) && !tld_same_text(type, "Input") &&
           !tld_same_text(type, "Output") && !tld_same_text(type, "Constant");
}

/* By time or, where nothing was timed, by count. */
static struct weights weigh(const tld_profile *profile, const tld_network *network)
{
    struct weights weights = {0};
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[network->layers[i]];
        uint64_t *weight = layer->op_type ? &weights.known : &weights.unknown;
        if (computes(layer))
            *weight = tld_add_capped(*weight, TLD_MAX(tld_typical_weight(profile, layer), 1));
    }
    return weights;
}

bool knows_some_operators(const tld_profile *profile, const tld_network *network)
{
    return weigh(profile, network).known > 0;
}

bool knows_most_operators(const tld_profile *profile, const tld_network *network)
{
    const struct weights weights = weigh(profile, network);
    return weights.known > weights.unknown;
}
