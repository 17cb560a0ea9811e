/* Reads the JSON of --log-format=json, a test at a time. */
#ifndef TLD_IMPORT_COMPUTE_LIBRARY_DOCUMENT_H
#define TLD_IMPORT_COMPUTE_LIBRARY_DOCUMENT_H

#include "import/compute_library/test.h"

/* A NUL follows the text, which is changed. Errors: TLD_E_MEMORY; E_REFUSED. */
tld_status acl_read_json(struct acl_reader *reader, struct slice text);

#endif
