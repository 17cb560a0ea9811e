/* The profile through its public interface, against values worked by hand. */
#include "fixture.h"
#include "suites.h"

#include <stdio.h>
#include <string.h>

/* A profile with one network, to which the helpers below add. */
static tld_profile *profile;
static tld_id network;

static void set_up(void)
{
    profile = tld_profile_new();
    ASSERT_OK(tld_profile_add_network(profile, &network));
}

static void tear_down(void)
{
    tld_profile_free(profile);
}

static tld_id add_layer(const char *name, const char *backend)
{
    tld_id id;
    ASSERT_OK(tld_profile_add_layer(profile, network, name, backend, &id));
    return id;
}

static tld_id add_region(tld_id parent, const char *name)
{
    tld_id id;
    ASSERT_OK(tld_profile_add_region(profile, network, parent, name, &id));
    return id;
}

static tld_span span_of(tld_id inference, tld_id layer, uint64_t start, uint64_t duration)
{
    return (tld_span){start, duration, TLD_NO_GUID, network, inference, layer, TLD_NONE};
}

static tld_id add_inference(uint64_t start, uint64_t duration, bool finished)
{
    const tld_span span = span_of(TLD_NONE, TLD_NONE, start, duration);
    tld_id id;
    ASSERT_OK(tld_profile_add_inference(profile, &span, finished, &id));
    return id;
}

static void add_span(tld_id inference, tld_id layer, uint64_t start, uint64_t duration)
{
    const tld_span span = span_of(inference, layer, start, duration);
    ASSERT_OK(tld_profile_add_span(profile, &span));
}

static void assert_stats(const tld_stats *actual, tld_stats expected)
{
#define ASSERT_FIELD(field) ck_assert_uint_eq(actual->field, expected.field)
    ASSERT_FIELD(count);
    ASSERT_FIELD(total);
    ASSERT_FIELD(min);
    ASSERT_FIELD(median);
    ASSERT_FIELD(mean);
    ASSERT_FIELD(p95);
    ASSERT_FIELD(max);
    ASSERT_FIELD(stddev);
}

static const struct {
    uint64_t durations[8];
    tld_stats stats; /* count, total, min, median, mean, p95, max, stddev */
} samples[] = {
    {{0}, {0}},
    {{7}, {1, 7, 7, 7, 7, 7, 7, 0}},
    {{300, 100}, {2, 400, 100, 200, 200, 290, 300, 141}},
    {{5, 5, 5, 5}, {4, 20, 5, 5, 5, 5, 5, 0}},
    {{50, 10, 40, 20, 30}, {5, 150, 10, 30, 30, 48, 50, 16}},
    {{900, 400, 200, 500, 400, 700, 400, 500}, {8, 4000, 200, 450, 500, 830, 900, 214}},
};

START_TEST(statistics_match_those_worked_by_hand)
{
    const tld_id layer = add_layer("conv", NULL);
    for (size_t i = 0; i < samples[_i].stats.count; i++) {
        const uint64_t duration = samples[_i].durations[i];
        add_span(add_inference(1000 * i, duration, true), layer, 1000 * i, duration);
    }
    ASSERT_OK(tld_profile_finish(profile, 0));
    assert_stats(&tld_profile_layer(profile, layer)->time, samples[_i].stats);
    assert_stats(&tld_profile_network(profile, network)->latency, samples[_i].stats);
}
END_TEST

/* 0 to 1000 in a scrambled order: the variance is 1001 * 1002 / 12, or 289.1 squared. */
START_TEST(quantiles_are_exact_in_any_order)
{
    const tld_id layer = add_layer("conv", NULL);
    for (uint64_t i = 0; i <= 1000; i++)
        add_span(TLD_NONE, layer, 0, i * 367 % 1001);
    ASSERT_OK(tld_profile_finish(profile, 0));
    assert_stats(&tld_profile_layer(profile, layer)->time,
                 (tld_stats){1001, 500500, 0, 500, 500, 950, 1000, 289});
}
END_TEST

