/* Reads the JSON of Arm NN's other profiler, out of whatever log it was printed into. */
#ifndef TLD_IMPORT_ARMNN_JSON_LOG_H
#define TLD_IMPORT_ARMNN_JSON_LOG_H

#include <tldecode/profile.h>

#include "base/problem.h"

enum {
    JSON_LONGEST_LOG = 256 << 20,
    JSON_LONGEST_DOCUMENT = 64 << 20,
    JSON_DEEPEST = 64,
};

/* Where the next document in this UTF-8 text opens, or NULL. */
const char *json_find_document(const char *text, const char *end);

/*
 * Adds a network to `profile` for each that the text holds. A document that cannot be read goes to
 * `problems`. Errors: TLD_E_MEMORY; TLD_E_INVALID, after a problem, if none could be read.
 */
tld_status json_read_log(const char *text, size_t size, tld_profile *profile,
                         const tld_problem_sink *problems);

#endif
