/* Where diff --run puts its captures: FOLDER/base/1.bin, FOLDER/new/1.bin, and so on. */
#ifndef TLD_CLI_RUN_FOLDER_H
#define TLD_CLI_RUN_FOLDER_H

#include "compare/match.h"

/* "base" and "new". */
extern const char *const side_names[SIDES];

/*
 * Makes the folders of the two sides, which must not exist, in `keep` or, if that is NULL, in a
 * temporary folder. A failure in any of these functions ends the program.
 */
void run_folder_open(const char *keep);

/* Removes all but the captures that are kept, and the folders that leaves empty. So does exit(). */
void run_folder_close(void);

/* Discards any capture that was not kept, and names the next, until the next call. */
const char *run_folder_next(int side, size_t run);

/* Of the applications that were recorded under that name, leaves only this one, from 1. */
void run_folder_choose(unsigned application);

/* That capture is sound, so it stays, unless the folder is temporary. */
void run_folder_keep(void);

#endif
