/* Where a command's data goes: stdout, or the file of --output. A failed write ends the program. */
#ifndef TLD_CLI_OUTPUT_H
#define TLD_CLI_OUTPUT_H

#include "base/writer.h"
#include "cli/options.h"

/* Unless output_close() is reached, the file of --output is left as it was. */
tld_writer *output_open(const struct options *options);
void output_close(void);

/* Goes past the writer, for those that buffer for themselves. */
tld_write_fn output_write;

bool output_is_terminal(void);
bool output_has_color(void);

/* The terminal's width, or 0 for any other output. */
size_t output_width(void);

#endif
