/* Time by operator, and where the slowest inferences lose theirs. */
#include "fixture.h"
#include "profile/store.h"
#include "suites.h"
#include "tables/excess.h"
#include "tables/table.h"

#include <stdlib.h>

enum {
    LAYERS = 3
};

#define ABSENT UINT64_MAX

/* Some inferences that are alike. */
struct batch {
    unsigned count;
    uint64_t times[LAYERS];
    uint64_t overhead;
    uint64_t unattributed;
    uint64_t kernels[LAYERS]; /* if the first batch has any, the layers are on a GPU */
    bool unfinished;
};

static void add_inference(tld_profile *profile, const struct batch *batch)
{
    tld_span span = {.duration = batch->overhead + batch->unattributed, .thread = TLD_NONE};
    for (size_t i = 0; i < LAYERS; i++)
        span.duration += batch->times[i] == ABSENT ? 0 : batch->times[i];
    ASSERT_OK(tld_profile_add_inference(profile, &span, !batch->unfinished, &span.inference));
    for (span.layer = 0; span.layer < LAYERS; span.layer++) {
        if ((span.duration = batch->times[span.layer]) == ABSENT)
            continue;
        ASSERT_OK(tld_profile_add_span(profile, &span));
        if (batch->kernels[span.layer] > 0)
            ASSERT_OK(tld_profile_add_kernel_run(profile, "kernel", batch->kernels[span.layer]));
        span.start += span.duration;
    }
    span.layer = TLD_NONE;
    span.duration = batch->unattributed;
    ASSERT_OK(span.duration ? tld_profile_add_span(profile, &span) : TLD_OK);
}

/* Two layers of one operator, and one of none. */
static tld_profile *build(const struct batch *batches, uint64_t skip)
{
    static const char *const names[LAYERS] = {"Pad:0:0", "Pad:0:1", "mine"};
    tld_profile *profile = tld_profile_new();
    tld_id id;
    ASSERT_OK(tld_profile_add_network(profile, &id));
    for (size_t i = 0; i < LAYERS; i++)
        ASSERT_OK(tld_profile_add_layer(profile, 0, names[i],
                                        batches->kernels[0] ? "GpuAcc" : "CpuAcc", &id));
    for (; batches->count > 0; batches++)
        for (unsigned i = 0; i < batches->count; i++)
            add_inference(profile, batches);
    ASSERT_OK(tld_profile_finish(profile, skip));
    return profile;
}

static void describe_cell(bytes *to, tld_column_type type, tld_cell cell)
{
    if (!cell.present)
        bytes_printf(to, "- ");
    else if (type == TLD_COLUMN_TEXT)
        bytes_printf(to, "%s ", cell.text);
    else if (tld_is_real(type))
        bytes_printf(to, "%.0f%% ", cell.real);
    else
        bytes_printf(to, "%llu ", (unsigned long long)cell.number);
}

/* `expected` has all columns but the network. Frees the profile. */
static void assert_rows(const struct table *table, tld_profile *profile, bool brief,
                        const char *expected)
{
    const struct run run = {.profile = profile};
    struct rows rows;
    bytes found = {0};
    ASSERT_OK(rows_open(&rows, table, &(struct results){&run}, brief));
    for (size_t row = 0; row < rows.all.count; row++) {
        tld_cell cells[32] = {0};
        rows_fetch(&rows, row, cells);
        for (size_t i = 1; i < table->schema.column_count; i++)
            describe_cell(&found, table->schema.columns[i].type, cells[i]);
        bytes_printf(&found, "| ");
    }
    ck_assert_str_eq(bytes_text(&found), expected);
    ASSERT_OK(rows_close(&rows));
    bytes_free(&found);
    tld_profile_free(profile);
}

struct example {
    struct batch batches[5];
    const char *expected;
    uint64_t skip;
    bool brief;
};

/* operator, layers, median, total, share, macs, p95, median share */
static const struct example by_operator[] = {
    /* The median of the sums is 110, and the sum of the medians 20. */
    {{{1, {100, 10, 40}}, {1, {10, 100, 40}}, {1, {10, 10, 40}}},
     "Pad 2 110 240 67% - 110 73% | - 1 40 120 33% - 40 27% | "},
    /* One stall leads the totals, and not the medians. */
    {{{2, {30, 30, 20}}, {1, {30, 30, 780}}},
     "- 1 20 820 82% - 704 25% | Pad 2 60 180 18% - 60 75% | "},
    {{{2, {30, 30, 20}}, {1, {30, 30, 780}}},
     "Pad 2 60 180 75% - 60 75% | - 1 20 820 25% - 704 25% | ",
     .brief = true},
    {{{1, {900, 900, 900}}, {1, {30, 30, 20}}, {1, {500, 500, 500}, .unfinished = true}},
     "Pad 2 60 60 75% - 60 75% | - 1 20 20 25% - 20 25% | ",
     .skip = 1},
    {{{1, {5, 5, 900}, .kernels = {100, 200, 100}}},
     "Pad 2 300 300 75% - 300 75% | - 1 100 100 25% - 100 25% | "},
    /* A layer that ran once. */
    {{{1, {10, 10, 500}}, {99, {10, 10, ABSENT}}},
     "Pad 2 20 2000 80% - 20 100% | - 1 0 500 20% - 0 0% | "},
    /* Its time may be the unattributed, and so is not known. */
    {{{1, {10, 10, ABSENT}, .unattributed = 60}}, "Pad 2 20 20 25% - 20 25% | - 1 - - - - - - | "},
    {{{1, {10, 10, 10}, .unfinished = true}}, "Pad 2 - - - - - - | - 1 - - - - - - | "},
};

