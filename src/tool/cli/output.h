/* Where a command's data goes: stdout, or the file of --output. A failed write ends the program. */
#ifndef TLD_CLI_OUTPUT_H
#define TLD_CLI_OUTPUT_H

#include "base/writer.h"
#include "cli/options.h"

/* Unless output_close() is reached, the file of --output is left as it was. */
tld_writer *output_open(const struct options *options);
void output_close(void);

/* Whether output_close() has been reached. */
bool output_is_complete(void);

/* Whether the output goes to the regular file that is at `path` now. */
bool output_is_at(const char *path);

/* Ends the program if so. output_open() does this for each input that the command line names. */
void refuse_to_replace(const char *input);
/* The part of that which concerns a capture that is a folder. */
void refuse_to_replace_files_of(const char *input);

/* Whether --output has taken the data away from stdout. */
bool output_is_diverted(void);

bool output_is_terminal(void);
bool output_has_color(void);

struct screen {
    size_t width, height;
};

/* The terminal's size, or zeros for any other output. */
struct screen output_screen(void);

#endif
