/* Finds the time in each inference during which none of its workloads ran. */
#include <stdlib.h>

#include "profile/finish.h"
#include "profile/stats.h"
#include "profile/store.h"

/*
 * `covered` holds, for each inference, the time up to which its spans have been subtracted, or this
 * if they overlap or came out of order, and so must be sorted first.
 */
#define IRREGULAR UINT64_MAX

typedef TLD_ARRAY(tld_span) span_list;

struct coverage {
    uint64_t *covered;
    tld_id first; /* the inference that it starts with */
};

static uint64_t *covered_of(struct coverage coverage, const tld_span *span)
{
    return &coverage.covered[span->inference - coverage.first];
}

static bool is_workload_of_inference(const tld_profile *profile, const tld_span *span)
{
    return span->inference != TLD_NONE &&
           (span->layer == TLD_NONE || !profile->layers.at[span->layer].is_region);
}

/* Only the part of the span that lies within the inference counts. */
static void cover(tld_inference *inference, uint64_t *covered, const tld_span *span)
{
    const uint64_t start = TLD_MAX(TLD_MAX(span->start, inference->span.start), *covered);
    const uint64_t end =
        TLD_MIN(span->start + span->duration, inference->span.start + inference->span.duration);
    inference->overhead -= tld_subtract_capped(end, start);
    *covered = TLD_MAX(*covered, end);
}

static int compare_starts(const void *left, const void *right)
{
    const tld_span *a = left;
    const tld_span *b = right;
    return TLD_ORDER(a->start, b->start);
}

static tld_status cover_irregular(tld_profile *profile, struct coverage coverage, span_list *spans)
{
    for (size_t i = 0; i < profile->spans.count; i++) {
        const tld_span *span = &profile->spans.at[i];
        if (is_workload_of_inference(profile, span) && *covered_of(coverage, span) == IRREGULAR &&
            !TLD_APPEND(*spans, *span))
            return TLD_E_MEMORY;
    }
    for (size_t i = 0; i < spans->count; i++) {
        tld_inference *inference = &profile->inferences.at[spans->at[i].inference];
        inference->overhead = inference->span.duration;
        *covered_of(coverage, &spans->at[i]) = 0;
    }
    if (spans->count > 0)
        qsort(spans->at, spans->count, sizeof *spans->at, compare_starts);
    for (size_t i = 0; i < spans->count; i++) {
        const tld_span *span = &spans->at[i];
        cover(&profile->inferences.at[span->inference], covered_of(coverage, span), span);
    }
    return TLD_OK;
}

tld_status tld_measure_overhead(tld_profile *profile, tld_id first)
{
    const struct coverage coverage = {
        calloc(profile->inferences.count - first + 1, sizeof *coverage.covered), first};
    if (!coverage.covered)
        return TLD_E_MEMORY;
    for (size_t i = first; i < profile->inferences.count; i++)
        profile->inferences.at[i].overhead = profile->inferences.at[i].span.duration;

    bool any_irregular = false;
    for (size_t i = 0; i < profile->spans.count; i++) {
        const tld_span *span = &profile->spans.at[i];
        if (!is_workload_of_inference(profile, span))
            continue;
        uint64_t *covered = covered_of(coverage, span);
        if (span->start >= *covered) {
            cover(&profile->inferences.at[span->inference], covered, span);
        } else {
            *covered = IRREGULAR;
            any_irregular = true;
        }
    }
    span_list spans = {0};
    const tld_status status = any_irregular ? cover_irregular(profile, coverage, &spans) : TLD_OK;
    free(spans.at);
    free(coverage.covered);
    return status;
}
