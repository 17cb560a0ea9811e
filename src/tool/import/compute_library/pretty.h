/* Reads the text that a benchmark prints by default: a line of statistics for each measurement. */
#ifndef TLD_IMPORT_COMPUTE_LIBRARY_PRETTY_H
#define TLD_IMPORT_COMPUTE_LIBRARY_PRETTY_H

#include "import/compute_library/test.h"

bool acl_is_pretty(struct slice text);

/* A NUL follows the text. Errors: TLD_E_MEMORY; E_REFUSED. */
tld_status acl_read_pretty(struct acl_reader *reader, struct slice text);

#endif
