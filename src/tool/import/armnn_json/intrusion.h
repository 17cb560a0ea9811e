/*
 * A console line can land in the middle of a profile's line. The line then holds the head of the
 * true one and all of the intruder, and the true tail follows on a line of its own.
 */
#ifndef TLD_IMPORT_ARMNN_JSON_INTRUSION_H
#define TLD_IMPORT_ARMNN_JSON_INTRUSION_H

#include "import/slice.h"

/* Whether `text` starts as a message of the kernel or of Arm NN's log does. */
bool starts_console_line(struct slice text);

/* Where the intruder starts in `line`, which has no prefix. NULL unless the text shows it. */
const char *find_intruder(struct slice line, struct slice tail);

#endif
