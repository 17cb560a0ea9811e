/* The option --details: reads the JSON profiles, and has the loader add them to the captures. */
#ifndef TLD_CLI_DETAILS_H
#define TLD_CLI_DETAILS_H

#include "cli/options.h"
#include "load/loader.h"

struct details {
    TLD_ARRAY(struct offer) offers; /* one for each profile */
};

/*
 * Reads the profiles that the options name, if any, and sets `request` to give each to the runs
 * that it describes. Uses `request->user`. Returns the exit status so far; details_close() is due.
 */
int details_open(struct details *details, const struct options *options, struct request *request);

/* Refuses a profile that described no run. Takes the exit status so far, and returns the new. */
int details_close(struct details *details, struct request *request, int status);

/* As read_capture() of the first operand, between those two. */
int read_with_details(struct capture *capture, const struct options *options,
                      struct request *request);

#endif
