/* The sentences of a report for people. */
#ifndef TLD_EXPORT_OVERVIEW_LEAD_H
#define TLD_EXPORT_OVERVIEW_LEAD_H

#include "tables/selection.h"

/* Phrases with commas between them, in lines that break only after a comma. */
struct sentence {
    tld_writer *out;
    const struct selection *style;
    size_t used; /* the columns of its last line */
};

/* Any text is safe in a phrase. */
void sentence_add(struct sentence *sentence, const char *format, ...) TLD_PRINTF(2, 3);
void sentence_end(struct sentence *sentence);

/* How many of the profile's networks are real ones, and not the group of regions. */
size_t count_networks(const tld_profile *profile);

/* Whether some two of a network's layers are on different backends. */
bool has_several_backends(const tld_profile *profile, const tld_network *network);

#endif
