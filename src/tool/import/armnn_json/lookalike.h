/* Texts that people take for Arm NN's JSON profile, and what to do about each. */
#ifndef TLD_IMPORT_ARMNN_JSON_LOOKALIKE_H
#define TLD_IMPORT_ARMNN_JSON_LOOKALIKE_H

#include "import/slice.h"

/* What a text with no document in it is, and the next step, to follow a file's name; or NULL. */
const char *name_lookalike(struct slice text);

/* The first sign of a profile's events in `text`, or NULL. */
const char *find_fragment(struct slice text);

#endif
