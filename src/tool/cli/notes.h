/* What commands say on stderr of a capture that they have read. */
#ifndef TLD_CLI_NOTES_H
#define TLD_CLI_NOTES_H

#include "load/loader.h"

/* Its damage, its warnings, and the advice that could change how the output is read. */
void say_notes(const struct capture *capture);

/* Why a stream has no timeline messages, if it is whole and has none. */
void explain_no_messages(const struct run *run);

/*
 * For a capture that was read with `request->guid`: says what that stood for, where there is any
 * doubt. Returns false, after an error, if it stands for nothing.
 */
bool explain_trail(const struct capture *capture);

#endif
