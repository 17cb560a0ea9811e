/* Matching a profile's network to a capture's, in the cases that no recording shows. */
#include "fixture.h"
#include "suites.h"

#include <string.h>

#include "import/details/details.h"
#include "profile/store.h"

enum {
    MOST_STEPS = 5,
    INFERENCES = 6,
    MILLISECOND = 1000000
};

/* In a profile, a layer's MACs are its GUID, so that they show where its details went. */
struct step {
    const char *name;
    tld_guid guid;
    const char *op_type;
};

/* How one side saw a run. */
struct view {
    bool is_profile;
    unsigned first, last; /* of the inferences; with a `last` of 0 it has none, and no names */
    unsigned lost;        /* one between them, or 0 */
    uint64_t epoch;
    double rate;    /* of its clock, less 1 */
    uint64_t extra; /* time in each layer, which makes it another run */
};

static tld_span seen(const struct view *view, uint64_t start, uint64_t duration)
{
    return (tld_span){view->epoch + start + (uint64_t)((double)start * view->rate),
                      duration + (uint64_t)((double)duration * view->rate), TLD_NO_GUID,
                      .thread = TLD_NONE};
}

/* Its kernel takes as many nanoseconds as the inference's number. */
static void add_inference(tld_profile *profile, const struct view *view, unsigned number)
{
    const uint64_t each = MILLISECOND + 37000 * number * number + view->extra;
    const uint64_t start = 1000ULL * MILLISECOND * number;
    const uint64_t margin = view->is_profile ? 500 : 0;
    tld_span span = seen(view, start - margin, each * profile->layers.count + 2 * margin);
    tld_id inference;
    ASSERT_OK(tld_profile_add_inference(profile, &span, true, &inference));
    for (tld_id layer = 0; layer < profile->layers.count; layer++) {
        span = seen(view, start + each * layer + margin, each - 2 * margin);
        span.inference = inference;
        span.layer = layer;
        ASSERT_OK(tld_profile_add_span(profile, &span));
        ASSERT_OK(view->is_profile ? tld_profile_add_kernel_run(profile, "gemm", number) : TLD_OK);
    }
}

static tld_profile *record(const struct step *steps, struct view view)
{
    tld_profile *profile = tld_profile_new();
    tld_id id;
    ASSERT_OK(tld_profile_add_network(profile, &id));
    for (const struct step *step = steps; step->name; step++) {
        const tld_layer_details details = {sizeof details, step->op_type,
                                           .output_shape = view.is_profile ? "1" : NULL,
                                           .macs = view.is_profile ? step->guid : 0};
        const tld_workload workload = {step->guid,
                                       .naming = view.last ? TLD_NAME_RECORDED : TLD_NAME_WITHHELD};
        ASSERT_OK(tld_profile_add_layer(profile, 0, step->name, "CpuAcc", &id));
        ASSERT_OK(tld_profile_describe_layer(profile, id, &details));
        ASSERT_OK(tld_set_workload(profile, id, workload));
    }
    for (unsigned number = 1; number <= view.last; number++)
        if (number >= view.first && number != view.lost)
            add_inference(profile, &view, number);
    return profile;
}

static struct error error;

static tld_status amend(void *source, tld_profile *capture)
{
    return add_details(capture, &(struct details_file){"profile", source}, 1, &(size_t){0}, &error);
}

/* Frees the source. */
static tld_status finish_with(tld_profile *capture, tld_profile *source)
{
    ASSERT_OK(tld_profile_finish(source, 0));
    const tld_status status = tld_finish_amended(capture, 0, amend, source);
    tld_profile_free(source);
    return status;
}

static const struct {
    struct view profile, capture;
    bool is_same_run;
} runs[] = {
    {{true, 1, INFERENCES}, {false, 1, INFERENCES, .epoch = 77777777777}, true},
    {{true, 1, INFERENCES, .epoch = 77777777777}, {false, 3, INFERENCES}, true},
    {{true, 1, INFERENCES}, {false, 2, INFERENCES - 1, .lost = 3}, true},
    {{true, 1, INFERENCES}, {false, 1, INFERENCES, .rate = 0.0005}, true},
    {{true, 1, INFERENCES}, {false, 4, 4}, true},
    {{true, 1, INFERENCES}, {false, 1, INFERENCES, .extra = 10000}, false},
    {{true, 1, INFERENCES, .extra = 10000}, {false, 1, INFERENCES}, false},
    {{true, 1, 1}, {false, 1, 1, .extra = 10000}, false},
    {{true, 1, INFERENCES - 1}, {false, 1, INFERENCES}, false},
};

