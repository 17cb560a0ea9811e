/* The HTML report of profiles that no capture holds. */
#include "export/exports.h"
#include "suites.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_BYTES = 3000000,
    LAYERS = 1100,
    RUNS = 500
};

static char page[MOST_BYTES];

static tld_status keep(void *user, const void *data, size_t size)
{
    size_t *used = user;
    if (size >= MOST_BYTES - *used)
        return TLD_E_WRITE;
    memcpy(page + *used, data, size);
    *used += size;
    page[*used] = '\0';
    return TLD_OK;
}

/* Fills `page`, failing if it is too small, and frees the profile. */
static void print(tld_profile *profile)
{
    static tld_writer out;
    static size_t used;
    used = 0;
    tld_writer_init(&out, keep, &used);
    ASSERT_OK(tld_profile_finish(profile, 0));
    const struct run run = {&(struct capture){"made up"}, .profile = profile};
    ASSERT_OK(write_html(&out, &(struct results){&run}));
    ASSERT_OK(tld_writer_flush(&out));
    tld_profile_free(profile);
}

/* Escaping makes it six times as long again. */
static const char *long_name(unsigned number)
{
    static char name[300];
    memset(name, '"', sizeof name);
    (void)snprintf(name + sizeof name - 16, 16, "%u", number);
    return name;
}

static void add_crowded_network(tld_profile *profile)
{
    const uint64_t hour = UINT64_C(3600000000000);
    tld_span span = {.guid = TLD_NO_GUID, .thread = TLD_NONE};
    tld_id layers[LAYERS];
    ASSERT_OK(tld_profile_add_network(profile, &span.network));
    for (unsigned i = 0; i < LAYERS; i++) {
        const char *name = long_name(i);
        const tld_layer_details details = {sizeof details, name, name, name,      name,
                                           name,           name, name, UINT32_MAX};
        ASSERT_OK(tld_profile_add_layer(profile, span.network, name, name, &layers[i]));
        ASSERT_OK(tld_profile_describe_layer(profile, layers[i], &details));
    }
    for (unsigned run = 0; run < RUNS; run++) {
        span.duration = hour * (RUNS + run % 3);
        ASSERT_OK(tld_profile_add_inference(profile, &span, true, &span.inference));
        for (unsigned i = 0; run < 3 && i < LAYERS; i++) {
            span.layer = layers[i];
            ASSERT_OK(tld_profile_add_thread(profile, i % 8, &span.thread));
            ASSERT_OK(tld_profile_add_span(profile, &span));
            ASSERT_OK(tld_profile_add_kernel_run(profile, long_name(i), hour));
        }
    }
}

static void add_wild_counter(tld_profile *profile)
{
    tld_id series;
    ASSERT_OK(tld_profile_add_series(profile, long_name(0), long_name(0), false, &series));
    for (uint64_t i = 0; i < RUNS; i++)
        ASSERT_OK(tld_profile_add_point(profile, series,
                                        (tld_point){UINT64_MAX / RUNS * i, UINT64_MAX * (i % 2)}));
}

static const struct {
    unsigned networks;
    const char *remark;
} crowds[] = {{1, "Left out: 100 of 1100 layers"}, {8, "Left out: 2 of 8 networks"}};

START_TEST(a_crowded_page_stays_under_3_mb_and_says_what_it_lacks)
{
    tld_profile *profile = tld_profile_new();
    for (unsigned i = 0; i < crowds[_i].networks; i++)
        add_crowded_network(profile);
    for (unsigned i = 0; i < 20; i++)
        add_wild_counter(profile);
    print(profile);
    ck_assert_ptr_nonnull(strstr(page, crowds[_i].remark));
    ck_assert_ptr_nonnull(strstr(page, "Left out: 1060 of 1100 kernels"));
    ck_assert_ptr_nonnull(strstr(page, "Left out: 8 of 20 counters"));
    ck_assert_ptr_nonnull(strstr(page, "Left out: 274 of 1100 spans"));
}
END_TEST

START_TEST(a_region_is_indented_under_its_parent)
{
    tld_profile *profile = tld_profile_new();
    tld_id group;
    tld_id outer;
    tld_id inner;
    ASSERT_OK(tld_profile_add_region_group(profile, &group));
    ASSERT_OK(tld_profile_add_region(profile, group, TLD_NONE, "frame", &outer));
    ASSERT_OK(tld_profile_add_region(profile, group, outer, "resize", &inner));
    print(profile);
    const char *parent = strstr(page, "class=name><b>frame<");
    ck_assert_ptr_nonnull(parent);
    ck_assert_ptr_nonnull(strstr(parent, "--depth:1><b>resize<"));
}
END_TEST

SUITE(html)
{
    ADD_CASES(tests, a_crowded_page_stays_under_3_mb_and_says_what_it_lacks, crowds);
    tcase_add_test(tests, a_region_is_indented_under_its_parent);
}
