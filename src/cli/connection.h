/* Gives each connection of an input a parser, and each stream in it to the command. */
#ifndef TLDECODE_CLI_CONNECTION_H
#define TLDECODE_CLI_CONNECTION_H

#include "cli/capture.h"
#include "io/receiver.h"

/* A receiver that parses into `capture`; the caller adds the sink for problems. */
struct receiver connection_receiver(struct capture *capture);

/* Ends whatever is still open, as it is when the reading stopped early. */
void connections_release(struct capture *capture);

#endif
