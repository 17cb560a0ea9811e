/* Fills a profile from a test that has statistics and no samples. */
#ifndef TLD_IMPORT_COMPUTE_LIBRARY_SUMMARIES_H
#define TLD_IMPORT_COMPUTE_LIBRARY_SUMMARIES_H

#include "import/compute_library/test.h"

tld_status acl_add_summaries(struct acl_reader *reader);

#endif