START_TEST(inference_time_is_all_accounted_for)
{
    const tld_id layer = add_layer("conv", "CpuAcc");
    const tld_id warm_up = add_inference(0, 900, true);
    const tld_id inference = add_inference(1000, 100, true);
    add_inference(2000, 50, false);
    add_span(warm_up, layer, 0, 800);
    add_span(inference, layer, 1005, 60);
    add_span(inference, TLD_NONE, 1070, 20);
    ASSERT_OK(tld_profile_add_unfinished(profile, network));
    ASSERT_OK(tld_profile_explain_unattributed(profile, network, "first"));
    ASSERT_OK(tld_profile_explain_unattributed(profile, network, "second"));
    ASSERT_OK(tld_profile_finish(profile, 1));

    const tld_network *result = tld_profile_network(profile, network);
    ck_assert_uint_eq(result->inference_count, 3);
    ck_assert_uint_eq(result->latency.total, 100);
    ck_assert_uint_eq(result->overhead, 20);
    ck_assert_uint_eq(result->unattributed, 20);
    ck_assert_str_eq(result->unattributed_reason, "first");
    ck_assert(result->unfinished == 1 && result->unfinished_spans == 1);
    ck_assert(tld_profile_inference(profile, warm_up)->skipped);
    ck_assert_double_eq(tld_profile_layer(profile, layer)->share, 75);
    ck_assert_uint_eq(tld_profile_backend(profile, 0)->total, 60);
    ck_assert_str_eq(tld_profile_advice(profile, 0)->rule, "unattributed-time");
    ck_assert_ptr_null(tld_profile_advice(profile, 1));
}
END_TEST

START_TEST(labels_tell_layers_apart)
{
    static const char *const names[] = {"dup", "conv", "dup", "<Unnamed>"};
    static const char *const labels[] = {"dup #1", "conv", "dup #3", "<Unnamed> #4"};
    for (size_t i = 0; i < COUNT(names); i++)
        add_layer(names[i], NULL);
    ASSERT_OK(tld_profile_finish(profile, 0));
    for (size_t i = 0; i < COUNT(names); i++) {
        ck_assert_str_eq(tld_profile_layer(profile, i)->name, names[i]);
        ck_assert_str_eq(tld_profile_layer(profile, i)->label, labels[i]);
    }
}
END_TEST

START_TEST(regions_and_threads_are_made_once)
{
    const tld_id frame = add_region(TLD_NONE, "frame");
    const tld_id copy = add_region(frame, "copy");
    ck_assert_uint_eq(add_region(frame, "copy"), copy);
    ck_assert_uint_ne(add_region(TLD_NONE, "copy"), copy);

    tld_id ids[3];
    ASSERT_OK(tld_profile_add_thread(profile, UINT64_MAX, &ids[0]));
    ASSERT_OK(tld_profile_add_thread(profile, 0, &ids[1]));
    ASSERT_OK(tld_profile_add_thread(profile, UINT64_MAX, &ids[2]));
    ck_assert(ids[0] == ids[2] && ids[0] != ids[1]);
}
END_TEST

START_TEST(region_group_takes_no_network_number)
{
    tld_id group;
    tld_id second;
    ASSERT_OK(tld_profile_add_region_group(profile, &group));
    ASSERT_OK(tld_profile_add_network(profile, &second));
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_uint_eq(tld_profile_network(profile, group)->number, 0);
    ck_assert_uint_eq(tld_profile_network(profile, second)->number, 2);
}
END_TEST

