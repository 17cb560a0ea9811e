/* Words the labels of common/clock_labels.h. */
#ifndef TLD_TRACE_CLOCKS_H
#define TLD_TRACE_CLOCKS_H

#include <stdbool.h>

typedef struct tld_clock_label {
    char text[128];
} tld_clock_label;

/* False if the kernel does not say which boot this is, as without /proc. */
bool tld_describe_boot(tld_clock_label *label);

/* Reads the two clocks now. */
void tld_describe_clocks(tld_clock_label *label);

#endif
