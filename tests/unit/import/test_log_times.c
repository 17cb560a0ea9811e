/* Load times out of a log, in any locale. */
#include "import/armnn_json/log_times.h"
#include "suites.h"

#include <string.h>

#define LOAD(time) "Info: Network loading time: " time " ms\n"

static const struct {
    const char *log;
    uint64_t load;
} cases[] = {
    {"", 0},
    {LOAD("820.25"), 820250000},
    {"Info: Load ArmnnSubgraph time: 820.25 ms.\n", 820250000},
    {LOAD("4,5"), 4500000},
    {LOAD("67,854.87"), 67854870000},
    {LOAD("67.854,87"), 67854870000},
    {LOAD("67\u202F854,87"), 67854870000},
    {LOAD("1,23,456.00"), 123456000000},
    {LOAD("1,820"), 0},
    {LOAD("1,2,3"), 0},
    {LOAD("-4.50"), 0},
    {LOAD("4.[ 1.5] usb"), 0},
    {LOAD("1.00") LOAD("2.00"), 0},
    {LOAD("1.00") "Info: ArmNN v33.0.0\n" LOAD("2.00"), 2000000},
};

START_TEST(a_time_is_right_or_unknown)
{
    const char *log = cases[_i].log;
    ck_assert_uint_eq(read_log_times((struct slice){log, log + strlen(log)}).load, cases[_i].load);
}
END_TEST

SUITE(log_times)
{
    ADD_CASES(tests, a_time_is_right_or_unknown, cases);
}
