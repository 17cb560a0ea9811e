/* export -f sqlite: the decoded tables and the profile, as one database. */
#ifndef TLD_EXPORT_SQLITE_H
#define TLD_EXPORT_SQLITE_H

#include "cli/options.h"

/* Returns the exit status. */
int export_sqlite(const struct options *options);

#endif
