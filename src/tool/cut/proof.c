#include "cut/proof.h"

#include <inttypes.h>

#include "check/findings.h"
#include "profile/store.h"

static bool is_alike_so_far(const struct proof *proof)
{
    return !proof->difference.message[0];
}

/* Whether `check --strict` would fail the cut for this, but not its input. */
static bool is_new_fault(const struct proof *proof, const tld_problem *problem)
{
    const tld_rule rule = tld_rule_of(problem);
    return severity_in_check(problem) != TLD_NOTE && rule < TLD_RULE_COUNT &&
           proof->known->counts[rule] == 0;
}

static tld_status take_problem(void *user, const tld_problem *problem)
{
    struct proof *proof = user;
    if (is_alike_so_far(proof) && is_new_fault(proof, problem))
        (void)error_set(&proof->difference, "it has a problem that the input lacks (%s)",
                        problem->rule);
    return TLD_OK;
}

tld_status proof_start(struct proof *proof, const struct problem_log *known)
{
    *proof = (struct proof){known, tld_parser_new(), tld_profile_new()};
    if (!proof->parser || !proof->profile)
        return TLD_E_MEMORY;
    proof->profile->keeps = TLD_KEEP_DURATIONS;
    TLD_TRY(tld_profile_attach(proof->profile, proof->parser));
    TLD_TRY(tld_parser_on_problem(proof->parser, take_problem, proof));
    proof->audit = audit_new((tld_problem_sink){take_problem, proof}, proof->profile);
    return proof->audit ? audit_attach(proof->audit, proof->parser) : TLD_E_MEMORY;
}

/* Equal overheads mean that their spans add up to the same. */
static bool is_same(const tld_inference *a, const tld_inference *b)
{
    return b && a->span.start == b->span.start && a->span.duration == b->span.duration &&
           a->overhead == b->overhead && a->finished == b->finished && a->failed == b->failed &&
           a->asynchronous == b->asynchronous;
}

static void compare_inferences(struct proof *proof, const tld_profile *input,
                               struct inference_range range)
{
    const tld_inference *original;
    size_t next = 0;
    for (size_t i = 0; is_alike_so_far(proof) && (original = tld_profile_inference(input, i)); i++)
        if (range_holds(range, original->number) &&
            !is_same(original, tld_profile_inference(proof->profile, next++)))
            (void)error_set(&proof->difference,
                            "inference %" PRIu32 " of network %" PRIu32 " is judged otherwise",
                            original->number,
                            tld_profile_network(input, original->span.network)->number);
}

static size_t count_operators(const tld_profile *profile)
{
    size_t count = 0;
    const tld_layer *layer;
    for (size_t i = 0; (layer = tld_profile_layer(profile, i)); i++)
        count += layer->op_type != NULL;
    return count;
}

tld_status proof_finish(struct proof *proof, const tld_profile *input, struct inference_range range)
{
    TLD_TRY(tld_parser_finish(proof->parser));
    TLD_TRY(tld_profile_finish(proof->profile, 0));
    compare_inferences(proof, input, range);
    const size_t operators = count_operators(input);
    proof->lost_operators = operators - TLD_MIN(operators, count_operators(proof->profile));
    const tld_problem *problem;
    for (size_t i = 0; (problem = tld_profile_problem(proof->profile, i)); i++)
        TLD_TRY(take_problem(proof, problem));
    for (size_t i = 0; (problem = tld_profile_advice(proof->profile, i)); i++)
        TLD_TRY(take_problem(proof, problem));
    return TLD_OK;
}

void proof_free(struct proof *proof)
{
    tld_parser_free(proof->parser);
    audit_free(proof->audit);
    tld_profile_free(proof->profile);
}
