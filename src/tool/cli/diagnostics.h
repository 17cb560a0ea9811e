/* Everything that the tool says on stderr, and its exit statuses. */
#ifndef TLD_CLI_DIAGNOSTICS_H
#define TLD_CLI_DIAGNOSTICS_H

#include <stdbool.h>

#include "base/error.h"

enum {
    STATUS_FINE = 0,
    STATUS_FAILED = 1,       /* bytes of the input were lost, or it failed a check */
    STATUS_TROUBLE = 2,      /* wrong usage, an input that is no capture, or output that failed */
    STATUS_CANNOT_RUN = 126, /* this and the next are a shell's, for a command that did not start */
    STATUS_NOT_FOUND = 127,
};

/* From here on only errors are printed. */
void set_quiet(void);

/* Each prints one line, with any control characters in it spelled out. */
void say_error(const char *format, ...) TLD_PRINTF(1, 2);
void say(const char *format, ...) TLD_PRINTF(1, 2);
_Noreturn void die(const char *format, ...) TLD_PRINTF(1, 2);

/* Says why a command did not start, from its errno, and returns the exit status for that. */
int say_cannot_run(const char *command, int cause);

/* While set, a stderr that would block makes messages wait in memory, until it is cleared. */
void hold_messages_if_blocked(bool hold);

/* A line on stderr that the next one overwrites. It is shown only on a terminal. */
void show_status(const char *format, ...) TLD_PRINTF(1, 2);
void clear_status(void);

/* These end the program if the library or an allocation has failed. */
void must(tld_status status);
void *must_have(void *allocation);
#define MUST_APPEND(array, item) must(TLD_APPEND(array, item) ? TLD_OK : TLD_E_MEMORY)
/* The same for one of the tool's modules, whose E_REFUSED comes with `error`. */
void must_accept(tld_status status, const struct error *error);

#endif
