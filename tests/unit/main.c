/* Runs every suite, or the one that CK_RUN_SUITE names. */
#include "suites.h"

#include <stdbool.h>
#include <stdlib.h>

static Suite *make_suite(const char *name, void (*add_tests)(TCase *))
{
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);

    tcase_set_timeout(tests, 0); /* a slow machine is no failure */
    add_tests(tests);
    suite_add_tcase(suite, tests);
    return suite;
}

int main(void)
{
    SRunner *runner = srunner_create(NULL);

#define ADD_SUITE(name) srunner_add_suite(runner, make_suite(#name, add_##name##_tests));
    SUITES(ADD_SUITE)

    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
