/* What the keys of Arm NN's JSON say. */
#include "fixture.h"
#include "import/armnn_json/names.h"
#include "suites.h"

#include <string.h>

static const struct {
    const char *key;
    struct json_name name;
} workloads[] = {
    /* Before 23.08. */
    {"RefConvolution2dWorkload_Execute_#7", {"Convolution2d", "CpuRef", "Convolution2d"}},
    {"ClDepthwiseConvolutionWorkload_Execute_#7",
     {"DepthwiseConvolution", "GpuAcc", "DepthwiseConvolution2d"}},
    {"NeonSoftmaxUint8Workload_Execute_#7", {"SoftmaxUint8", "CpuAcc", "Softmax"}},
    {"RefFloorFloat32Workload_Execute_#7", {"FloorFloat32", "CpuRef", "Floor"}},
    {"EthosNPreCompiledWorkload_Execute_#7", {"PreCompiled", "EthosNAcc", "PreCompiled"}},
    {"CopyMemGeneric_Execute_#7", {"CopyMemGeneric", NULL, "MemCopy"}},
    {"ImportMemGeneric_Execute_#7", {"ImportMemGeneric", NULL, "MemImport"}},
    {"SyncMemGeneric_Execute_#7", {"SyncMemGeneric", NULL, "MemSync"}},
    /* With the layer's name. */
    {"enc_conv_RefConvolution2dWorkload_Execute_#7", {"enc_conv", "CpuRef", "Convolution2d"}},
    {"ClHead_RefSoftMaxWorkload_Execute_#7", {"ClHead", "CpuRef", "Softmax"}},
    {"RefX_NeonAdditionWorkload_Execute_#7", {"RefX", "CpuAcc", "Addition"}},
    {"_NeonDepthwiseConvolutionWorkload_Execute_#7",
     {"DepthwiseConvolution2d", "CpuAcc", "DepthwiseConvolution2d"}},
    {"__ClPadWorkload_Execute_#7", {"_", "GpuAcc", "Pad"}},
    {"a\"b_#3_ClPadWorkload_Execute_#7", {"a\"b_#3", "GpuAcc", "Pad"}},
    {"RefPadWorkload_Execute_ClPadWorkload_Execute_#7",
     {"RefPadWorkload_Execute", "GpuAcc", "Pad"}},
    {"x_NeonConvertFp32ToFp16Workload_Execute_#7", {"x", "CpuAcc", "ConvertFp32ToFp16"}},
    {"x_RefLogSoftmaxWorkload_Execute_#7", {"x", "CpuRef", "LogSoftmax"}},
    {"x_RefNewThingWorkload_Execute_#7", {"x", "CpuRef", "NewThing"}},
    {"in_CopyMemGeneric_Execute_#7", {"in", NULL, "MemCopy"}},
    /* Vendors. */
    {"SampleDynamicAdditionWorkload_Execute_#7", {"Addition", "SampleDynamic", "Addition"}},
    {"NeonX_VsiNpuTransposeConvolution2dWorkload_Execute_#7",
     {"NeonX", "VsiNpu", "TransposeConvolution2d"}},
    {"x_ClearL2NormalizationWorkload_Execute_#7", {"x", "Clear", "L2Normalization"}},
    {"x_AcmeBlurEdgesWorkload_Execute_#7", {"x", "Acme", "BlurEdges"}},
    {"x_NPUBlurWorkload_Execute_#7", {"x", "NPU", "Blur"}},
    /* No backend to be seen. */
    {"x_StridedSliceWorkload_Execute_#7", {"x", NULL, "StridedSlice"}},
    {"MyTask_Execute_#7", {"MyTask", NULL, "MyTask"}},
};

static void assert_name(struct json_name actual, struct json_name expected)
{
    ck_assert_pstr_eq(actual.layer, expected.layer);
    ck_assert_pstr_eq(actual.backend, expected.backend);
    ck_assert_pstr_eq(actual.op_type, expected.op_type);
}

