/* The count of multiply-accumulates, and the builder's way to a layer's details. */
#include "fixture.h"
#include "suites.h"

#include "profile/macs.h"

static const struct sum {
    const char *op_type, *layout, *input, *weights, *output;
    uint64_t macs; /* for most: outputs, times the window, times the channels that it reads */
} sums[] = {
    {"Convolution2d", "NHWC", "1x32x30x3", "8x3x5x3", "1x32x30x8", 32ULL * 30 * 8 * 15 * 3},
    {"Convolution2d", "NCHW", "1x3x32x30", "8x3x3x5", "1x8x32x30", 32ULL * 30 * 8 * 15 * 3},
    {"Convolution2d", NULL, "1x3x32x30", "8x3x3x5", "1x8x32x30", 32ULL * 30 * 8 * 15 * 3},
    /* Four batches with a stride of 2; then three groups. */
    {"Convolution2d", "NHWC", "4x32x32x3", "8x3x3x3", "4x16x16x8", 4ULL * 16 * 16 * 8 * 9 * 3},
    {"Convolution2d", "NHWC", "1x10x10x12", "6x3x3x4", "1x8x8x6", 8ULL * 8 * 6 * 9 * 4},
    {"Convolution2d", "NHWC", "1x32x32x3", "7x3x3x3", "1x32x32x8", 0},
    {"Convolution2d", "NHWC", "1x32x32x3", "8x3x3x2", "1x32x32x8", 0},
    {"Convolution2d", "NHWC", "1x32x32x3", NULL, "1x32x32x8", 0},
    {"Convolution2d", "NHWC", "32x32x3", "8x3x3x3", "32x32x8", 0},
    {"Convolution2d", "NHWC", "1x32x32x3", "8x3x3x0", "1x32x32x8", 0},
    {"Convolution2d", "NHWC", "1x1x1x65536", "65536x1x1x65536", "1x65536x65535x65536",
     (1ULL << 48) * 65535},
    {"Convolution2d", "NHWC", "1x1x1x65536", "65536x1x1x65536", "1x65536x65537x65536", 0},

    {"Convolution3d", "NDHWC", "2x6x7x8x3", "2x3x3x3x5", "2x5x5x6x5", 2ULL * 150 * 5 * 18 * 3},
    {"Convolution3d", "NCDHW", "2x3x6x7x8", "2x3x3x3x5", "2x5x5x5x6", 2ULL * 150 * 5 * 18 * 3},
    {"Convolution3d", "NDHWC", "1x7x8x3", "3x3x3x5", "1x5x6x5", 0},

    /* Each input is spread over the window, in each channel of the output. */
    {"TransposeConvolution2d", "NHWC", "1x4x5x6", "2x3x3x6", "1x9x11x2", 4ULL * 5 * 6 * 9 * 2},
    {"TransposeConvolution2d", "NCHW", "3x6x4x5", "2x6x3x3", "3x2x9x11", 3ULL * 4 * 5 * 6 * 9 * 2},
    /* Either layout fits, and they disagree. */
    {"TransposeConvolution2d", NULL, "1x4x5x6", "2x2x3x2", "1x2x9x2", 0},

    {"DepthwiseConvolution2d", "NHWC", "1x9x9x4", "1x3x5x4", "1x7x5x4", 7ULL * 5 * 4 * 15},
    /* A multiplier of 2, with the later weights and then the earlier, in each layout. */
    {"DepthwiseConvolution2d", "NHWC", "1x9x9x4", "1x3x5x8", "1x7x5x8", 7ULL * 5 * 8 * 15},
    {"DepthwiseConvolution2d", "NCHW", "1x4x9x9", "1x3x5x8", "1x8x7x5", 7ULL * 5 * 8 * 15},
    {"DepthwiseConvolution2d", "NHWC", "1x9x9x4", "2x4x3x5", "1x7x5x8", 7ULL * 5 * 8 * 15},
    {"DepthwiseConvolution2d", "NCHW", "2x4x9x9", "2x4x3x5", "2x8x7x5", 2ULL * 7 * 5 * 8 * 15},
    {"DepthwiseConvolution2d", "NHWC", "1x9x9x4", "1x3x5x6", "1x7x5x4", 0},

    {"FullyConnected", NULL, "1x1024", "10x1024", "1x10", 10240},
    {"FullyConnected", NULL, "1x1024", "1024x10", "1x10", 10240},
    {"FullyConnected", NULL, "3x8x8x16", "10x1024", "3x10", 30720},
    {"FullyConnected", NULL, "2x7x16", "16x16", "14x16", 14ULL * 16 * 16},
    {"FullyConnected", NULL, "1x1000", "10x1024", "1x10", 0},
    {"FullyConnected", NULL, "1x1024", "10x1024", "1x11", 0},

    {"BatchMatMul", NULL, "5x7", "7x3", "5x3", 5ULL * 3 * 7},
    {"BatchMatMul", NULL, "2x7x5", "2x7x3", "2x5x3", 2ULL * 5 * 3 * 7},
    {"BatchMatMul", NULL, "2x5x7", "2x3x7", "2x5x3", 2ULL * 5 * 3 * 7},
    {"BatchMatMul", "NCHW", "2x7x5", "2x3x7", "2x5x3", 2ULL * 5 * 3 * 7},
    {"BatchMatMul", NULL, "4x1x5x7", "6x7x3", "4x6x5x3", 4ULL * 6 * 5 * 3 * 7},
    {"BatchMatMul", "NHWC", "2x5x7x4", "2x7x3x4", "2x5x3x4", 2ULL * 4 * 5 * 3 * 7},
    {"BatchMatMul", NULL, "2x5x7x4", "2x7x3x4", "2x5x3x4", 2ULL * 4 * 5 * 3 * 7},
    {"BatchMatMul", NULL, "5x7", "8x3", "5x3", 0},
    {"BatchMatMul", NULL, "2x5x7", "3x7x3", "3x5x3", 0},
    {"BatchMatMul", NULL, "7", "7", "1", 0},

    {"Multiplication", NULL, "4x4", "4x4", "4x4", 0},
    {"Lstm", NULL, "4x4", "4x4", "4x4", 0},
    {NULL, NULL, "4x4", "4x4", "4x4", 0},
};

