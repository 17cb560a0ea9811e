/*
 * Layers are paired in passes, the most certain first: by a name that only one layer has, then by
 * name and place in the graph. What is left is aligned, like lines in a text diff.
 *
 * Where both networks have the same names, those are taken as they stand. Otherwise the layers are
 * taken apart, the parts are paired, and the layers follow their parts.
 */
#include "compare/match_layers.h"

#include <stdlib.h>

#include "base/text.h"
#include "compare/pairing.h"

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

/* From 0 to 1. */
static double closeness(double a, double b)
{
    return TLD_MIN(a, b) > 0 ? TLD_MIN(a, b) / TLD_MAX(a, b) : 0.5;
}

/* A pair counts most, then neighbours and backend. */
static double agreement(const struct part *a, const struct part *b, bool backends_agree)
{
    return 64 + 4 * ((a->traits.inputs == b->traits.inputs) +
                     (a->traits.outputs == b->traits.outputs) + backends_agree);
}

static double score_literally(const struct part *a, const struct part *b)
{
    if (a->name != b->name)
        return 0;
    return agreement(a, b, tld_same_text(a->layer->backend, b->layer->backend)) +
           closeness((double)a->layer->time.median + 1, (double)b->layer->time.median + 1);
}

/* A JSON profile has a copy for each input and output, but for those that were imported. */
static bool stands_for(const tld_layer *copy, const tld_layer *end)
{
    const bool is_input = tld_same_text(end->op_type, "Input");
    if (!is_input && !tld_same_text(end->op_type, "Output"))
        return false;
    return (end->backend && tld_same_text(copy->op_type, "MemCopy")) ||
           tld_same_text(copy->op_type, is_input ? "MemImport" : "MemSync");
}

/* What is fused into a layer is an activation, unless it is a batch normalisation. */
static bool may_be_fused_as(const struct part *guest, const struct part *part)
{
    return guest->piece.kind == PIECE_FUSED &&
           tld_same_text(part->layer->op_type, "BatchNormalization");
}

static bool may_do_the_same(const struct part *a, const struct part *b)
{
    if (!a->op || !b->op || a->op == b->op || a->layer_type == b->op || a->op == b->layer_type)
        return true;
    if (a->is_auxiliary)
        return stands_for(a->layer, b->layer) || stands_for(b->layer, a->layer);
    return may_be_fused_as(a, b) || may_be_fused_as(b, a);
}

/* A part that was fused was surely a layer once, unless a withheld name hides the same fusion. */
static double weight(const struct part *a, const struct part *b)
{
    if (a->piece.kind == PIECE_HOST && b->piece.kind == PIECE_HOST)
        return 1;
    if (a->naming == WITHHELD || b->naming == WITHHELD)
        return 0.5;
    return a->piece.kind == b->piece.kind ? 1.5 : 1.2;
}

/*
 * The whole network may have moved to another backend, so backends agree if both layers fell back
 * or neither did. Shares of the time break ties, since the machine's speed does not change them. An
 * equal name counts least: in a network of like blocks, an edit can give a whole block the names of
 * the next.
 */
static double likeness(const struct part *a, const struct part *b)
{
    return weight(a, b) * agreement(a, b, a->fell_back == b->fell_back) +
           3 * (a->constants == b->constants) + closeness(a->share, b->share) +
           1e-4 * (a->name == b->name);
}

static double score_loosely(const struct part *a, const struct part *b)
{
    const bool is_nameless = a->naming == WITHHELD || b->naming == WITHHELD ||
                             (a->naming == UNNAMED && b->naming == UNNAMED);
    if (is_nameless ? !may_do_the_same(a, b) : a->name != b->name)
        return 0;
    return likeness(a, b);
}

static double score_renumbered(const struct part *a, const struct part *b)
{
    return a->traits.name == b->traits.name ? likeness(a, b) + 2 * (a->step == b->step) : 0;
}

static uint64_t by_name(const struct part *part)
{
    return part->name;
}

static uint64_t by_given_name(const struct part *part)
{
    return part->naming == NAMED ? part->name : 0;
}

static uint64_t by_place(const struct part *part)
{
    return part->traits.name ^
           (tld_mix(part->traits.upstream + part->constants) + part->traits.downstream);
}

static uint64_t by_neighbours(const struct part *part)
{
    return tld_mix(tld_mix(part->traits.name ^ part->op) + part->traits.inputs) +
           part->traits.outputs;
}

/* The order of execution differs between backends and releases, so some parts are out of line. */
static uint64_t by_name_or_operator(const struct part *part)
{
    return part->naming >= UNNAMED && part->op ? part->layer_type : part->name;
}

struct job {
    struct match *match;
    const tld_network *networks[SIDES];
    struct parts parts[SIDES];
    struct pairing pairing;
    tld_arena scratch;
};

typedef bool choice_fn(const struct part *part);

static bool is_any(const struct part *part)
{
    (void)part;
    return true;
}

static bool is_numbered(const struct part *part)
{
    return part->naming == NUMBERED;
}

static bool is_auxiliary(const struct part *part)
{
    return part->is_auxiliary;
}

