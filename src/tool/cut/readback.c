#include "cut/readback.h"

#include <inttypes.h>

#include "check/findings.h"
#include "profile/store.h"

static bool is_alike_so_far(const struct readback *readback)
{
    return !readback->difference.message[0];
}

/* Whether `check --strict` would fail the cut for this, but not its input. */
static bool is_new_fault(const struct readback *readback, const tld_problem *problem)
{
    const tld_rule rule = tld_rule_of(problem);
    return severity_in_check(problem) != TLD_NOTE && rule < TLD_RULE_COUNT &&
           readback->known->counts[rule] == 0;
}

static tld_status take_problem(void *user, const tld_problem *problem)
{
    struct readback *readback = user;
    if (is_alike_so_far(readback) && is_new_fault(readback, problem))
        (void)error_set(&readback->difference, "it has a problem that the input lacks (%s)",
                        problem->rule);
    return TLD_OK;
}

tld_status readback_start(struct readback *readback, const struct problem_log *known)
{
    *readback = (struct readback){known, tld_parser_new(), tld_profile_new()};
    if (!readback->parser || !readback->profile)
        return TLD_E_MEMORY;
    readback->profile->keeps = TLD_KEEP_DURATIONS;
    TLD_TRY(tld_profile_attach(readback->profile, readback->parser));
    TLD_TRY(tld_parser_on_problem(readback->parser, take_problem, readback));
    readback->audit = audit_new((tld_problem_sink){take_problem, readback}, readback->profile);
    return readback->audit ? audit_attach(readback->audit, readback->parser) : TLD_E_MEMORY;
}

/* Equal overheads mean that their spans add up to the same. */
static bool is_same(const tld_inference *a, const tld_inference *b)
{
    return b && a->span.start == b->span.start && a->span.duration == b->span.duration &&
           a->overhead == b->overhead && a->finished == b->finished && a->failed == b->failed &&
           a->asynchronous == b->asynchronous;
}

static void compare_inferences(struct readback *readback, const tld_profile *input,
                               struct inference_range range)
{
    const tld_inference *original;
    size_t next = 0;
    for (size_t i = 0; is_alike_so_far(readback) && (original = tld_profile_inference(input, i));
         i++)
        if (range_holds(range, original->number) &&
            !is_same(original, tld_profile_inference(readback->profile, next++)))
            (void)error_set(&readback->difference,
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

tld_status readback_finish(struct readback *readback, const tld_profile *input,
                           struct inference_range range)
{
    TLD_TRY(tld_parser_finish(readback->parser));
    TLD_TRY(tld_profile_finish(readback->profile, 0));
    compare_inferences(readback, input, range);
    const size_t operators = count_operators(input);
    readback->lost_operators = operators - TLD_MIN(operators, count_operators(readback->profile));
    const tld_problem *problem;
    for (size_t i = 0; (problem = tld_profile_problem(readback->profile, i)); i++)
        TLD_TRY(take_problem(readback, problem));
    for (size_t i = 0; (problem = tld_profile_advice(readback->profile, i)); i++)
        TLD_TRY(take_problem(readback, problem));
    return TLD_OK;
}

void readback_free(struct readback *readback)
{
    tld_parser_free(readback->parser);
    audit_free(readback->audit);
    tld_profile_free(readback->profile);
}
