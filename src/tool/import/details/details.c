#include "import/details/details.h"

#include <stdlib.h>

#include "import/details/transfer.h"

/* In steps of a layer or a span: a few seconds, and many times what the longest captures take. */
#define MOST_EFFORT 400000000
#define EFFORT_OF_A_TRIAL 2000

/* A network of one of the files. */
struct source {
    struct chain chain;
    size_t file;
    bool is_used;
};

struct match {
    enum likeness likeness;
    size_t source;
    size_t target;
};

/* A network of the capture. One run may have timed the kernels, and another printed the shapes. */
struct target {
    struct chain chain;
    const struct match *shapes;
    const struct match *kernels;
};

struct matcher {
    tld_profile *profile;
    const struct details_file *files;
    struct span_index *indexes; /* for each file, and then for the capture */
    size_t file_count;
    TLD_ARRAY(struct source) sources;
    TLD_ARRAY(struct target) targets;
    TLD_ARRAY(struct match) matches;
    int64_t effort;
};

static tld_status list_sources(struct matcher *matcher, size_t file)
{
    const tld_profile *profile = matcher->files[file].profile;
    for (size_t i = 0; i < profile->networks.count; i++) {
        if (!TLD_APPEND(matcher->sources, (struct source){.file = file}))
            return TLD_E_MEMORY;
        TLD_TRY(chain_open(&matcher->sources.at[matcher->sources.count - 1].chain, profile,
                           &profile->networks.at[i], matcher->profile->seed));
    }
    return span_index_open(&matcher->indexes[file], profile);
}

static tld_status list_targets(struct matcher *matcher)
{
    const tld_profile *profile = matcher->profile;
    for (size_t i = 0; i < profile->networks.count; i++) {
        if (i == profile->region_group)
            continue;
        if (!TLD_APPEND(matcher->targets, (struct target){0}))
            return TLD_E_MEMORY;
        TLD_TRY(chain_open(&matcher->targets.at[matcher->targets.count - 1].chain, profile,
                           &profile->networks.at[i], profile->seed));
    }
    return span_index_open(&matcher->indexes[matcher->file_count], profile);
}

static tld_status pair(struct matcher *matcher, const struct match *match, struct pairing *pairing)
{
    return pair_chains(pairing, &matcher->sources.at[match->source].chain,
                       &matcher->targets.at[match->target].chain, &matcher->effort);
}

static struct clocks clocks_of(struct matcher *matcher, const struct match *match,
                               const struct pairing *pairing)
{
    return (struct clocks){pairing, &matcher->indexes[matcher->sources.at[match->source].file],
                           &matcher->indexes[matcher->file_count], &matcher->effort};
}

/* Keeps the match if it is one. Leaves `pairing` without its partners. */
static tld_status try_match(struct matcher *matcher, struct match match, struct pairing *pairing)
{
    bool is_same_run = false;
    matcher->effort -= EFFORT_OF_A_TRIAL;
    tld_status status = pair(matcher, &match, pairing);
    if (status == TLD_OK && pairing->likeness != DIFFERENT) {
        const struct clocks clocks = clocks_of(matcher, &match, pairing);
        status = compare_clocks(&clocks, &is_same_run);
    }
    free(pairing->partners);
    pairing->partners = NULL;
    match.likeness = is_same_run ? SAME_RUN : pairing->likeness;
    if (status != TLD_OK || match.likeness == DIFFERENT)
        return status;
    return TLD_APPEND(matcher->matches, match) ? TLD_OK : TLD_E_MEMORY;
}