START_TEST(layers_add_up_by_operator)
{
    const struct example *example = &by_operator[_i];
    assert_rows(&operators_table, build(example->batches, example->skip), example->brief,
                example->expected);
}
END_TEST

START_TEST(macs_are_known_only_for_a_whole_operator)
{
    static const struct batch batches[2] = {{1, {30, 30, 20}}};
    tld_profile *profile = build(batches, 0);
    profile->layers.at[0].macs = 7;
    profile->layers.at[2].macs = 5;
    assert_rows(&operators_table, profile, false,
                "Pad 2 60 60 75% - 60 75% | - 1 20 20 25% 5 20 25% | ");
    profile = build(batches, 0);
    profile->layers.at[0].macs = profile->layers.at[1].macs = 7;
    assert_rows(&operators_table, profile, false,
                "Pad 2 60 60 75% 14 60 75% | - 1 20 20 25% - 20 25% | ");
}
END_TEST

/* index, layer, excess, share */
static const struct example tails[] = {
    {{{95, {500, 10, 10}, 7}, {5, {500, 100, 10}, 17}}, "2 Pad:0:1 90 90% | - overhead 10 10% | "},
    /* The 95th percentile is the median, so those that reach it are not all slow. */
    {{{99, {500, 10, 10}}, {1, {500, 100, 10}}}, "2 Pad:0:1 90 100% | - overhead 0 0% | "},
    /* More tie for slowest than the tail has room for. */
    {{{30, {10, 10, 10}}, {10, {10, 10, 50}}}, "3 mine 40 100% | - overhead 0 0% | "},
    /* The mean of two, in which the first layer gains what it loses. */
    {{{37, {10, 10, 10}}, {1, {15, 70, 10}}, {1, {5, 10, 190}}, {1, {20, 10, 10}}},
     "3 mine 90 75% | 2 Pad:0:1 30 25% | - overhead 0 0% | "},
    {{{2, {10, 10, 10}, 5, 5}, {1, {20, 10, 10}, 15, 25}},
     "- overhead and unattributed time 30 75% | 1 Pad:0:0 10 25% | "},
    /* The last layer waits for the first one's kernel. */
    {{{2, {5, 5, 300}, .kernels = {100, 100, 50}}, {1, {5, 5, 400}, .kernels = {180, 100, 50}}},
     "1 Pad:0:0 80 80% | - overhead and host time 20 20% | "},
    {{{1, {900, 10, 10}},
      {2, {10, 10, 10}},
      {1, {10, 10, 30}},
      {1, {10, 900, 10}, .unfinished = true}},
     "3 mine 20 100% | - overhead 0 0% | ",
     .skip = 1},
    {{{1, {10, 10, 10}}, {1, {90, 10, 10}}}, ""},
    {{{50, {10, 10, 10}}}, ""},
};

START_TEST(the_tail_is_beyond_the_medians)
{
    assert_rows(&tail_table, build(tails[_i].batches, tails[_i].skip), false, tails[_i].expected);
}
END_TEST

START_TEST(any_inference_has_its_excesses)
{
    static const struct batch batches[4] = {
        {3, {10, 10, 10}}, {1, {10, 25, 10}}, {1, {99, 10, 10}}};
    tld_profile *profile = build(batches, 0);
    excess_list excesses = {0};
    ASSERT_OK(find_excesses(profile, &(tld_id){3}, 1, &excesses));
    ck_assert_uint_eq(excesses.count, 2);
    ck_assert_uint_eq(excesses.at[0].layer, 1);
    ck_assert_uint_eq(excesses.at[0].time, 15);
    free(excesses.at);
    tld_profile_free(profile);
}
END_TEST

SUITE(breakdown)
{
    ADD_CASES(tests, layers_add_up_by_operator, by_operator);
    tcase_add_test(tests, macs_are_known_only_for_a_whole_operator);
    ADD_CASES(tests, the_tail_is_beyond_the_medians, tails);
    tcase_add_test(tests, any_inference_has_its_excesses);
}
