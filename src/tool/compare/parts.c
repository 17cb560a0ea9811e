#include "compare/parts.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/operators.h"

/* CpuAcc and GpuAcc have a workload for each function, where CpuRef has one for the layer type. */
/* clang-format off */
static const struct {
    const char *function, *layer_type;
} functions[] = {
    {"Addition", "ElementwiseBinary"}, {"Division", "ElementwiseBinary"},
    {"FloorDiv", "ElementwiseBinary"}, {"Maximum", "ElementwiseBinary"},
    {"Minimum", "ElementwiseBinary"}, {"Multiplication", "ElementwiseBinary"},
    {"Subtraction", "ElementwiseBinary"},
    {"Abs", "ElementwiseUnary"}, {"Exp", "ElementwiseUnary"}, {"Log", "ElementwiseUnary"},
    {"LogicalNot", "ElementwiseUnary"}, {"Neg", "ElementwiseUnary"}, {"Rsqrt", "ElementwiseUnary"},
    {"Sin", "ElementwiseUnary"}, {"Sqrt", "ElementwiseUnary"},
    {"Equal", "Comparison"}, {"Greater", "Comparison"},
    {"LogicalAnd", "LogicalBinary"}, {"LogicalOr", "LogicalBinary"},
};
/* clang-format on */

/* What the two networks have in common. */
struct setting {
    uint64_t seed;
    tld_map stems;    /* of the layers of both */
    int graphs;       /* how many of them have connections */
    bool knows_roles; /* both tell their constants from other layers, which an outline does not */
};

/* The parts of one layer. */
struct extent {
    struct part *first, *host, *last;
};

static uint64_t hash(uint64_t seed, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        seed = tld_mix(seed + (unsigned char)text[i]);
    return seed;
}

/* What follows a colon and a number; NULL if `text`, which may be NULL, does not start so. */
static const char *after_number(const char *text, const char *end)
{
    if (!text || text == end || *text != ':')
        return NULL;
    const char *after = text + 1;
    while (after < end && *after >= '0' && *after <= '9')
        after++;
    return after > text + 1 ? after : NULL;
}

/*
 * Sets the naming, stem and position from "WORD:SUBGRAPH:POSITION". An operator's own activation is
 * "Activation:RELU:0:3" in some releases, and "Conv2D:0:3:RELU" in others.
 */
static void read_name(struct part *part, uint64_t seed)
{
    const char *name = part->piece.name;
    const char *end = name + part->piece.length;
    part->traits.name = part->name = hash(seed, name, part->piece.length);
    for (const char *at = name; at < end; at++) {
        const char *position = after_number(at, end);
        const char *ending = after_number(position, end);
        if (!ending || (ending < end && *ending != ':'))
            continue;
        const uint64_t word =
            ending < end ? hash(tld_name_key(seed, "Activation"), ending, (size_t)(end - ending))
                         : hash(seed, name, (size_t)(at - name));
        part->naming = NUMBERED;
        part->traits.name = hash(word, at, (size_t)(position - at));
        part->position = (strtoull(at + 1, NULL, 10) << 32) + strtoull(position + 1, NULL, 10);
        return;
    }
}

static uint64_t stem_of(uint64_t seed, struct piece piece)
{
    struct part part = {.piece = piece};
    read_name(&part, seed);
    return part.traits.name;
}

uint64_t stem_of_layer(uint64_t seed, const char *name)
{
    const struct fusion fusion = split_fusion(name, NULL, NULL);
    const struct piece *piece = fusion.pieces;
    while (piece->kind != PIECE_HOST)
        piece++;
    return stem_of(seed, *piece);
}

static bool is_a_layers_name(const void *user, const char *name, size_t length)
{
    const struct setting *setting = user;
    return tld_map_get(&setting->stems, stem_of(setting->seed, (struct piece){name, length}));
}

static tld_status survey(struct setting *setting, const tld_profile *profile,
                         const tld_network *network)
{
    bool has_roles = false;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[network->layers[i]];
        has_roles |= network->connection_count > 0 ? tld_same_text(layer->op_type, "Output")
                                                   : layer->op_type != NULL;
        const struct piece whole = {layer->name, strlen(layer->name)};
        if (!tld_map_put(&setting->stems, stem_of(setting->seed, whole), true))
            return TLD_E_MEMORY;
    }
    setting->graphs += network->connection_count > 0;
    setting->knows_roles &= has_roles;
    return TLD_OK;
}

static void set_operator(struct part *part, const char *op_type, uint64_t seed)
{
    if (!op_type)
        return;
    part->layer_type = part->op = tld_name_key(seed, op_type);
    for (size_t i = 0; i < TLD_COUNT(functions); i++)
        if (strcmp(op_type, functions[i].function) == 0)
            part->layer_type = tld_name_key(seed, functions[i].layer_type);
}

/* An outline of a JSON profile has operators only as names. */
static const char *operator_of(const struct part *part, const tld_network *network)
{
    if (part->piece.kind != PIECE_HOST)
        return part->piece.kind == PIECE_FOLDED ? "Pad" : "Activation";
    if (part->layer->op_type || network->connection_count > 0)
        return part->layer->op_type;
    return tld_operator_named(part->layer->name);
}

