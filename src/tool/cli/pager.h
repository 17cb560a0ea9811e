/* Sends standard output through $PAGER, once it has proved longer than the terminal. */
#ifndef TLD_CLI_PAGER_H
#define TLD_CLI_PAGER_H

#include <stdbool.h>
#include <stddef.h>

/* From now on, up to a screen of that height is held back. False if $PAGER turns paging off. */
bool pager_open(size_t height);

/* False with errno set. What comes after the reader has quit the pager is dropped. */
bool pager_write(const void *data, size_t size);

/* Prints what is held, or waits for the reader to quit. False with errno set. */
bool pager_close(void);

#endif
