/* tldecode export -f raw: the bare stream, byte for byte, out of whatever wraps it. */
#ifndef TLD_CLI_EXPORT_RAW_H
#define TLD_CLI_EXPORT_RAW_H

#include "cli/options.h"

/* Of the first operand. Returns the exit status. */
int export_raw(const struct options *options);

#endif
