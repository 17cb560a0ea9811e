/* Runs every suite, or the one that CK_RUN_SUITE names. */
#include "suites.h"

#include <stdbool.h>
#include <stdlib.h>

static SRunner *runner;

void register_suite(const char *name, add_tests_fn *add_tests)
{
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);

    tcase_set_timeout(tests, 0); /* a slow machine is no failure */
    add_tests(tests);
    suite_add_tcase(suite, tests);
    if (!runner)
        runner = srunner_create(NULL);
    srunner_add_suite(runner, suite);
}

int main(void)
{
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
