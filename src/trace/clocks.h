/* Words the labels about clocks of common/clock_labels.h. */
#ifndef TLD_TRACE_CLOCKS_H
#define TLD_TRACE_CLOCKS_H

#include <stdbool.h>

enum {
    TLD_BOOT_ID_SIZE = 36
};

typedef struct tld_label_text {
    char text[128];
} tld_label_text;

/* Both are false if the kernel does not say which boot this is, as without /proc. */
bool tld_read_boot_id(char id[TLD_BOOT_ID_SIZE + 1]);
bool tld_describe_boot(tld_label_text *label);

/* Reads the two clocks now. */
void tld_describe_clocks(tld_label_text *label);

#endif
