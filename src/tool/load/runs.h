/* Makes a capture's runs: a parser for each connection, and what was asked of each stream in it. */
#ifndef TLD_LOAD_RUNS_H
#define TLD_LOAD_RUNS_H

#include "load/loader.h"

/* A receiver that parses into `capture`. The caller adds the filter and the sink for problems. */
struct receiver runs_receiver(struct capture *capture);

/* Frees the parsers that are still open, as they are when the reading stopped early. */
void runs_close_connections(struct capture *capture);

/* Takes `*profile`, and leaves NULL. */
tld_status runs_add_imported(struct capture *capture, tld_profile **profile);

/* Completes the run of each stream that was given up on, and so never came to its end. */
tld_status runs_finish(struct capture *capture);

void runs_release(struct capture *capture);

/* Adds to the capture's problems, as one of this run's. */
tld_problem_sink run_problem_sink(struct run *run);

#endif
