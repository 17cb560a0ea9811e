/* Fills a profile from a test that has a sample for each iteration. */
#ifndef TLD_IMPORT_COMPUTE_LIBRARY_SAMPLES_H
#define TLD_IMPORT_COMPUTE_LIBRARY_SAMPLES_H

#include "import/compute_library/test.h"

tld_status acl_add_samples(struct acl_reader *reader);

#endif
