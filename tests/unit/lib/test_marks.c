/* The operators that layers' names give, and those that they must not. */
#include "fixture.h"
#include "suites.h"

static const struct {
    const char *name, *op_type;
    bool is_first; /* so that nothing feeds it */
} names[] = {
    {"Conv2D:0:17", "Convolution2d"},
    {"DepthwiseConv2D:12:345", "DepthwiseConvolution2d"},
    {"Activation:RELU6:0:3", "Activation"},
    {"Resize:BILINEAR:0:3", "Resize"},
    {"Add:0:10", "Addition"},
    {"MaxPool2D:0:24", "Pooling2d"},
    {"SplitV:0:1", "Splitter"},
    {"LogSoftmax:0:1", "LogSoftmax"},
    {"Conv2D:0:17:RELU6", "Activation"},
    {"Add:0:10:RELU", "Activation"},
    {"FullyConnected:0:5:TANH", "Activation"},
    {"fused-Conv2D:0:17:RELU6-into-Conv2D:0:17", "Convolution2d"},
    {"Reshape_for:FullyConnected:0:5", "Reshape"},
    {"Constant:conv2d/Kernel", "Constant", true},
    {"fused-Activation:RELU:0:3-into-Conv2D:0:2", "Convolution2d"},
    {"fused--into-Add:0:2", "Addition"},
    {"fused-Activation:RELU:0:3-into-folded-Pad:0:1-into-Conv2D:0:2", "Convolution2d"},
    {"[  (0) -> fused--into- (0) ]", "MemCopy"},
    {"[ Conv2D:0:1 (0) -> Add:0:2 (1) ]", "MemCopy"},
    {"convert_fp32_to_fp16-0-Conv2D:0:1", "ConvertFp32ToFp16"},

    {"conv1"},
    {"Softmax"},
    {"input", NULL, true},
    {"Constant:x"},
    {"MyConv2D:0:1"},
    {"conv2d:0:1"},
    {"Conv2D:0"},
    {"Conv2D::1"},
    {"Conv2D:0:1:2"},
    {"Conv2D:0:1b"},
    {"conv:0:1:RELU"},
    {"Conv2D:0:1:RELU7"},
    {"Activation:mine:0:1"},
    {"fused--into-"},
    {"fused-Activation:RELU:0:3-into-conv1"},
    {"turned-into-Conv2D:0:1"},
    {""},
};

START_TEST(only_a_generated_name_gives_an_operator)
{
    tld_profile *profile = tld_profile_new();
    tld_id network, layer, other, region;
    ASSERT_OK(tld_profile_add_network(profile, &network));
    ASSERT_OK(tld_profile_add_layer(profile, network, names[_i].name, NULL, &layer));
    ASSERT_OK(tld_profile_add_layer(profile, network, "other", NULL, &other));
    ASSERT_OK(tld_profile_add_region(profile, network, TLD_NONE, names[_i].name, &region));
    ASSERT_OK(names[_i].is_first ? tld_profile_connect(profile, layer, other)
                                 : tld_profile_connect(profile, other, layer));
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_pstr_eq(tld_profile_layer(profile, layer)->op_type, names[_i].op_type);
    ck_assert_ptr_null(tld_profile_layer(profile, region)->op_type);
    tld_profile_free(profile);
}
END_TEST

static const struct {
    const char *name, *first, *second;
} namesakes[] = {
    {"Unpack:0:3", "Splitter", "Reshape"},
    {"Div:0:3", "Division", NULL},
    {"Unpack:mine", NULL, NULL},
};

START_TEST(a_name_that_two_layers_in_a_row_share_describes_the_first)
{
    tld_profile *profile = tld_profile_new();
    tld_id network, first, second;
    ASSERT_OK(tld_profile_add_network(profile, &network));
    ASSERT_OK(tld_profile_add_layer(profile, network, namesakes[_i].name, NULL, &first));
    ASSERT_OK(tld_profile_add_layer(profile, network, namesakes[_i].name, NULL, &second));
    ASSERT_OK(tld_profile_connect(profile, first, second));
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_pstr_eq(tld_profile_layer(profile, first)->op_type, namesakes[_i].first);
    ck_assert_pstr_eq(tld_profile_layer(profile, second)->op_type, namesakes[_i].second);
    tld_profile_free(profile);
}
END_TEST

SUITE(marks)
{
    ADD_CASES(tests, a_name_that_two_layers_in_a_row_share_describes_the_first, namesakes);
    ADD_CASES(tests, only_a_generated_name_gives_an_operator, names);
}
