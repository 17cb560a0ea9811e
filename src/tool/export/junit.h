/* JUnit XML, as CI dashboards read it. All text may be any bytes. */
#ifndef TLD_EXPORT_JUNIT_H
#define TLD_EXPORT_JUNIT_H

#include "base/writer.h"

enum outcome {
    TEST_PASSED,
    TEST_FAILED,
    TEST_SKIPPED
};

struct test_case {
    const char *suite; /* neighbours with the same text here form one suite */
    const char *name;
    enum outcome outcome;
    const char *message; /* may be NULL; of a case that passed, it is the output */
};

/* One whole document, with its counts. */
void write_junit(tld_writer *out, const char *title, const struct test_case *cases, size_t count);

#endif