START_TEST(kernel_times_join_only_their_own_inferences)
{
    static const struct step steps[] = {{"a", 1}, {"b", 2}, {0}};
    const struct view *view = &runs[_i].capture;
    tld_profile *capture = record(steps, *view);
    ASSERT_OK(finish_with(capture, record(steps, runs[_i].profile)));
    ck_assert_uint_eq(capture->untimed_kernels.count, runs[_i].is_same_run ? 0 : 2);
    ck_assert_uint_eq(capture->kernel_runs.count, runs[_i].is_same_run ? capture->spans.count : 0);
    for (size_t i = 0; i < capture->kernel_runs.count; i++) {
        const tld_kernel_run *run = tld_profile_kernel_run(capture, i);
        const uint64_t start = tld_profile_span(capture, run->span)->start - view->epoch;
        ck_assert_uint_eq(run->duration, start / 1000 / MILLISECOND);
    }
    tld_profile_free(capture);
}
END_TEST

static const struct {
    unsigned inferences; /* of the profile */
    struct step profile[MOST_STEPS], capture[MOST_STEPS];
    uint64_t partners[MOST_STEPS]; /* the profile's GUID for each layer of the capture */
    const char *refusal;
} networks[] = {
    /* Another order under the same GUIDs, and names that repeat. */
    {1, {{"a", 1}, {"b", 2}}, {{"b", 1}, {"a", 2}}, {2, 1}},
    {1, {{"x", 1}, {"y", 2}, {"x", 3}}, {{"y", 7}, {"x", 8}, {"x", 9}}, {2, 1, 3}},
    {1, {{"a", 1}, {"b", 2}}, {{"a", 1}, {"c", 2}}, .refusal = "only the profile has a layer b"},
    {1, {{"a", 1}}, {{"a", 1}, {"c", 2}}, .refusal = "only the capture has a layer c"},
    /* A concatenation that shares memory has no event. */
    {1, {{"a", 1}, {"b", 3}}, {{"a", 1}, {"c", 2, "Concat"}, {"b", 3}}, {1, 0, 3}},
    /* Details only: the same gaps, no gaps, two places, and a convolution left over. */
    {0, {{"", 10}, {"", 30}}, {{"a", 110}, {"b", 118}, {"c", 130}}, {10, 0, 30}},
    {0, {{"", 10}, {"", 12}}, {{"a", 110}, {"b", 118}, {"c", 130}}, {10, 0, 12}},
    {0, {{"", 10}, {"", 11}}, {{"a", 110}, {"b", 118}, {"c", 130}}, .refusal = "more than one"},
    {0,
     {{"", 10}},
     {{"a", 10}, {"b", 18, "Convolution2d"}, {"c", 26, "Convolution2d"}},
     .refusal = "no part"},
    {0, {{"", 10, "Convolution2d"}}, {{"a", 10, "Softmax"}}, .refusal = "no part"},
};

START_TEST(layers_pair_or_the_profile_is_refused)
{
    tld_profile *capture = record(networks[_i].capture, (struct view){false, 1, 1});
    const tld_status status = finish_with(
        capture, record(networks[_i].profile, (struct view){true, 1, networks[_i].inferences}));
    ck_assert_int_eq(status, networks[_i].refusal ? E_REFUSED : TLD_OK);
    ck_assert_msg(status == TLD_OK || strstr(error.message, networks[_i].refusal), "said %s",
                  error.message);
    for (size_t i = 0; i < capture->layers.count; i++)
        ck_assert_uint_eq(capture->layers.at[i].macs, networks[_i].partners[i]);
    tld_profile_free(capture);
}
END_TEST

SUITE(details)
{
    ADD_CASES(tests, kernel_times_join_only_their_own_inferences, runs);
    ADD_CASES(tests, layers_pair_or_the_profile_is_refused, networks);
}
