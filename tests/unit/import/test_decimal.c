/* Reading a trace's microseconds as nanoseconds. */
#include "import/chrome/decimal.h"
#include "suites.h"

static const struct {
    const char *text;
    uint64_t nanoseconds;
} times[] = {
    {"0", 0},
    {"-0.0", 0},
    {"17.118647999999997", 17119},
    {"0.9995", 1000},
    {"1700000000000000.001", 1700000000000000001},
    {"1.5e3", 1500000},
    {"25E-3", 25},
    {"18446744073709551.615", UINT64_MAX},
};

static const char *const refused[] = {
    NULL, "", "-1", "1e", "1e999", "2e19", "NaN", "1 ", "0x10", "18446744073709551.616",
};

static bool read_time(const char *text, uint64_t *nanoseconds)
{
    struct decimal number;
    return decimal_parse(text, &number) && decimal_scale(number, 3, nanoseconds);
}

START_TEST(a_time_is_exact)
{
    uint64_t nanoseconds = 0;
    ck_assert(read_time(times[_i].text, &nanoseconds));
    ck_assert_uint_eq(nanoseconds, times[_i].nanoseconds);
}
END_TEST

START_TEST(what_is_no_time_is_refused)
{
    ck_assert(!read_time(refused[_i], &(uint64_t){0}));
}
END_TEST

SUITE(decimal)
{
    ADD_CASES(tests, a_time_is_exact, times);
    ADD_CASES(tests, what_is_no_time_is_refused, refused);
}
