#include "import/details/clocks.h"

#include <math.h>
#include <stdlib.h>

/* Twice the rate at which NTP may slew one clock, and not the other. */
#define DRIFT 0.001

/* In nanoseconds: for a coarse clock, and for rounding. */
#define SLACK 1000.0

tld_status span_index_open(struct span_index *index, const tld_profile *profile)
{
    const tld_span *spans = profile->spans.at;
    *index = (struct span_index){calloc(profile->spans.count + 1, sizeof *index->spans),
                                 calloc(profile->inferences.count + 2, sizeof *index->starts)};
    if (!index->spans || !index->starts)
        return TLD_E_MEMORY;
    size_t *ends = index->starts + 1;
    for (size_t id = 0; id < profile->spans.count; id++)
        if (spans[id].inference != TLD_NONE)
            ends[spans[id].inference + 1]++;
    for (size_t i = 1; i < profile->inferences.count; i++)
        ends[i] += ends[i - 1];
    for (tld_id id = 0; id < profile->spans.count; id++)
        if (spans[id].inference != TLD_NONE)
            index->spans[ends[spans[id].inference]++] = id;
    return TLD_OK;
}

void span_index_free(struct span_index *index)
{
    free(index->spans);
    free(index->starts);
}

/* The bounds on the target's clock less the source's, as of a time on the target's. */
struct offset {
    double least;
    double most;
    double time;
};

static bool narrow(struct offset *offset, const tld_span *in_source, const tld_span *in_target,
                   bool source_is_inside)
{
    const double time = (double)in_target->start;
    const double at_start = time - (double)in_source->start;
    const double at_end = at_start + (double)in_target->duration - (double)in_source->duration;
    const double drift = DRIFT * fabs(time - offset->time);
    const double slack = SLACK + DRIFT * (double)in_target->duration;
    offset->least = fmax(offset->least - drift, (source_is_inside ? at_start : at_end) - slack);
    offset->most = fmin(offset->most + drift, (source_is_inside ? at_end : at_start) + slack);
    offset->time = time;
    return offset->least <= offset->most;
}

struct walk {
    const struct clocks *clocks;
    const tld_profile *source;
    const tld_profile *target;
    tld_id *latest;       /* by index: the span of a source's layer that was seen last */
    tld_id *counterparts; /* by number less one: the source's inference for the target's */
};

static void recall_spans(const struct walk *walk, tld_id inference)
{
    const struct span_index *index = walk->clocks->source_spans;
    *walk->clocks->effort -= (int64_t)(index->starts[inference + 1] - index->starts[inference]);
    for (size_t i = index->starts[inference]; i < index->starts[inference + 1]; i++) {
        const tld_id layer = walk->source->spans.at[index->spans[i]].layer;
        if (layer != TLD_NONE)
            walk->latest[walk->source->layers.at[layer].index] = index->spans[i];
    }
}

/* The span of the source's `inference`, which was recalled last, for a target's; or TLD_NONE. */
static tld_id twin_of(const struct walk *walk, const tld_span *span, tld_id inference)
{
    const struct pairing *pairing = walk->clocks->pairing;
    if (span->layer == TLD_NONE)
        return TLD_NONE;
    const uint32_t place =
        tld_map_get(&pairing->target->by_index, walk->target->layers.at[span->layer].index);
    const struct link *partner = place ? partner_of(pairing, place - 1) : NULL;
    if (!partner)
        return TLD_NONE;
    const tld_id twin = walk->latest[partner->layer->index];
    const bool is_current = twin < walk->source->spans.count &&
                            walk->source->spans.at[twin].inference == inference &&
                            walk->source->spans.at[twin].layer == partner->id;
    return is_current ? twin : TLD_NONE;
}

