#include "import/details/transfer.h"

#include <stdlib.h>

#include "base/text.h"

/* Whether it names a family, of which a layer's own name may tell the member. */
static bool is_general(const char *op_type)
{
    return tld_same_text(op_type, "ElementwiseBinary") ||
           tld_same_text(op_type, "ElementwiseUnary") || tld_same_text(op_type, "Comparison");
}

tld_status transfer_facts(const struct pairing *pairing, tld_profile *target)
{
    for (size_t i = 0; i < pairing->target->links.count; i++) {
        const struct link *link = &pairing->target->links.at[i];
        const struct link *partner = partner_of(pairing, i);
        if (!partner)
            continue;
        const tld_layer *from = partner->layer;
        const tld_layer_details details = {
            .size = sizeof details,
            .op_type = link->layer->op_type && is_general(from->op_type) ? NULL : from->op_type,
            .input_shape = from->input_shape,
            .output_shape = from->output_shape,
            .data_type = from->data_type,
            .method = from->method,
            .macs = from->macs,
        };
        TLD_TRY(tld_profile_describe_layer(target, link->id, &details));
    }
    return TLD_OK;
}

/* `layers` leads from the source's layers to the target's, and `seen` holds the pairs so far. */
static tld_status add_kernel_names(const tld_profile *source, tld_profile *target,
                                   const tld_map *layers, tld_map *seen)
{
    for (size_t i = 0; i < source->kernel_runs.count; i++) {
        const tld_kernel_run *run = &source->kernel_runs.at[i];
        const tld_id layer = tld_map_get(layers, source->spans.at[run->span].layer) - 1;
        const uint64_t pair = (uint64_t)layer << 32 | run->kernel;
        if (layer == TLD_NONE || tld_map_get(seen, pair))
            continue;
        const tld_untimed_kernel kernel = {
            layer, tld_arena_string(&target->storage, source->kernels.items.at[run->kernel].name)};
        if (!kernel.name || !tld_map_put(seen, pair, true) ||
            !TLD_APPEND(target->untimed_kernels, kernel))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

tld_status transfer_kernel_names(const struct pairing *pairing, tld_profile *target)
{
    tld_map layers = {0};
    tld_map seen = {0};
    bool listed = true;
    for (size_t i = 0; i < pairing->target->links.count; i++)
        if (partner_of(pairing, i))
            listed &= tld_map_put(&layers, partner_of(pairing, i)->id,
                                  pairing->target->links.at[i].id + 1);
    const tld_status status =
        listed ? add_kernel_names(pairing->source->profile, target, &layers, &seen) : TLD_E_MEMORY;
    tld_map_free(&layers);
    tld_map_free(&seen);
    return status;
}

struct transfer {
    const tld_profile *source;
    tld_profile *target;
};

static tld_status copy_runs(void *user, tld_id source_span, tld_id target_span)
{
    const tld_profile *source = ((struct transfer *)user)->source;
    tld_profile *target = ((struct transfer *)user)->target;
    for (size_t i = tld_first_kernel_run(source, source_span);
         i < source->kernel_runs.count && source->kernel_runs.at[i].span == source_span; i++) {
        tld_kernel_run run = source->kernel_runs.at[i];
        run.span = target_span;
        TLD_TRY(tld_find_total(target, &target->kernels, source->kernels.items.at[run.kernel].name,
                               &run.kernel));
        if (!TLD_APPEND(target->kernel_runs, run))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

tld_status transfer_kernel_runs(struct clocks clocks, tld_profile *target)
{
    struct transfer transfer = {clocks.pairing->source->profile, target};
    bool is_same_run;
    clocks.take_twin = copy_runs;
    clocks.user = &transfer;
    return compare_clocks(&clocks, &is_same_run);
}

/* By counting, which keeps the order within a span. */
tld_status sort_kernel_runs(tld_profile *target)
{
    const size_t count = target->kernel_runs.count;
    if (count == 0)
        return TLD_OK;
    tld_kernel_run *runs = target->kernel_runs.at;
    tld_kernel_run *sorted = calloc(target->kernel_runs.capacity, sizeof *sorted);
    size_t *places = sorted ? calloc(target->spans.count + 1, sizeof *places) : NULL;
    if (!places) {
        free(sorted);
        return TLD_E_MEMORY;
    }
    for (size_t i = 0; i < count; i++)
        places[runs[i].span + 1]++;
    for (size_t span = 1; span < target->spans.count; span++)
        places[span] += places[span - 1];
    for (size_t i = 0; i < count; i++)
        sorted[places[runs[i].span]++] = runs[i];
    target->kernel_runs.at = sorted;
    free(runs);
    free(places);
    return TLD_OK;
}