START_TEST(a_key_is_parted_from_its_end)
{
    tld_arena arena = {0};
    ck_assert(json_is_workload(workloads[_i].key));
    assert_name(json_workload_name(workloads[_i].key, &(struct json_vendors){0}, &arena),
                workloads[_i].name);
    tld_arena_free(&arena);
}
END_TEST

static const char *const others[] = {
    "Execute_#4",
    "_Execute_#4",
    "Working Memory Allocation_#5",
    "a_Execute_ClPadWorkload_configure_#6",
};

START_TEST(other_events_are_no_workloads)
{
    ck_assert(!json_is_workload(others[_i]));
}
END_TEST

START_TEST(a_vendors_known_operators_part_its_others)
{
    static const char *const keys[] = {
        "a_BigChipSparseConvolution2dWorkload_Execute_#1",
        "b_BigChipBlurWorkload_Execute_#2",
        "c_BigChipPadWorkload_Execute_#3",
    };
    tld_arena arena = {0};
    struct json_vendors vendors = {0};
    for (size_t i = 0; i < COUNT(keys); i++)
        json_learn_vendor(&vendors, keys[i], &arena);
    assert_name(json_workload_name(keys[0], &vendors, &arena),
                (struct json_name){"a", "BigChip", "SparseConvolution2d"});
    assert_name(json_workload_name(keys[1], &vendors, &arena),
                (struct json_name){"b", "BigChip", "Blur"});
    tld_arena_free(&arena);
}
END_TEST

/* As the first release prints them. */
static const struct {
    const char *key;
    struct json_name name;
} former[] = {
    {"conv1_RefConvolution2dWorkload_Execute_#7", {"conv1_Convolution2d", "CpuRef"}},
    {"ClHead_RefConvolution2dWorkload_Execute_#7", {"Head_RefConvolution2d", "GpuAcc"}},
    {"_NeonPadWorkload_Execute_#7", {"_Pad", "CpuAcc"}},
    {"AcmeFusedConvWorkload_Execute_#7", {"AcmeFusedConv", NULL}},
};

START_TEST(former_names_are_kept)
{
    tld_arena arena = {0};
    assert_name(json_former_name(former[_i].key, &arena), former[_i].name);
    tld_arena_free(&arena);
}
END_TEST

START_TEST(a_long_name_is_whole_and_was_once_lost)
{
    tld_arena arena = {0};
    bytes key = {0};
    bytes_printf(&key, "%05000d_RefPadWorkload_Execute_#7", 0);
    ck_assert_uint_eq(strlen(json_workload_name(key.data, &(struct json_vendors){0}, &arena).layer),
                      5000);
    ck_assert_ptr_null(json_former_name(key.data, &arena).layer);
    bytes_free(&key);
    tld_arena_free(&arena);
}
END_TEST

START_TEST(a_kernel_has_a_name_and_a_number)
{
    tld_arena arena = {0};
    struct json_kernel_name kernel =
        json_kernel_name("OpenClKernelTimer/12: im2col GWS[2,4,1] LWS[1,1,1]_#7", &arena);
    ck_assert_str_eq(kernel.name, "im2col");
    ck_assert(kernel.number == 12 && !kernel.on_cpu);
    kernel = json_kernel_name("NeonKernelTimer/0: CpuAddKernel/neon_fp32_add_#7", &arena);
    ck_assert_str_eq(kernel.name, "CpuAddKernel/neon_fp32_add");
    ck_assert(kernel.on_cpu);
    ck_assert_ptr_null(json_kernel_name("Wall clock time_#7", &arena).name);
    tld_arena_free(&arena);
}
END_TEST

SUITE(keys)
{
    ADD_CASES(tests, a_key_is_parted_from_its_end, workloads);
    ADD_CASES(tests, other_events_are_no_workloads, others);
    tcase_add_test(tests, a_vendors_known_operators_part_its_others);
    ADD_CASES(tests, former_names_are_kept, former);
    tcase_add_test(tests, a_long_name_is_whole_and_was_once_lost);
    tcase_add_test(tests, a_kernel_has_a_name_and_a_number);
}