START_TEST(kernels_rank_gpu_layers)
{
    const tld_id conv = add_layer("conv", "GpuAcc");
    const tld_id relu = add_layer("relu", "GpuAcc");
    add_span(TLD_NONE, conv, 0, 1);
    ASSERT_OK(tld_profile_add_kernel_run(profile, "gemm", 60));
    ASSERT_OK(tld_profile_add_kernel_run(profile, "fill", 15));
    add_span(TLD_NONE, relu, 1, 99);
    ASSERT_OK(tld_profile_add_kernel_run(profile, "fill", 25));
    ASSERT_OK(tld_profile_finish(profile, 0));

    ck_assert(tld_profile_network(profile, network)->by_kernel_time);
    assert_stats(&tld_profile_layer(profile, conv)->kernel_time,
                 (tld_stats){1, 75, 75, 75, 75, 75, 75, 0});
    ck_assert_double_eq(tld_profile_layer(profile, conv)->share, 75);
    const tld_total *fill = tld_profile_kernel(profile, 1);
    ck_assert(fill->count == 2 && fill->total == 40 && fill->share == 40);
    const tld_kernel_run *last = tld_profile_kernel_run(profile, 2);
    ck_assert(last->span == 1 && last->kernel == 1 && last->duration == 25);
    ck_assert_ptr_null(tld_profile_kernel_run(profile, 3));
}
END_TEST

START_TEST(a_span_leads_to_its_thread)
{
    tld_span span = span_of(TLD_NONE, add_layer("conv", NULL), 0, 1);
    ASSERT_OK(tld_profile_add_thread(profile, 4711, &span.thread));
    ASSERT_OK(tld_profile_add_span(profile, &span));
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_uint_eq(tld_profile_thread(profile, tld_profile_span(profile, 0)->thread)->id, 4711);
    ck_assert_ptr_null(tld_profile_thread(profile, TLD_NONE));
}
END_TEST

START_TEST(series_with_a_still_clock_is_not_timed)
{
    tld_id moving;
    tld_id still;
    ASSERT_OK(tld_profile_add_series(profile, "runs", NULL, true, &moving));
    ASSERT_OK(tld_profile_add_series(profile, "reads", "bytes", true, &still));
    for (uint64_t i = 1; i <= 3; i++) {
        ASSERT_OK(tld_profile_add_point(profile, moving, (tld_point){i, 10 * i}));
        ASSERT_OK(tld_profile_add_point(profile, still, (tld_point){500, i}));
    }
    ASSERT_OK(tld_profile_finish(profile, 0));
    const tld_series *series = tld_profile_series(profile, moving);
    ck_assert(series->is_timed && series->total == 60 && series->min == 10 && series->max == 30);
    ck_assert(!tld_profile_series(profile, still)->is_timed);
}
END_TEST

#define ASSERT_INVALID(call) ck_assert_int_eq(call, TLD_E_INVALID)

START_TEST(builder_refuses_what_it_has_not_given_out)
{
    const tld_id foreign_layer = add_layer("conv", NULL);
    const tld_id foreign_inference = add_inference(0, 1, true);
    ASSERT_OK(tld_profile_add_network(profile, &network));
    const tld_id layer = add_layer("relu", NULL);
    const tld_span spans[] = {
        span_of(TLD_NONE, foreign_layer, 0, 1),
        span_of(foreign_inference, layer, 0, 1),
        span_of(TLD_NONE, 9, 0, 1),
        span_of(9, layer, 0, 1),
        span_of(TLD_NONE, layer, UINT64_MAX, 1),
        {0, 1, TLD_NO_GUID, network, TLD_NONE, layer, .thread = 9},
    };
    for (size_t i = 0; i < COUNT(spans); i++)
        ASSERT_INVALID(tld_profile_add_span(profile, &spans[i]));

    tld_id id;
    ASSERT_INVALID(tld_profile_add_layer(profile, 9, "conv", NULL, &id));
    ASSERT_INVALID(tld_profile_add_region(profile, network, foreign_layer, "copy", &id));
    ASSERT_INVALID(tld_profile_connect(profile, foreign_layer, layer));
    ASSERT_INVALID(tld_profile_add_kernel_run(profile, "gemm", 1));
    ASSERT_INVALID(tld_profile_add_unfinished(profile, 9));
    ASSERT_INVALID(tld_profile_add_point(profile, 0, (tld_point){0}));
}
END_TEST

