/* export -f raw: the bare stream, byte for byte, out of whatever wraps it. */
#ifndef TLD_EXPORT_RAW_H
#define TLD_EXPORT_RAW_H

#include "cli/options.h"

/* Returns the exit status. */
int export_raw(const struct options *options);

#endif
