/* Reads the JSON of Arm NN's other profiler, out of whatever log it was printed into. */
#ifndef TLD_IMPORT_ARMNN_JSON_LOG_H
#define TLD_IMPORT_ARMNN_JSON_LOG_H

#include <tldecode/profile.h>

#include "input/source.h"

/* As for a struct input_reader, in load/readers.h. Each network of the text becomes one of the
 * profile. The probe also claims what is mistaken for one, so that the refusal can name it.
 */
bool armnn_json_probe(struct source *source);
tld_status armnn_json_import(struct source *source, tld_profile *profile,
                             const tld_problem_sink *problems);

#endif
