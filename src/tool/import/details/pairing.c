/*
 * GUIDs come from a counter, so another network can have the same. Each way of pairing therefore
 * only proposes: every pair must agree in all that both sides know, and no layer may be left over.
 */
#include "import/details/pairing.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/macs.h"
#include "profile/operators.h"

/* Words the difference, and returns false. */
TLD_PRINTF(2, 3) static bool differ(struct pairing *pairing, const char *format, ...)
{
    TLD_FORMAT_INTO(pairing->difference, sizeof pairing->difference, format);
    return false;
}

static bool is_among(const char *text, const char *const *list)
{
    while (*list && !tld_same_text(text, *list))
        list++;
    return *list != NULL;
}

/* Only these are known to time their workloads, and by one name in both kinds of file. */
static bool is_standard(const char *backend)
{
    return is_among(backend, (const char *const[]){"CpuRef", "CpuAcc", "GpuAcc", NULL});
}

static bool is_convolution(const char *op_type)
{
    return is_among(op_type,
                    (const char *const[]){"Convolution2d", "DepthwiseConvolution2d", NULL});
}

static bool backends_agree(const char *a, const char *b)
{
    return !a || !b || strcmp(a, b) == 0 || (!is_standard(a) && !is_standard(b));
}

/* Backends and parsers differ in what they call the lesser operators, but not these. */
static bool operators_agree(const char *a, const char *b)
{
    return !a || !b || strcmp(a, b) == 0 || (!tld_does_macs(a) && !tld_does_macs(b));
}

/* One layer can feed several inputs of another, though not a convolution's. */
static bool inputs_agree(const struct link *source, const struct link *target)
{
    static const char *const unary[] = {"Activation", "Pooling2d", "Reshape", "Softmax", NULL};
    const uint32_t inputs = is_among(source->layer->op_type, unary) ? 1 : source->inputs;
    return inputs == 0 || target->inputs == 0 || target->inputs == inputs ||
           (target->inputs < inputs && !is_convolution(source->layer->op_type));
}

static bool agree(const struct link *source, const struct link *target)
{
    const bool have_names = source->name && target->name;
    if (!backends_agree(source->layer->backend, target->layer->backend) ||
        (have_names && strcmp(source->name, target->name) != 0))
        return false;
    return (have_names && *source->name) ||
           (operators_agree(source->layer->op_type, target->layer->op_type) &&
            inputs_agree(source, target));
}

/* Pairs the source's link at `from` with the target's at `place` less one, if that may be. */
static bool join(struct pairing *pairing, size_t from, uint32_t place)
{
    if (place == 0 || pairing->partners[place - 1] ||
        !agree(&pairing->source->links.at[from], &pairing->target->links.at[place - 1]))
        return false;
    pairing->partners[place - 1] = (uint32_t)from + 1;
    pairing->paired++;
    return true;
}

static void start_over(struct pairing *pairing, int64_t *effort)
{
    memset(pairing->partners, 0, pairing->target->links.count * sizeof *pairing->partners);
    pairing->paired = 0;
    *effort -= (int64_t)(pairing->source->links.count + pairing->target->links.count);
}

/* CpuAcc and GpuAcc time no concatenation or split that they can do by sharing memory. */
static bool may_be_untimed(const struct link *link)
{
    const tld_layer *layer = link->layer;
    if (!is_standard(layer->backend))
        return true;
    return !tld_is_reference(layer->backend) &&
           (layer->op_type
                ? is_among(layer->op_type, (const char *const[]){"Concat", "Splitter", NULL})
                : link->forks);
}

static bool covers_target(struct pairing *pairing)
{
    for (size_t i = 0; i < pairing->target->links.count; i++) {
        const struct link *link = &pairing->target->links.at[i];
        const bool is_due = chain_is_timed(pairing->source) ? !may_be_untimed(link)
                                                            : is_convolution(link->layer->op_type);
        if (is_due && !pairing->partners[i])
            return differ(pairing, "only the capture has a layer %s",
                          tld_brief(link->layer->label).text);
    }
    return pairing->paired > 0 || differ(pairing, "they have no layer in common");
}

/* Looks up each workload's GUID, plus `shift`, among the target's `numbers`. */
static bool pair_by_number(struct pairing *pairing, const tld_map *numbers, uint64_t shift,
                           int64_t *effort)
{
    const struct chain *source = pairing->source;
    start_over(pairing, effort);
    for (size_t i = 0; i < source->links.count; i++)
        if (source->links.at[i].guid == TLD_NO_GUID ||
            !join(pairing, i, tld_map_get(numbers, source->links.at[i].guid + shift)))
            return false;
    return covers_target(pairing);
}