/* Whether two inferences nest under `*offset`, which is narrowed if they do. */
static bool nests(const struct walk *walk, tld_id in_source, tld_id in_target,
                  struct offset *offset)
{
    const struct span_index *index = walk->clocks->target_spans;
    struct offset narrowed = *offset;
    --*walk->clocks->effort;
    if (!narrow(&narrowed, &walk->source->inferences.at[in_source].span,
                &walk->target->inferences.at[in_target].span, false))
        return false;
    recall_spans(walk, in_source);
    for (size_t i = index->starts[in_target]; i < index->starts[in_target + 1]; i++) {
        const tld_span *span = &walk->target->spans.at[index->spans[i]];
        const tld_id twin = twin_of(walk, span, in_source);
        --*walk->clocks->effort;
        if (twin != TLD_NONE && !narrow(&narrowed, &walk->source->spans.at[twin], span, true))
            return false;
    }
    *offset = narrowed;
    return true;
}

static bool is_timed(const tld_inference *inference)
{
    return inference->finished && !inference->asynchronous;
}

/*
 * Tries the source's inference at `first` as the target's first. A capture can start late and lose
 * inferences, so up to `spare` more of the source's may be passed over.
 */
static bool nests_from(const struct walk *walk, size_t first, size_t spare)
{
    const tld_network *source = walk->clocks->pairing->source->network;
    const tld_network *target = walk->clocks->pairing->target->network;
    struct offset offset = {-INFINITY, INFINITY};
    for (size_t i = 0, next = first; i < target->inference_count; i++) {
        walk->counterparts[i] = TLD_NONE;
        --*walk->clocks->effort;
        if (!is_timed(&walk->target->inferences.at[target->inferences[i]]))
            continue;
        for (; !nests(walk, source->inferences[next], target->inferences[i], &offset); next++)
            if (next == first || spare-- == 0)
                return false;
        walk->counterparts[i] = source->inferences[next++];
    }
    return true;
}

static bool find_counterparts(const struct walk *walk)
{
    const tld_network *target = walk->clocks->pairing->target->network;
    const size_t offered = walk->clocks->pairing->source->network->inference_count;
    size_t wanted = 0;
    for (size_t i = 0; i < target->inference_count; i++)
        wanted += is_timed(&walk->target->inferences.at[target->inferences[i]]);
    *walk->clocks->effort -= (int64_t)target->inference_count;
    for (size_t first = 0; wanted > 0 && first + wanted <= offered && *walk->clocks->effort >= 0;
         first++)
        if (nests_from(walk, first, offered - wanted - first))
            return true;
    return false;
}

static tld_status hand_over_twins(const struct walk *walk, tld_id in_source, tld_id in_target)
{
    const struct clocks *clocks = walk->clocks;
    const struct span_index *index = clocks->target_spans;
    recall_spans(walk, in_source);
    for (size_t i = index->starts[in_target]; i < index->starts[in_target + 1]; i++) {
        const tld_id twin = twin_of(walk, &walk->target->spans.at[index->spans[i]], in_source);
        if (twin != TLD_NONE)
            TLD_TRY(clocks->take_twin(clocks->user, twin, index->spans[i]));
    }
    return TLD_OK;
}

tld_status compare_clocks(const struct clocks *clocks, bool *is_same_run)
{
    const struct chain *source = clocks->pairing->source;
    const tld_network *target = clocks->pairing->target->network;
    const struct walk walk = {clocks, source->profile, clocks->pairing->target->profile,
                              calloc(source->network->layer_count + 1, sizeof(tld_id)),
                              calloc(target->inference_count + 1, sizeof(tld_id))};
    tld_status status = walk.latest && walk.counterparts ? TLD_OK : TLD_E_MEMORY;
    *is_same_run = status == TLD_OK && find_counterparts(&walk);
    for (size_t i = 0; *is_same_run && clocks->take_twin && i < target->inference_count; i++)
        if (status == TLD_OK && walk.counterparts[i] != TLD_NONE)
            status = hand_over_twins(&walk, walk.counterparts[i], target->inferences[i]);
    free(walk.latest);
    free(walk.counterparts);
    return status;
}
