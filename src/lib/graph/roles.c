/*
 * Tells inputs, constants and outputs by their place in the graph. Arm NN describes a workload with
 * every layer but the inputs and outputs, and feeds every layer but the inputs and constants. That
 * is evidence only if nothing is missing, since any layer looks like one of these once its
 * connections or its workload are lost.
 */
#include "graph/graph.h"

#include <stdlib.h>

#include "profile/store.h"

/* In the order in which Arm NN lists a network's layers. */
enum place {
    INPUT = 1 << 0,
    INNER = 1 << 1,
    OUTPUT = 1 << 2,
    FLAW = 1 << 3 /* a sign that something is missing, or that the writer is not Arm NN */
};

enum workload {
    DESCRIBED = 1 << 0, /* with its layer */
    LATER = 1 << 1
};

struct listing {
    tld_node_id last_layer;
    unsigned places; /* those that have been seen */
    size_t sources;  /* layers that nothing feeds, and that were described with no workload */
    bool has_constant;
    bool was_activated;
    bool is_past_constants;
};

struct survey {
    tld_profile *profile;
    const tld_graph *graph;
    struct listing *listings; /* by network of the profile */
    uint8_t *workloads;       /* by layer of the profile: a set of enum workload */
};

static struct listing *listing_of(const struct survey *survey, const tld_node *layer)
{
    return &survey->listings[survey->profile->layers.at[layer->item].network];
}

/* The workloads of inputs and outputs come after the last layer, with each inference. */
static void survey_links(const struct survey *survey)
{
    const tld_graph *graph = survey->graph;
    for (size_t i = 0; i < graph->links.count; i++) {
        const tld_link *link = &graph->links.at[i];
        const tld_node *head = &graph->nodes.at[link->head];
        const tld_node *tail = &graph->nodes.at[link->tail];
        if (head->kind == TLD_WORD_UNKNOWN && tail->kind == TLD_WORD_LAYER)
            listing_of(survey, tail)->places |= FLAW;
        if (head->kind != TLD_WORD_LAYER || tail->kind != TLD_WORD_WORKLOAD)
            continue;
        struct listing *listing = listing_of(survey, head);
        survey->workloads[head->item] |= link->tail < listing->last_layer ? DESCRIBED : LATER;
        listing->was_activated |= (tail->flags & TLD_NODE_AMBIGUOUS) != 0;
    }
}

static enum place place_of(const struct survey *survey, const tld_node *layer)
{
    if (survey->workloads[layer->item] & DESCRIBED)
        return layer->flags & TLD_NODE_FEEDS ? INNER : FLAW;
    if (layer->flags & TLD_NODE_IS_FED)
        return layer->flags & TLD_NODE_FEEDS ? FLAW : OUTPUT;
    return INPUT;
}

static void note_as_last(const struct survey *survey, const tld_node *layer)
{
    listing_of(survey, layer)->last_layer = (tld_node_id)(layer - survey->graph->nodes.at);
}

static void note_place(const struct survey *survey, const tld_node *layer)
{
    const tld_node *network = &survey->graph->nodes.at[layer->parent];
    const enum place place = place_of(survey, layer);
    struct listing *listing = listing_of(survey, layer);
    const bool is_out_of_order = listing->places >= 2 * place;
    if (is_out_of_order || network->kind != TLD_WORD_NETWORK ||
        network->flags & TLD_NODE_HALF_DECLARED)
        listing->places |= FLAW;
    listing->places |= place;
    listing->sources += place == INPUT;
    listing->has_constant |= place == INNER && !(layer->flags & TLD_NODE_IS_FED);
}

/* An imported input never has a workload, and in some releases a constant may have none either. */
static bool is_surely_input(const struct survey *survey, const tld_node *layer)
{
    const struct listing *listing = listing_of(survey, layer);
    return survey->workloads[layer->item] & LATER || listing->sources == 1 || listing->has_constant;
}

/*
 * An activation links a layer to so many workloads that some links outlive the packet with its
 * connections. So there, a constant must also come before the layers that are fed.
 */
static void name_role(const struct survey *survey, const tld_node *layer)
{
    struct listing *listing = listing_of(survey, layer);
    if (listing->places != (INPUT | INNER | OUTPUT))
        return;
    const char **op_type = &survey->profile->layers.at[layer->item].op_type;
    const enum place place = place_of(survey, layer);
    if (place == OUTPUT)
        *op_type = "Output";
    else if (layer->flags & TLD_NODE_IS_FED)
        listing->is_past_constants = listing->was_activated;
    else if (place == INNER && !listing->is_past_constants)
        *op_type = "Constant";
    else if (place == INPUT && layer->flags & TLD_NODE_FEEDS && is_surely_input(survey, layer))
        *op_type = "Input";
}

static void visit_layers(const struct survey *survey,
                         void (*visit)(const struct survey *survey, const tld_node *layer))
{
    for (size_t i = 0; i < survey->graph->structure.count; i++) {
        const tld_node *node = &survey->graph->nodes.at[survey->graph->structure.at[i]];
        if (node->kind == TLD_WORD_LAYER)
            visit(survey, node);
    }
}

tld_status tld_name_roles(tld_profile *profile, const tld_graph *graph)
{
    const struct survey survey = {
        profile,
        graph,
        calloc(profile->networks.count + 1, sizeof *survey.listings),
        calloc(profile->layers.count + 1, sizeof *survey.workloads),
    };
    const bool allocated = survey.listings && survey.workloads;
    if (allocated) {
        visit_layers(&survey, note_as_last);
        survey_links(&survey);
        visit_layers(&survey, note_place);
        visit_layers(&survey, name_role);
    }
    free(survey.listings);
    free(survey.workloads);
    return allocated ? TLD_OK : TLD_E_MEMORY;
}
