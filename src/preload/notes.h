/* Tells the recorder what was done, since the application's stderr is not ours to write on. */
#ifndef TLD_PRELOAD_NOTES_H
#define TLD_PRELOAD_NOTES_H

#include <stdbool.h>

#include "common/preload_notes.h"

/* False in a process that has outlived the recorder, or cannot reach it. */
bool recorder_is_there(void);

/* Sends each kind of note once. It never waits, and never fails. */
void send_note(enum note note, const char *text);

#endif
