/* What the keys of Compute Library's measurements say. */
#include "import/compute_library/test.h"
#include "suites.h"

static const struct {
    const char *key;
    const char *node;
    const char *kernel;
    uint32_t order;
    enum acl_edge edge;
} kernels[] = {
    {"SchedulerTimer/CPPPermuteKernel #0", "", "CPPPermuteKernel", 0},
    {"SchedulerTimer/CpuAddKernel/neon_fp32_add #7", "", "CpuAddKernel/neon_fp32_add", 7},
    {"SchedulerTimer/a/b+a/c/CpuGemmAssemblyWrapperKernel/a64_sgemm_8x12 #12", "a/b+a/c",
     "CpuGemmAssemblyWrapperKernel/a64_sgemm_8x12", 12},
    {"SchedulerTimer/NECK/CpuKernels #1/NEIm2ColKernel #3", "NECK/CpuKernels #1", "NEIm2ColKernel",
     3},
    {"SchedulerTimer/block/conv/Unknown #4", "block/conv", "Unknown", 4},
    {"SchedulerTimestamps/[end]p1/CpuPool2dKernel #2", "p1", "CpuPool2dKernel", 2, ACL_END},
    {"OpenCLTimer/a/b/gemm_mm GWS[1,2,3] LWS[1,1,1] #5", "a/b", "gemm_mm GWS[1,2,3] LWS[1,1,1]", 5},
    {"OpenCLTimestamps/[start]im2col GWS[8,8,1] #1", "", "im2col GWS[8,8,1]", 1, ACL_START},
};

START_TEST(a_node_is_parted_from_its_kernel)
{
    const struct acl_key key = acl_parse_key(slice_of(kernels[_i].key));
    ck_assert(slice_is(key.node, kernels[_i].node));
    ck_assert(slice_is(key.kernel, kernels[_i].kernel));
    ck_assert_uint_eq(key.order, kernels[_i].order);
    ck_assert_int_eq(key.edge, kernels[_i].edge);
}
END_TEST

static const struct {
    const char *key;
    enum acl_subject subject;
} others[] = {
    {"Wall clock/Wall clock time", ACL_ITERATION},
    {"Wall clock timestamps/[start]Wall clock time", ACL_ITERATION},
    {"PMU Counter/CPU cycles", ACL_COUNTER},
    {"Mali Counter/GPU_ACTIVE", ACL_COUNTER},
    {"OpenCLTimestamps/[queued]im2col GWS[8,8,1] #1", ACL_NOTHING},
};

START_TEST(other_keys_are_no_kernels)
{
    ck_assert_int_eq(acl_parse_key(slice_of(others[_i].key)).subject, others[_i].subject);
}
END_TEST

START_TEST(a_date_keeps_its_nanoseconds)
{
    uint64_t value;
    ck_assert(acl_scale(1798214124551533.0, 1000, &value));
    ck_assert_uint_eq(value, 1798214124551533000U);
    ck_assert(!acl_scale(-1, 1000, &value));
    ck_assert(!acl_scale(NAN, 1000, &value));
    ck_assert(!acl_scale(1e18, 1000, &value));
}
END_TEST

SUITE(compute_library)
{
    ADD_CASES(tests, a_node_is_parted_from_its_kernel, kernels);
    ADD_CASES(tests, other_keys_are_no_kernels, others);
    tcase_add_test(tests, a_date_keeps_its_nanoseconds);
}
