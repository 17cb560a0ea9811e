/* Reads the two sides of a diff: each a capture, or a folder of repeated runs. */
#ifndef TLDECODE_CLI_DIFF_SIDE_H
#define TLDECODE_CLI_DIFF_SIDE_H

#include "cli/options.h"
#include "profile/compare.h"

/* Returns STATUS_FAILED if any run is damaged; with STATUS_TROUBLE there is nothing to compare. */
int read_sides(tld_runs sides[TLD_SIDES], const struct options *options);

#endif
