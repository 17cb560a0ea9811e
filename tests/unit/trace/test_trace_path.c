/* The file that the global collector chooses. */
#include "suites.h"
#include "trace/writers.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "trace/trace_path.h"

static const struct {
    const char *asked;
    const char *earlier[3]; /* traces from before an exec */
    const char *chosen;
    bool is_json;
} names[] = {
    {"run.bin", {NULL}, "run.bin"},
    {"run.bin", {"run.1.bin"}, "run.bin"},
    {"run.bin", {"run.bin"}, "run.1.bin"},
    {"run.bin", {"run.bin", "run.1.bin"}, "run.2.bin"},
    {"run.json", {"run.json"}, "run.1.json", true},
    {"run.json.bin", {"run.json.bin"}, "run.json.1.bin"},
    {"./run", {"run"}, "./run.1"},
    {"a.json/run", {NULL}, "a.json/run"},
    {"%d%", {NULL}, "%d%"},
};

START_TEST(a_number_spares_the_traces_from_before_an_exec)
{
    tld_trace_path path;
    for (const char *const *earlier = names[_i].earlier; *earlier; earlier++)
        put_trace_from_before_exec(*earlier);
    ASSERT_OK(tld_choose_trace_path(&path, names[_i].asked));
    ck_assert_str_eq(path.asked, names[_i].asked);
    ck_assert_str_eq(path.chosen, names[_i].chosen);
    ck_assert_int_eq(path.is_json, names[_i].is_json);
}
END_TEST

START_TEST(the_pid_is_put_in)
{
    tld_trace_path path;
    char expected[64];
    (void)snprintf(expected, sizeof expected, "%d/%%%d.json", getpid(), getpid());
    ASSERT_OK(tld_choose_trace_path(&path, "%p/%%p.json"));
    ck_assert_str_eq(path.chosen, expected);
}
END_TEST

START_TEST(a_path_that_is_too_long_is_refused_and_not_cut)
{
    tld_trace_path path;
    char pattern[PATH_MAX + 1] = "";
    memset(pattern, 'x', PATH_MAX);
    ck_assert_int_eq(tld_choose_trace_path(&path, pattern), TLD_E_WRITE);
    ck_assert_int_eq(errno, ENAMETOOLONG);
}
END_TEST

SUITE(trace_path)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    ADD_CASES(tests, a_number_spares_the_traces_from_before_an_exec, names);
    tcase_add_test(tests, the_pid_is_put_in);
    tcase_add_test(tests, a_path_that_is_too_long_is_refused_and_not_cut);
}
