/* The option --details: reads the JSON profiles, and has the loader add them to a capture. */
#ifndef TLD_CLI_DETAILS_H
#define TLD_CLI_DETAILS_H

#include "cli/options.h"
#include "load/loader.h"

/* As read_capture(), with the profiles that the options name, if any. Uses `request->user`. */
int read_with_details(struct capture *capture, const struct options *options,
                      struct request *request);

#endif
