/* What gatord records for Arm Streamline: an .apc folder, its data file alone, or a zip of it. */
#ifndef TLD_INPUT_STREAMLINE_STREAMLINE_H
#define TLD_INPUT_STREAMLINE_STREAMLINE_H

#include "input/receiver.h"
#include "input/source.h"

/* The files of the folder, the data file first, and then NULL. */
extern const char *const streamline_files[];

bool streamline_probe(struct source *source);

/* Opens a connection for each application. Errors: E_REFUSED; TLD_E_MEMORY; the receiver's. */
tld_status streamline_read(struct source *source, const struct receiver *receiver);

#endif