static bool is_not_auxiliary(const struct part *part)
{
    return !part->is_auxiliary;
}

/* Lists the chosen parts that have no partner yet. */
static tld_status choose(struct job *job, choice_fn *is_chosen)
{
    for (int side = 0; side < SIDES; side++) {
        const struct parts parts = job->parts[side];
        struct part **list = job->pairing.unpaired[side] =
            (struct part **)tld_arena_alloc(&job->scratch, parts.count, sizeof(struct part *));
        if (!list)
            return TLD_E_MEMORY;
        job->pairing.count[side] = 0;
        for (struct part *part = parts.at; part < parts.at + parts.count; part++)
            if (!part->partner && is_chosen(part))
                list[job->pairing.count[side]++] = part;
    }
    return TLD_OK;
}

static int compare_positions(const void *left, const void *right)
{
    const struct part *a = *(struct part *const *)left;
    const struct part *b = *(struct part *const *)right;
    return a->position != b->position ? TLD_ORDER(a->position, b->position) : TLD_ORDER(a, b);
}

/* An edit shifts the positions after it but keeps their order, which no backend changes. */
static tld_status pair_numbered(struct job *job)
{
    TLD_TRY(choose(job, is_numbered));
    for (int side = 0; side < SIDES; side++) {
        struct part **list = job->pairing.unpaired[side];
        qsort((void *)list, job->pairing.count[side], sizeof(struct part *), compare_positions);
        for (size_t i = 0; i < job->pairing.count[side]; i++)
            list[i]->step = i > 0 ? list[i]->position - list[i - 1]->position : 1;
    }
    return pair_in_order(&job->pairing, score_renumbered);
}

static int compare_heights(const void *left, const void *right)
{
    const struct part *a = *(struct part *const *)left;
    const struct part *b = *(struct part *const *)right;
    if (a->height != b->height)
        return TLD_ORDER(b->height, a->height);
    return a->constants != b->constants ? TLD_ORDER(b->constants, a->constants) : TLD_ORDER(a, b);
}

/* Fusion changes the order in which branches run, so the graph gives the order where it can. */
static tld_status pair_the_rest(struct job *job, bool has_graphs)
{
    struct pairing *pairing = &job->pairing;
    TLD_TRY(choose(job, is_not_auxiliary));
    if (has_graphs)
        TLD_TRY(pair_by_key(pairing, by_place, EQUAL_NUMBERS, score_loosely));
    for (int side = 0; has_graphs && side < SIDES; side++)
        qsort((void *)pairing->unpaired[side], pairing->count[side], sizeof(struct part *),
              compare_heights);
    TLD_TRY(pair_in_order(pairing, score_loosely));
    return pair_by_key(pairing, by_name_or_operator, ANY_NUMBER, score_loosely);
}

/*
 * Fusion can make a layer run after the like one beside it, where it ran before. With neither names
 * nor connections on the unfused side, only their shares of the time can tell.
 */
static void uncross_branches(struct parts parts)
{
    for (size_t i = 0; i + 2 < parts.count; i++) {
        struct part *plain = &parts.at[i];
        struct part *host = plain + 1;
        const struct part *guest = plain + 2;
        struct part *first = plain->partner;
        struct part *second = host->partner;
        if (!first || !second || first->naming < UNNAMED || second != first + 1 ||
            first->op != second->op || plain->piece.kind != PIECE_HOST ||
            guest->piece.kind != PIECE_FUSED || guest->partner != second + 1 ||
            guest->partner->piece.kind != PIECE_HOST)
            continue;
        if (closeness(plain->share, second->share) + closeness(host->share, first->share) >
            closeness(plain->share, first->share) + closeness(host->share, second->share)) {
            plain->partner = second;
            second->partner = plain;
            host->partner = first;
            first->partner = host;
        }
    }
}

/* A number that a part shares with its partner alone. */
static uint64_t identity(const struct part *part, int side)
{
    return (uintptr_t)(part && part->partner && side == SIDE_NEW ? part->partner : part);
}

/* An auxiliary part goes with the parts beside it, which are paired by now. */
static tld_status pair_auxiliaries(struct job *job, bool has_graphs)
{
    TLD_TRY(choose(job, is_auxiliary));
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < job->pairing.count[side]; i++) {
            struct part *part = job->pairing.unpaired[side][i];
            part->traits.inputs = identity(part->before, side);
            part->traits.outputs = identity(part->after, side);
        }
    }
    if (has_graphs)
        TLD_TRY(pair_by_key(&job->pairing, by_neighbours, ANY_NUMBER, score_loosely));
    return pair_in_order(&job->pairing, score_loosely);
}

static tld_status pair_parts(struct job *job)
{
    const bool has_graphs = job->networks[SIDE_BASE]->connection_count > 0 &&
                            job->networks[SIDE_NEW]->connection_count > 0;
    TLD_TRY(choose(job, is_any));
    TLD_TRY(pair_by_key(&job->pairing, by_given_name, ONE_A_SIDE, score_loosely));
    TLD_TRY(pair_numbered(job));
    TLD_TRY(pair_the_rest(job, has_graphs));
    for (int side = 0; !has_graphs && side < SIDES; side++)
        uncross_branches(job->parts[side]);
    return pair_auxiliaries(job, has_graphs);
}