START_TEST(counts_each_kind_of_layer)
{
    const struct sum *sum = &sums[_i];
    const tld_operands operands = {tld_parse_shape(sum->input), tld_parse_shape(sum->weights),
                                   tld_parse_shape(sum->output),
                                   tld_parse_data_layout(sum->layout)};
    ck_assert_uint_eq(tld_count_macs(sum->op_type, &operands), sum->macs);
}
END_TEST

START_TEST(reads_only_whole_shapes)
{
    static const char *const faulty[] = {"",
                                         "x",
                                         "1x",
                                         "x1",
                                         "1xx2",
                                         "1x-2",
                                         "1,2",
                                         "1x?",
                                         "1x1x1x1x1x1x1x1x1",
                                         "18446744073709551617"};
    for (size_t i = 0; i < sizeof faulty / sizeof *faulty; i++)
        ck_assert_msg(tld_parse_shape(faulty[i]).rank == 0, "took %s", faulty[i]);
    const tld_shape shape = tld_parse_shape("2x4294967295");
    ck_assert_uint_eq(shape.rank, 2);
    ck_assert_uint_eq(shape.sizes[1], UINT32_MAX);
}
END_TEST

static const tld_layer_details dense = {sizeof dense, "FullyConnected",      "1x20", "5x20",
                                        "1x5",        .data_type = "Float16"};

/* A network of a dense layer on CpuRef and a second layer. It is not finished. */
static tld_profile *two_layers(const char *backend, tld_layer_details second)
{
    tld_profile *profile = tld_profile_new();
    tld_id id;
    second.size = sizeof second;
    ASSERT_OK(tld_profile_add_network(profile, &id));
    ASSERT_OK(tld_profile_add_layer(profile, 0, "first", "CpuRef", &id));
    ASSERT_OK(tld_profile_describe_layer(profile, id, &dense));
    ASSERT_OK(tld_profile_add_layer(profile, 0, "second", backend, &id));
    ASSERT_OK(tld_profile_describe_layer(profile, id, &second));
    return profile;
}

static const struct {
    const char *backend;
    tld_layer_details second;
    uint64_t total;
} networks[] = {
    {"CpuRef", {.op_type = "Softmax"}, 100},
    {"CpuRef", {.op_type = "Lstm", .macs = 7}, 107},
    {"CpuRef", {.op_type = "Lstm", .macs = UINT64_MAX}, 0},
    {"CpuAcc", {.op_type = "Lstm"}, 0},
    {"CpuRef", {.op_type = "FullyConnected"}, 0},
    {"CpuRef", {0}, 0},
    {"CpuAcc", {0}, 100},
};

START_TEST(a_network_has_a_total_only_if_it_is_whole)
{
    tld_profile *profile = two_layers(networks[_i].backend, networks[_i].second);
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_uint_eq(tld_profile_network(profile, 0)->macs, networks[_i].total);
    tld_profile_free(profile);
}
END_TEST

START_TEST(details_are_copied_and_add_up)
{
    char method[] = "GEMM";
    const tld_layer_details more = {sizeof more, .method = method};
    tld_profile *profile = two_layers(NULL, dense);
    ASSERT_OK(tld_profile_describe_layer(profile, 0, &more));
    method[0] = '?';
    ASSERT_OK(tld_profile_finish(profile, 0));
    const tld_layer *layer = tld_profile_layer(profile, 0);
    ck_assert_str_eq(layer->op_type, "FullyConnected");
    ck_assert_str_eq(layer->input_shape, "1x20");
    ck_assert_str_eq(layer->output_shape, "1x5");
    ck_assert_str_eq(layer->data_type, "Float16");
    ck_assert_str_eq(layer->method, "GEMM");
    ck_assert_uint_eq(layer->macs, 100);
    tld_profile_free(profile);
}
END_TEST

START_TEST(details_need_a_layer_a_size_and_an_open_profile)
{
    tld_profile *profile = two_layers(NULL, dense);
    tld_id region;
    ASSERT_OK(tld_profile_add_region(profile, 0, TLD_NONE, "region", &region));
    ck_assert_int_eq(tld_profile_describe_layer(profile, region, &dense), TLD_E_INVALID);
    ck_assert_int_eq(tld_profile_describe_layer(profile, region + 1, &dense), TLD_E_INVALID);
    ck_assert_int_eq(tld_profile_describe_layer(profile, 0, &(tld_layer_details){0}),
                     TLD_E_INVALID);
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_int_eq(tld_profile_describe_layer(profile, 0, &dense), TLD_E_INVALID);
    tld_profile_free(profile);
}
END_TEST

SUITE(macs)
{
    ADD_CASES(tests, counts_each_kind_of_layer, sums);
    tcase_add_test(tests, reads_only_whole_shapes);
    ADD_CASES(tests, a_network_has_a_total_only_if_it_is_whole, networks);
    tcase_add_test(tests, details_are_copied_and_add_up);
    tcase_add_test(tests, details_need_a_layer_a_size_and_an_open_profile);
}