START_TEST(finishing_ends_building_and_starts_reading)
{
    tld_id id;
    ck_assert_ptr_null(tld_profile_network(profile, network));
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_ptr_nonnull(tld_profile_network(profile, network));
    ck_assert_ptr_null(tld_profile_network(profile, network + 1));
    ASSERT_INVALID(tld_profile_add_network(profile, &id));
    ASSERT_INVALID(tld_profile_finish(profile, 0));
}
END_TEST

START_TEST(profile_holds_one_stream)
{
    tld_parser *parser = tld_parser_new();
    bytes first = read_capture("armnn-20.08/tiny", ".bin");
    bytes second = read_capture("armnn-21.08/tiny", ".bin");
    bytes_add(&first, second.data, second.size);
    ASSERT_OK(tld_profile_attach(profile, parser));
    ASSERT_INVALID(tld_profile_attach(profile, parser));
    ASSERT_INVALID(feed_in_steps(parser, &first, first.size));
    bytes_free(&first);
    bytes_free(&second);
    tld_parser_free(parser);
}
END_TEST

static size_t count_between(const char *from, const char *to, char wanted)
{
    size_t count = 0;
    for (; from < to; from++)
        count += *from == wanted;
    return count;
}

/* A layer's place in a list of JSON strings. */
static size_t place_in(const char *list, const tld_layer *layer)
{
    char quoted[64];
    (void)snprintf(quoted, sizeof quoted, "\"%s\"", layer->name);
    const char *found = strstr(list, quoted);
    ck_assert_ptr_nonnull(found);
    return count_between(list, found, ',');
}

/* One network each, whose layers have plain names that do not repeat. */
static const char *const recordings[] = {
    "armnn-20.02/convnet", "armnn-20.02/directory-last",    "armnn-20.05/convnet",
    "armnn-20.08/convnet", "armnn-20.08/activated-late",    "armnn-20.08/toggled",
    "armnn-21.08/convnet", "armnn-20.08/directories-twice",
};

START_TEST(connections_are_those_that_the_program_built)
{
    tld_parser *parser = tld_parser_new();
    ASSERT_OK(tld_profile_attach(profile, parser));
    consume(parser, read_capture(recordings[_i], ".bin"));
    ASSERT_OK(tld_profile_finish(profile, 0));

    bytes truth = read_capture(recordings[_i], ".truth.json");
    const char *layers = strstr(truth.data, "\"layers\"");
    const char *pairs = strstr(truth.data, "[[") + 1;
    const tld_network *read = tld_profile_network(profile, network + 1);
    ck_assert_uint_eq(read->connection_count, count_between(pairs, truth.data + truth.size, '['));
    for (size_t i = 0; i < read->connection_count; i++) {
        char pair[64];
        (void)snprintf(pair, sizeof pair, "[%zu, %zu]",
                       place_in(layers, tld_profile_layer(profile, read->connections[i].from)),
                       place_in(layers, tld_profile_layer(profile, read->connections[i].to)));
        ck_assert_msg(strstr(pairs, pair), "%s has no connection %s", recordings[_i], pair);
    }
    bytes_free(&truth);
}
END_TEST

SUITE(profile)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    ADD_CASES(tests, statistics_match_those_worked_by_hand, samples);
    tcase_add_test(tests, quantiles_are_exact_in_any_order);
    tcase_add_test(tests, inference_time_is_all_accounted_for);
    tcase_add_test(tests, labels_tell_layers_apart);
    tcase_add_test(tests, regions_and_threads_are_made_once);
    tcase_add_test(tests, region_group_takes_no_network_number);
    tcase_add_test(tests, kernels_rank_gpu_layers);
    tcase_add_test(tests, a_span_leads_to_its_thread);
    tcase_add_test(tests, series_with_a_still_clock_is_not_timed);
    tcase_add_test(tests, builder_refuses_what_it_has_not_given_out);
    tcase_add_test(tests, finishing_ends_building_and_starts_reading);
    tcase_add_test(tests, profile_holds_one_stream);
    ADD_CASES(tests, connections_are_those_that_the_program_built, recordings);
}
