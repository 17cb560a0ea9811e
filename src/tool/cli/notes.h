/* What report and export say on stderr of a capture that they have read. */
#ifndef TLD_CLI_NOTES_H
#define TLD_CLI_NOTES_H

#include "load/loader.h"

/* Its damage, its warnings, and the advice that could change how the output is read. */
void say_notes(const struct capture *capture);

#endif