static void pair_hosts(const struct job *job)
{
    const struct parts parts = job->parts[SIDE_BASE];
    for (const struct part *part = parts.at; part < parts.at + parts.count; part++) {
        if (part->partner && part->piece.kind == PIECE_HOST &&
            part->partner->piece.kind == PIECE_HOST) {
            job->match->layers[SIDE_BASE][part->id] = part->partner->id;
            job->match->layers[SIDE_NEW][part->partner->id] = part->id;
        }
    }
}

/* A guest is a part that was fused into a host. Finds those that are layers on the other side. */
static void place_guests(struct match *match, int side, struct parts parts)
{
    for (const struct part *part = parts.at; part < parts.at + parts.count; part++)
        if (part->piece.kind != PIECE_HOST && part->partner &&
            part->partner->piece.kind == PIECE_HOST)
            match->fused_into[!side][part->partner->id] = match->layers[side][part->id];
}

/* Whether a guest of a paired layer is missing from that layer's partner. */
static bool is_lone(const struct match *match, int side, const struct part *guest)
{
    const tld_id other = match->layers[side][counted_with(match, side, guest->id)];
    if (other == TLD_NONE ||
        (guest->partner && counted_with(match, !side, guest->partner->id) == other))
        return false;
    /* Without its name, the other layer may have taken in just the same. */
    return tld_workload_of(match->profiles[!side], other).naming != TLD_NAME_WITHHELD;
}

static tld_status list_lone_parts(struct match *match, int side, struct parts parts)
{
    for (const struct part *part = parts.at; part < parts.at + parts.count; part++) {
        const struct lone_part lone = {side, part->id, part->piece.name, part->piece.length};
        if (part->piece.kind != PIECE_HOST && is_lone(match, side, part) &&
            !TLD_APPEND(match->lone_parts, lone))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static tld_status match_by_parts(struct job *job)
{
    TLD_TRY(take_apart(job->match, job->networks, job->parts, &job->scratch));
    TLD_TRY(pair_parts(job));
    pair_hosts(job);
    for (int side = 0; side < SIDES; side++)
        place_guests(job->match, side, job->parts[side]);
    for (int side = 0; side < SIDES; side++)
        TLD_TRY(list_lone_parts(job->match, side, job->parts[side]));
    return TLD_OK;
}

/* Makes one part of each region, and of each layer too unless `only_regions`. */
static tld_status take_whole(struct job *job, int side, const struct traits *traits,
                             bool only_regions)
{
    const tld_network *network = job->networks[side];
    struct parts *parts = &job->parts[side];
    *parts = (struct parts){
        tld_arena_alloc(&job->scratch, only_regions ? network->region_count : network->layer_count,
                        sizeof *parts->at)};
    for (size_t i = 0; parts->at && i < network->layer_count; i++) {
        const tld_id id = network->layers[i];
        const tld_layer *layer = &job->match->profiles[side]->layers.at[id];
        if (layer->is_region || !only_regions)
            parts->at[parts->count++] =
                (struct part){id, layer, .name = traits[id].name, .traits = traits[id]};
    }
    return parts->at ? TLD_OK : TLD_E_MEMORY;
}

static tld_status match_literally(struct job *job, struct traits *const traits[SIDES],
                                  bool only_regions)
{
    for (int side = 0; side < SIDES; side++)
        TLD_TRY(take_whole(job, side, traits[side], only_regions));
    TLD_TRY(choose(job, is_any));
    TLD_TRY(pair_by_key(&job->pairing, by_name, ONE_A_SIDE, score_literally));
    TLD_TRY(pair_by_key(&job->pairing, by_place, EQUAL_NUMBERS, score_literally));
    TLD_TRY(pair_in_order(&job->pairing, score_literally));
    TLD_TRY(pair_by_key(&job->pairing, by_name, ANY_NUMBER, score_literally));
    pair_hosts(job);
    return TLD_OK;
}

/* A hash of a network's layers' names, in any order. */
static uint64_t all_names(const struct job *job, int side, const struct traits *traits)
{
    const tld_network *network = job->networks[side];
    uint64_t sum = 0;
    for (size_t i = 0; i < network->layer_count; i++)
        if (!job->match->profiles[side]->layers.at[network->layers[i]].is_region)
            sum += traits[network->layers[i]].name;
    return sum;
}

tld_status match_layers(struct match *match, struct traits *const traits[SIDES],
                        tld_id base_network)
{
    const tld_id new_network = match->networks[SIDE_BASE][base_network];
    struct job job = {match,
                      {&match->profiles[SIDE_BASE]->networks.at[base_network],
                       &match->profiles[SIDE_NEW]->networks.at[new_network]}};
    const bool names_differ = all_names(&job, SIDE_BASE, traits[SIDE_BASE]) !=
                              all_names(&job, SIDE_NEW, traits[SIDE_NEW]);
    tld_status status = match_literally(&job, traits, names_differ);
    if (status == TLD_OK && names_differ)
        status = match_by_parts(&job);
    tld_arena_free(&job.scratch);
    return status;
}
