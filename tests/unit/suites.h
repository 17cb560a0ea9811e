/* The list of suites. Each test_NAME.c defines add_NAME_tests(). */
#ifndef TESTS_SUITES_H
#define TESTS_SUITES_H

#include <check.h>

#define SUITES(X)                                                                                  \
    X(damage)                                                                                      \
    X(encoder)                                                                                     \
    X(html)                                                                                        \
    X(joins)                                                                                       \
    X(memory)                                                                                      \
    X(model)                                                                                       \
    X(names)                                                                                       \
    X(parser)                                                                                      \
    X(profile)                                                                                     \
    X(profiler)                                                                                    \
    X(property)                                                                                    \
    X(table)

#define DECLARE_SUITE(name) void add_##name##_tests(TCase *tests);
SUITES(DECLARE_SUITE)

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Runs `test` once for each element of `cases`, which it indexes with _i. */
#define ADD_CASES(tests, test, cases) tcase_add_loop_test(tests, test, 0, (int)COUNT(cases))

#define ASSERT_OK(call) ck_assert_int_eq(call, TLD_OK)

#endif