/* `nearest` is the pairing that got furthest, if there was any to try. */
static tld_status refuse(const struct matcher *matcher, const char *name,
                         const struct pairing *nearest, struct error *error)
{
    if (matcher->targets.count == 0)
        return error_set(error, "%s: the capture has no network to give these details to", name);
    if (!nearest->target)
        return error_set(error,
                         "%s: describes no layer: it has no timed workloads, as after asynchronous "
                         "execution, and no Graph of network details",
                         name);
    if (matcher->targets.count == 1)
        return error_set(error, "%s: does not describe the capture's network: %s", name,
                         nearest->difference);
    return error_set(
        error, "%s: describes none of the capture's %zu networks; as for network %u, %s", name,
        matcher->targets.count, (unsigned)nearest->target->network->number, nearest->difference);
}

static tld_status match_file(struct matcher *matcher, size_t file, struct error *error)
{
    const char *name = matcher->files[file].name;
    const size_t earlier = matcher->matches.count;
    struct match match = {.source = matcher->sources.count};
    struct pairing nearest = {0};
    TLD_TRY(list_sources(matcher, file));
    for (; match.source < matcher->sources.count; match.source++) {
        if (matcher->sources.at[match.source].chain.links.count == 0)
            continue;
        for (match.target = 0; match.target < matcher->targets.count; match.target++) {
            struct pairing pairing;
            TLD_TRY(try_match(matcher, match, &pairing));
            if (matcher->effort < 0)
                return error_set(
                    error,
                    "%s: matching it to the capture passes the limit of %d steps; give "
                    "a profile of fewer networks or inferences",
                    name, MOST_EFFORT);
            if (!nearest.target || pairing.paired > nearest.paired)
                nearest = pairing;
        }
    }
    return matcher->matches.count > earlier ? TLD_OK : refuse(matcher, name, &nearest, error);
}

static int compare_matches(const void *left, const void *right)
{
    const struct match *a = left;
    const struct match *b = right;
    if (a->likeness != b->likeness)
        return TLD_ORDER(a->likeness, b->likeness);
    return a->source != b->source ? TLD_ORDER(a->source, b->source)
                                  : TLD_ORDER(a->target, b->target);
}

/* The rounds in which networks get their sources, each from the closest match. */
enum round {
    ONE_TO_ONE,
    SPARE_SOURCES, /* which may add what a network's first lacks */
    SPARE_TARGETS, /* as for a model that is loaded twice */
    ROUNDS
};

static void offer(const struct matcher *matcher, const struct match *match, enum round round)
{
    struct source *source = &matcher->sources.at[match->source];
    struct target *target = &matcher->targets.at[match->target];
    if ((source->is_used && round != SPARE_TARGETS) ||
        ((target->shapes || target->kernels) && round != SPARE_SOURCES))
        return;
    if (!target->shapes && source->chain.has_shapes)
        target->shapes = match;
    if (!target->kernels && chain_is_timed(&source->chain))
        target->kernels = match;
    source->is_used |= target->shapes == match || target->kernels == match;
}

static const char *file_of(const struct matcher *matcher, const struct match *match)
{
    return matcher->files[matcher->sources.at[match->source].file].name;
}

static tld_status note_doubts(const struct matcher *matcher, const struct match *match,
                              const struct pairing *pairing)
{
    const tld_problem_sink sink = tld_advice_sink_of(matcher->profile);
    const bool is_timed = chain_is_timed(pairing->source);
    const unsigned number = pairing->target->network->number;
    if (match->likeness == SAME_RUN)
        return TLD_OK;
    if (match->likeness == SAME_GUIDS && !is_timed)
        return tld_report(&sink, TLD_RULE_MISSING_DETAILS, TLD_NO_OFFSET,
                          "network %u: %.200s has no kernels, and no times to show that it is of "
                          "this run; its details hold only if the model is the same",
                          number, file_of(matcher, match));
    return tld_report(&sink, TLD_RULE_OTHER_RUN, TLD_NO_OFFSET,
                      "network %u: %.200s is taken for another run, since its %s are not the "
                      "capture's; its details hold only if the model is the same%s",
                      number, file_of(matcher, match), is_timed ? "times" : "GUIDs",
                      pairing->source->profile->kernel_runs.count > 0
                          ? ", and its kernels' times are left out"
                          : "");
}

