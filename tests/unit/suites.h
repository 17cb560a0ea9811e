/* What every suite needs. Each test_NAME.c is one suite. */
#ifndef TESTS_SUITES_H
#define TESTS_SUITES_H

#include <check.h>

typedef void add_tests_fn(TCase *tests);
void register_suite(const char *name, add_tests_fn *add_tests);

/* Starts the function that adds a file's tests to `tests`. Linking the file in is enough to run it.
 */
#define SUITE(name)                                                                                \
    static add_tests_fn add_tests;                                                                 \
    __attribute__((constructor)) static void register_this_suite(void)                             \
    {                                                                                              \
        register_suite(#name, add_tests);                                                          \
    }                                                                                              \
    static void add_tests(TCase *tests)

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Runs `test` once for each element of `cases`, which it indexes with _i. */
#define ADD_CASES(tests, test, cases) tcase_add_loop_test(tests, test, 0, (int)COUNT(cases))

#define ASSERT_OK(call) ck_assert_int_eq(call, TLD_OK)

#endif