static void describe(struct part *part, const struct setting *setting, const tld_profile *profile)
{
    const tld_layer *layer = part->layer;
    const tld_workload workload = tld_workload_of(profile, part->id);
    read_name(part, setting->seed);
    set_operator(part, operator_of(part, &profile->networks.at[layer->network]), setting->seed);
    part->share = part->piece.kind == PIECE_HOST ? layer->median_share : 0;
    /* Against a JSON profile, inputs and outputs are copies too. */
    const bool is_added =
        tld_is_inserted(layer) || (setting->graphs < SIDES && tld_only_hands_over(layer->op_type));
    part->is_auxiliary =
        is_added || (setting->knows_roles && tld_same_text(layer->op_type, "Constant"));
    if (workload.naming == TLD_NAME_WITHHELD)
        part->naming = WITHHELD;
    else if (is_added || workload.naming == TLD_NAME_EMPTY || part->piece.length == 0 ||
             strcmp(layer->name, TLD_UNNAMED) == 0)
        part->naming = UNNAMED;
    if (part->naming >= UNNAMED)
        part->traits.name = setting->seed + (setting->graphs == 0 ? part->layer_type : 0);
}

static struct fusion pieces_of(const tld_layer *layer, const struct setting *setting)
{
    if (layer->is_region)
        return (struct fusion){0};
    return split_fusion(layer->name, is_a_layers_name, setting);
}

/* Gives each part the one before and after it in execution order for its neighbours. */
static void link_in_order(struct parts parts)
{
    struct part *before = NULL;
    struct part *after = NULL;
    for (size_t i = 0; i < parts.count; i++) {
        struct part *early = &parts.at[i];
        struct part *late = &parts.at[parts.count - 1 - i];
        early->before = before;
        early->traits.inputs = before ? before->traits.name : 0;
        late->after = after;
        late->traits.outputs = after ? after->traits.name : 0;
        before = early->is_auxiliary ? before : early;
        after = late->is_auxiliary ? after : late;
    }
}

static void link_forwards(struct part *from, struct part *to)
{
    from = from->is_auxiliary ? from->before : from;
    if (!from)
        return;
    to->before = from;
    to->traits.inputs += tld_mix(from->traits.name);
    to->traits.upstream += tld_mix(from->traits.upstream ^ from->traits.name);
}

static void link_backwards(struct part *from, struct part *to)
{
    to = to->is_auxiliary ? to->after : to;
    if (!to)
        return;
    from->after = to;
    from->height = TLD_MAX(from->height, to->height + 1);
    from->traits.outputs += tld_mix(to->traits.name);
    from->traits.downstream += tld_mix(to->traits.downstream ^ to->traits.name);
}

/* Follows the connections, past auxiliary parts. They are in the order of the layers they feed. */
static void link_by_graph(const tld_profile *profile, const tld_network *network,
                          const struct extent *extents)
{
    const tld_connection *link = network->connections;
    const tld_connection *const end = link + network->connection_count;
    for (size_t i = 0; i < network->layer_count; i++) {
        const struct extent *to = &extents[i];
        for (; link < end && link->to == network->layers[i]; link++) {
            const struct extent *from = &extents[profile->layers.at[link->from].index - 1];
            if (from->host && to->host)
                link_forwards(from->last, to->first);
        }
        for (struct part *part = to->first; part != to->last; part++)
            link_forwards(part, part + 1);
    }
    for (size_t i = network->layer_count; i-- > 0;) {
        const struct extent *to = &extents[i];
        for (struct part *part = to->last; part != to->first; part--)
            link_backwards(part - 1, part);
        for (; link > network->connections && link[-1].to == network->layers[i]; link--) {
            const struct extent *from = &extents[profile->layers.at[link[-1].from].index - 1];
            if (!from->host || !to->host)
                continue;
            const bool is_weights = from->host->is_auxiliary && !from->host->before;
            to->host->constants += is_weights;
            link_backwards(from->last, is_weights ? to->host : to->first);
        }
    }
}

static void mark_fallbacks(struct parts parts)
{
    bool has_faster = false;
    for (const struct part *part = parts.at; part < parts.at + parts.count; part++)
        has_faster |= part->layer->backend && !tld_is_reference(part->layer->backend);
    for (struct part *part = parts.at; has_faster && part < parts.at + parts.count; part++)
        part->fell_back = tld_is_reference(part->layer->backend);
}

static tld_status split_network(const struct setting *setting, const tld_profile *profile,
                                const tld_network *network, struct parts *parts, tld_arena *scratch)
{
    size_t room = 0;
    for (size_t i = 0; i < network->layer_count; i++)
        room += pieces_of(&profile->layers.at[network->layers[i]], setting).count;
    *parts = (struct parts){tld_arena_alloc(scratch, room, sizeof *parts->at)};
    struct extent *extents = tld_arena_alloc(scratch, network->layer_count, sizeof *extents);
    if (!parts->at || !extents)
        return TLD_E_MEMORY;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[network->layers[i]];
        const struct fusion fusion = pieces_of(layer, setting);
        for (size_t j = 0; j < fusion.count; j++) {
            struct part *part = extents[i].last = &parts->at[parts->count++];
            *part = (struct part){network->layers[i], layer, fusion.pieces[j]};
            describe(part, setting, profile);
            if (j == 0)
                extents[i].first = part;
            if (part->piece.kind == PIECE_HOST)
                extents[i].host = part;
        }
    }
    mark_fallbacks(*parts);
    if (setting->graphs == SIDES)
        link_by_graph(profile, network, extents);
    else
        link_in_order(*parts);
    return TLD_OK;
}

tld_status take_apart(const struct match *match, const tld_network *const networks[SIDES],
                      struct parts parts[SIDES], tld_arena *scratch)
{
    struct setting setting = {.seed = match->profiles[SIDE_BASE]->seed, .knows_roles = true};
    tld_status status = TLD_OK;
    for (int side = 0; status == TLD_OK && side < SIDES; side++)
        status = survey(&setting, match->profiles[side], networks[side]);
    for (int side = 0; status == TLD_OK && side < SIDES; side++)
        status =
            split_network(&setting, match->profiles[side], networks[side], &parts[side], scratch);
    tld_map_free(&setting.stems);
    return status;
}
