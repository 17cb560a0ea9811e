/*
 * Takes the whole terminal, and gives it back as it was, at exit() too. Meanwhile, whatever is
 * written to stderr would wreck the picture, so it is held back and appears afterwards.
 */
#ifndef TLD_CLI_TERMINAL_H
#define TLD_CLI_TERMINAL_H

#include "cli/output.h"

/* Whether stdout is a terminal that can be drawn on. */
bool terminal_can_draw(void);

/* Either does nothing if it is so already; the first then returns false. */
bool terminal_take(void);
void terminal_give_back(void);

/* Its size now, or the usual one if it does not say. */
struct screen terminal_size(void);

/* Replaces the picture with lines of text, as many as fit above `footer`, which has no newline. */
void terminal_draw(const char *text, size_t size, const char *footer);

/* The descriptor that keys come from, or -1. */
int terminal_keys(void);

/* The next key, once that is readable; 0 if there is none. */
char terminal_read_key(void);

/* If much is being held back, lets it out behind the picture, and asks for a new one. */
bool terminal_make_room(void);

/* The last line that is being held back, as it was written; "" if there is none. */
const char *terminal_last_message(void);

#endif
