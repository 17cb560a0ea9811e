/*
 * Records a command with nobody watching. The recorder and the command get a session of their own,
 * so that all that the command starts can be found and ended, however the recording ends.
 */
#ifndef TLD_CLI_SUPERVISOR_H
#define TLD_CLI_SUPERVISOR_H

#include "record/recorder.h"

struct recording {
    struct record_result result;
    struct error trouble; /* the first that the recorder gave notice of, or empty */
};

/*
 * Between these two, a signal that would end the program is put off until record_supervised() has
 * ended the command and `clean_up` has run.
 */
void supervision_start(void (*clean_up)(void));
void supervision_end(void);

/*
 * The command's input is empty, and its output goes to stderr. `settings.notices` is not used. Ends
 * the program if the recorder cannot work.
 */
struct recording record_supervised(struct record_settings settings);

#endif