static bool explain_misfit(struct pairing *pairing, const struct link *link, uint32_t place)
{
    const tld_layer *layer = link->layer;
    const tld_layer *other = place ? pairing->target->links.at[place - 1].layer : NULL;
    if (!other)
        return differ(pairing, "only the profile has a layer %s", tld_brief(layer->label).text);
    if (!backends_agree(layer->backend, other->backend))
        return differ(pairing, "layer %s ran on %.40s in the profile, and on %.40s in the capture",
                      tld_brief(other->label).text, layer->backend, other->backend);
    return differ(pairing, "the profile has %s where the capture has another kind of layer, %s",
                  tld_brief(layer->label).text, tld_brief(other->label).text);
}

static uint32_t namesake_of(const struct pairing *pairing, const struct link *link)
{
    return link->name ? tld_map_get(&pairing->target->by_key, link->key) : 0;
}

/* The first free link from `*next` on that `link` could be for want of a name on either side. */
static uint32_t next_in_order(const struct pairing *pairing, const struct link *link, size_t *next)
{
    const struct chain *target = pairing->target;
    while (*next < target->links.count && pairing->partners[*next])
        ++*next;
    const bool found = *next < target->links.count && !(link->name && target->links.at[*next].name);
    return found ? (uint32_t)*next + 1 : 0;
}

/* Layers of one name pair in their order, and so do those that are left for want of names. */
static bool pair_by_name(struct pairing *pairing, int64_t *effort)
{
    const struct chain *source = pairing->source;
    start_over(pairing, effort);
    for (size_t i = 0; i < source->links.count; i++) {
        const uint32_t place = namesake_of(pairing, &source->links.at[i]);
        if (place && !join(pairing, i, place))
            return explain_misfit(pairing, &source->links.at[i], place);
    }
    for (size_t i = 0, next = 0; i < source->links.count; i++) {
        const struct link *link = &source->links.at[i];
        if (namesake_of(pairing, link))
            continue;
        const uint32_t place = next_in_order(pairing, link, &next);
        if (!join(pairing, i, place) && (place || !pairing->target->is_cut_short))
            return explain_misfit(pairing, link, place);
    }
    return covers_target(pairing);
}

/*
 * Lays the source's first link on the target's at `anchor`. A network's workloads take their GUIDs
 * in turn: with the same gaps in each run that has a timeline, and with none in a run without.
 */
static bool pair_from(struct pairing *pairing, size_t anchor, int64_t *effort)
{
    const struct chain *target = pairing->target;
    const struct link *first = &pairing->source->links.at[0];
    const struct link *link = &target->links.at[anchor];
    return agree(first, link) &&
           (pair_by_number(pairing, &target->by_guid, link->guid - first->guid, effort) ||
            pair_by_number(pairing, &target->by_index, link->layer->index - first->guid, effort));
}

/* A profile without times has no names, so its workloads must fit in exactly one place. */
static bool pair_by_gaps(struct pairing *pairing, int64_t *effort)
{
    size_t fits = 0;
    size_t anchor = 0;
    for (size_t i = 0; i < pairing->target->links.count && fits < 2 && *effort >= 0; i++) {
        if (pair_from(pairing, i, effort)) {
            fits++;
            anchor = i;
        }
    }
    if (fits == 1)
        return pair_from(pairing, anchor, effort);
    pairing->paired = 0;
    return differ(pairing,
                  "its workloads' GUIDs, backends and inputs fit %s; with DetailsWithEvents, a "
                  "profile can be matched by its layers' names too",
                  fits ? "more than one part of the capture" : "no part of the capture");
}

tld_status pair_chains(struct pairing *pairing, const struct chain *source,
                       const struct chain *target, int64_t *effort)
{
    *pairing = (struct pairing){source, target, calloc(target->links.count + 1, sizeof(uint32_t)),
                                DIFFERENT};
    if (!pairing->partners)
        return TLD_E_MEMORY;
    if (pair_by_number(pairing, &target->by_guid, 0, effort))
        pairing->likeness = SAME_GUIDS;
    else if (chain_is_timed(source) ? pair_by_name(pairing, effort) : pair_by_gaps(pairing, effort))
        pairing->likeness = SAME_LAYERS;
    return TLD_OK;
}
