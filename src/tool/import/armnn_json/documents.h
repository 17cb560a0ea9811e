/* Goes through a log's documents, and keeps the last of each network. */
#ifndef TLD_IMPORT_ARMNN_JSON_DOCUMENTS_H
#define TLD_IMPORT_ARMNN_JSON_DOCUMENTS_H

#include <tldecode/profile.h>

#include "base/array.h"
#include "base/error.h"

/*
 * Frees `text`, which is plain, before it fills the profile, so that the two are never held
 * together. Errors: TLD_E_MEMORY; E_REFUSED past a limit, or if no document can be read.
 */
tld_status json_read_documents(tld_bytes text, tld_profile *profile,
                               const tld_problem_sink *problems);

#endif
