/* Gives each connection of an input a parser, and each stream in it to the command. */
#ifndef TLD_CLI_CONNECTION_H
#define TLD_CLI_CONNECTION_H

#include "cli/capture.h"
#include "input/receiver.h"

/* A receiver that parses into `capture`; the caller adds the sink for problems. */
struct receiver connection_receiver(struct capture *capture);

/* Ends whatever is still open, as it is when the reading stopped early. */
void connections_release(struct capture *capture);

#endif
