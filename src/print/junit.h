/* JUnit XML, as CI dashboards read it. All text may be any bytes. */
#ifndef TLD_PRINT_JUNIT_H
#define TLD_PRINT_JUNIT_H

#include "base/writer.h"

typedef enum tld_outcome {
    TLD_PASSED,
    TLD_FAILED,
    TLD_SKIPPED
} tld_outcome;

typedef struct tld_test_case {
    const char *suite; /* neighbours with the same text here form one suite */
    const char *name;
    tld_outcome outcome;
    const char *message; /* may be NULL; of a case that passed, it is the output */
} tld_test_case;

/* One whole document, with its counts. */
void tld_print_junit(tld_writer *out, const char *title, const tld_test_case *cases, size_t count);

#endif
