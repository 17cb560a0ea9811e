/* The files of a capture that is a folder. */
#ifndef TLD_INPUT_FOLDER_H
#define TLD_INPUT_FOLDER_H

#include <limits.h>

#include "input/file.h"

/* False, with errno set, if the path is too long. */
bool path_in(char path[static PATH_MAX], const char *folder, const char *name);

/* As file_open(), but only for a regular file: a FIFO could block for ever. */
bool file_open_in(struct file *file, const char *folder, const char *name);

#endif