static tld_status transfer(struct matcher *matcher, const struct match *match,
                           const struct pairing *pairing, bool with_kernels)
{
    TLD_TRY(transfer_facts(pairing, matcher->profile));
    if (with_kernels)
        TLD_TRY(match->likeness == SAME_RUN
                    ? transfer_kernel_runs(clocks_of(matcher, match, pairing), matcher->profile)
                    : transfer_kernel_names(pairing, matcher->profile));
    return note_doubts(matcher, match, pairing);
}

static tld_status apply(struct matcher *matcher, const struct match *match, bool with_kernels)
{
    struct pairing pairing;
    tld_status status = pair(matcher, match, &pairing);
    if (status == TLD_OK)
        status = transfer(matcher, match, &pairing, with_kernels);
    free(pairing.partners);
    return status;
}

static tld_status note_missing(const struct matcher *matcher, const struct target *target)
{
    const tld_problem_sink sink = tld_advice_sink_of(matcher->profile);
    const unsigned number = target->chain.network->number;
    if (target->shapes || target->chain.has_shapes)
        return TLD_OK;
    if (!target->kernels)
        return tld_report(&sink, TLD_RULE_MISSING_DETAILS, TLD_NO_OFFSET,
                          "network %u: no profile that was given describes it; --details can be "
                          "given once for each network",
                          number);
    return tld_report(&sink, TLD_RULE_MISSING_DETAILS, TLD_NO_OFFSET,
                      "network %u: %.200s has no shapes; for them, set the details method to "
                      "DetailsWithEvents, or give ExecuteNetwork --output-network-details",
                      number, file_of(matcher, target->kernels));
}

static tld_status apply_all(struct matcher *matcher)
{
    const bool lacks_kernels = matcher->profile->kernel_runs.count == 0;
    matcher->effort = INT64_MAX; /* all that follows has been done once, within the limit */
    for (size_t i = 0; i < matcher->targets.count; i++) {
        const struct target *target = &matcher->targets.at[i];
        if (target->shapes && target->shapes != target->kernels)
            TLD_TRY(apply(matcher, target->shapes, false));
        if (target->kernels)
            TLD_TRY(apply(matcher, target->kernels, lacks_kernels));
        TLD_TRY(note_missing(matcher, target));
    }
    return sort_kernel_runs(matcher->profile);
}

static tld_status match_and_apply(struct matcher *matcher, size_t *file, struct error *error)
{
    TLD_TRY(list_targets(matcher));
    for (*file = 0; *file < matcher->file_count; ++*file)
        TLD_TRY(match_file(matcher, *file, error));
    if (matcher->matches.count == 0)
        return TLD_OK;
    qsort(matcher->matches.at, matcher->matches.count, sizeof(struct match), compare_matches);
    for (enum round round = ONE_TO_ONE; round < ROUNDS; round++)
        for (size_t i = 0; i < matcher->matches.count; i++)
            offer(matcher, &matcher->matches.at[i], round);
    return apply_all(matcher);
}

tld_status add_details(tld_profile *target, const struct details_file *files, size_t count,
                       size_t *refused, struct error *error)
{
    struct matcher matcher = {target, files, calloc(count + 1, sizeof(struct span_index)), count,
                              .effort = MOST_EFFORT};
    if (!matcher.indexes)
        return TLD_E_MEMORY;
    const tld_status status = match_and_apply(&matcher, refused, error);
    for (size_t i = 0; i <= count; i++)
        span_index_free(&matcher.indexes[i]);
    for (size_t i = 0; i < matcher.sources.count; i++)
        chain_free(&matcher.sources.at[i].chain);
    for (size_t i = 0; i < matcher.targets.count; i++)
        chain_free(&matcher.targets.at[i].chain);
    free(matcher.indexes);
    free(matcher.sources.at);
    free(matcher.targets.at);
    free(matcher.matches.at);
    return status;
}
