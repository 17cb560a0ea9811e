/* Reads the two sides of a diff: each a capture, or a folder of repeated runs. */
#ifndef TLD_CLI_DIFF_SIDE_H
#define TLD_CLI_DIFF_SIDE_H

#include "cli/options.h"
#include "compare/compare.h"

/* Returns STATUS_FAILED if any run is damaged; with STATUS_TROUBLE there is nothing to compare. */
int read_sides(struct runs sides[SIDES], const struct options *options);

#endif
